//! The last few scenes, and the picture at any moment between them.

use std::collections::{BTreeMap, VecDeque};

use macroquad::math::Vec2;
use replab_arena::view::{Scene, Shape, Thing};

use super::flashes::{FLASH_TICKS, hold_look};
use super::pose::Pose;

/// Two to blend, and one more for a tick that was run early.
const KEPT: usize = 3;
/// How near its shooter a shot is first seen, in metres.
const MUZZLE_REACH: f32 = 2.0;

/// A thing as it is to be drawn in this frame.
#[derive(Clone, Copy)]
pub struct Figure<'a> {
    pub thing: &'a Thing,
    pub pose: Pose,
}

struct Frame {
    tick: u32,
    scene: Scene,
    /// By key: the thing's place in the scene, and its pose.
    poses: BTreeMap<u64, (usize, Pose)>,
}

impl Frame {
    fn figure(&self, key: u64) -> Option<Figure<'_>> {
        self.poses.get(&key).map(|&(index, pose)| Figure { thing: &self.scene.things[index], pose })
    }

    fn own(&self) -> Option<Figure<'_>> {
        self.figure(self.scene.player.as_ref()?.pawn)
    }
}

#[derive(Default)]
pub struct Timeline {
    frames: VecDeque<Frame>,
    time: f64,
    /// The player's pawn as last drawn.
    own: Option<Pose>,
}

impl Timeline {
    pub fn latest(&self) -> Option<(u32, &Scene)> {
        self.frames.back().map(|frame| (frame.tick, &frame.scene))
    }

    pub fn time(&self) -> f64 {
        self.time
    }

    pub fn own_position(&self) -> Option<Vec2> {
        self.own.map(|pose| pose.at)
    }

    /// Adds the scene of the tick after the latest. `speed` is 1 for full speed, and 0 in a pause.
    pub fn push(&mut self, tick: u32, mut scene: Scene, speed: f32) {
        let before = |thing: &Thing| self.frames.back()?.figure(thing.key);
        let new_shots: Vec<Vec2> = (scene.things.iter())
            .filter(|thing| matches!(thing.shape, Shape::Projectile { .. } | Shape::Tracer { .. }))
            .filter(|thing| before(thing).is_none())
            .map(|thing| thing.at.into())
            .collect();
        // Above full speed they would be nothing but a flicker.
        scene.things.retain(|thing| speed <= 1.0 || !matches!(thing.shape, Shape::Tracer { .. }));
        let pose = |thing: &mut Thing| match before(thing) {
            Some(was) => {
                let shot = new_shots.iter().any(|at| at.distance(was.pose.at) < MUZZLE_REACH);
                let hold = (was.pose.hold - 1.0 / speed).max(0.0);
                let has_changed = hold_look(thing, was.thing, hold == 0.0);
                let hold = if has_changed { FLASH_TICKS / 2.0 } else { hold };
                Pose { hold, ..was.pose.next(was.thing, thing, shot, speed) }
            }
            None => Pose::first(thing),
        };
        let poses =
            scene.things.iter_mut().enumerate().map(|(i, t)| (t.key, (i, pose(t)))).collect();
        if self.frames.len() == KEPT {
            self.frames.pop_front();
        }
        self.frames.push_back(Frame { tick, scene, poses });
    }

    /// Moves to `time`, in ticks.
    ///
    /// The player's pawn is not blended like the rest. It heads from where it was last drawn to
    /// where the latest tick has it, to arrive on time. At a steady pace that is the same thing,
    /// but a tick that was run early then shows at once, and without a jump.
    pub fn seek(&mut self, time: f64) {
        let elapsed = time - std::mem::replace(&mut self.time, time);
        let Some(latest) = self.frames.back() else { return };
        let remaining = f64::from(latest.tick) - time;
        self.own = latest.own().map(|target| match self.own {
            Some(drawn) if elapsed >= 0.0 && remaining > 0.0 => {
                drawn.towards(target.pose, (elapsed / (elapsed + remaining)) as f32)
            }
            _ => target.pose,
        });
    }

    /// Everything to draw now. `own_aim` overrides the aim of the player's pawn.
    pub fn figures(&self, own_aim: Option<f32>) -> Vec<Figure<'_>> {
        let Some(latest) = self.frames.back() else { return Vec::new() };
        let own = latest.own().zip(self.own).map(|(figure, pose)| Figure {
            pose: Pose { angle: own_aim.unwrap_or(pose.angle), ..pose },
            ..figure
        });
        let next = self.frames.iter().position(|frame| f64::from(frame.tick) >= self.time);
        let next = next.unwrap_or(self.frames.len() - 1);
        let (earlier, later) = (&self.frames[next.saturating_sub(1)], &self.frames[next]);
        let share = (self.time - f64::from(earlier.tick)).clamp(0.0, 1.0) as f32;
        let blended = |thing: &Thing| {
            let figure = later.figure(thing.key)?;
            let from = earlier.figure(thing.key).unwrap_or(figure).pose;
            Some(Figure { pose: from.towards(figure.pose, share), ..figure })
        };
        let is_own = |thing: &Thing| own.is_some_and(|own| own.thing.key == thing.key);
        later.scene.things.iter().filter(|t| !is_own(t)).filter_map(blended).chain(own).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use replab_arena::view::Player;

    /// The player's pawn and somebody else's, each somewhere along the x axis.
    fn scene(own: f32, other: f32) -> Scene {
        let thing = |key, x| Thing {
            key,
            name: "".into(),
            class: "".into(),
            at: [x, 0.0],
            colour: "".into(),
            held: true,
            shape: Shape::Marker,
        };
        let player = Player { pawn: 1, weapons: Vec::new(), carrying: false, message: None };
        let things = vec![thing(1, own), thing(2, other)];
        Scene { things, player: Some(player), ..Scene::default() }
    }

    fn drawn(timeline: &mut Timeline, time: f64) -> [f32; 2] {
        timeline.seek(time);
        let figures = timeline.figures(None);
        [1, 2].map(|key| figures.iter().find(|f| f.thing.key == key).unwrap().pose.at.x)
    }

    #[test]
    fn a_step_is_blended_and_a_teleport_is_not() {
        let mut timeline = Timeline::default();
        timeline.push(0, scene(0.0, 0.0), 1.0);
        timeline.seek(0.0);
        timeline.push(1, scene(1.0, 1.0), 1.0);
        assert_eq!(drawn(&mut timeline, 0.25), [0.25, 0.25]);
        timeline.push(2, scene(20.0, 20.0), 1.0);
        assert_eq!(drawn(&mut timeline, 1.25), [20.0, 20.0]);
    }

    #[test]
    fn an_early_tick_moves_the_player_at_once_and_leaves_the_others_pace_alone() {
        let mut timeline = Timeline::default();
        timeline.push(0, scene(0.0, 0.0), 1.0);
        timeline.push(1, scene(0.0, 1.0), 1.0);
        assert_eq!(drawn(&mut timeline, 0.0), [0.0, 0.0]);
        timeline.push(2, scene(1.0, 2.0), 1.0);
        assert_eq!(drawn(&mut timeline, 0.5), [0.25, 0.5]);
        assert_eq!(drawn(&mut timeline, 2.0), [1.0, 2.0]);
    }
}
