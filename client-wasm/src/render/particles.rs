//! Runs a pane's emitters. No particle is stored: we keep when each emitter ran and burst, and
//! work out every particle from its number and its age. So they pause, slow down and replay with
//! the game's time, and look the same on every machine.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use fastrand::Rng;
use macroquad::math::Vec2;
use replab_arena::view::{Effect, Particles, Scene, Shape, Thing};

use super::art::effects::{self, Plume};
use super::flashes::FLASH_TICKS;
use super::painter::Painter;

/// No particle lives longer.
const MEMORY_TICKS: f64 = 60.0;
/// The most that a pane draws in a frame.
const MOST_PARTICLES: usize = 12_000;
/// Bursts this near each other, in metres, flash as one emitter would.
const SAME_SPOT: f32 = 1.0;

struct Source {
    at: Vec2,
    colour: Arc<str>,
    state: Particles,
    /// When it was emitting. The last run ends at infinity while it still is.
    runs: VecDeque<Range<f64>>,
    bursts: VecDeque<f64>,
    /// It has burst, and that has not been shown yet.
    owes_burst: bool,
    last_seen: f64,
}

#[derive(Default)]
pub struct Emitters {
    sources: BTreeMap<u64, Source>,
    /// Where and when bursts began that are too recent to be followed by another.
    flashes: Vec<(Vec2, f64)>,
    has_past: bool,
}

impl Emitters {
    /// Notes what the emitters did in the tick that ended with this scene. Bursts in quick
    /// succession are shown as one, as when a latecomer replays forty.
    pub fn observe(&mut self, tick: u32, scene: &Scene, speed: f32) {
        let (now, gap) = (f64::from(tick) - 1.0, f64::from(FLASH_TICKS * speed.max(1.0)));
        self.flashes.retain(|(_, began)| now - began < gap);
        let earlier = self.flashes.len();
        for (thing, state) in scene.things.iter().filter_map(|t| Some((t, particles_of(t)?))) {
            let source = self.sources.entry(thing.key).or_insert_with(|| Source {
                at: thing.at.into(),
                colour: thing.colour.clone(),
                state: Particles { active: false, bursts: 0, ..state },
                runs: VecDeque::new(),
                bursts: VecDeque::new(),
                owes_burst: false,
                last_seen: now,
            });
            // Whatever the first scene shows began long ago.
            let began = if self.has_past { now } else { now - MEMORY_TICKS };
            source.change(state, began);
            (source.at, source.colour) = (thing.at.into(), thing.colour.clone());
            let is_near = |(at, _): &(Vec2, f64)| at.distance(source.at) < SAME_SPOT;
            if source.owes_burst && !self.flashes[..earlier].iter().any(is_near) {
                source.owes_burst = false;
                source.bursts.push_back(began);
                self.flashes.push((source.at, began));
            }
            source.last_seen = now;
        }
        self.has_past = true;
        self.sources.retain(|_, source| {
            if source.last_seen < now {
                source.change(Particles { active: false, ..source.state }, now);
            }
            source.runs.retain(|run| now - run.end < MEMORY_TICKS);
            source.bursts.retain(|burst| now - burst < MEMORY_TICKS);
            now - source.last_seen < MEMORY_TICKS
        });
    }

    pub fn draw(&self, painter: &mut Painter, time: f64) {
        let mut allowance = MOST_PARTICLES;
        for source in self.sources.values() {
            allowance -= source.draw(painter, time, allowance);
        }
    }
}

impl Source {
    fn change(&mut self, state: Particles, now: f64) {
        let mut was = std::mem::replace(&mut self.state, state);
        if state.resets != was.resets {
            self.runs.clear();
            self.bursts.clear();
            (was.active, was.bursts, self.owes_burst) = (false, 0, false);
        }
        let rested = self.bursts.back().is_none_or(|last| now - last >= f64::from(FLASH_TICKS));
        self.owes_burst |= state.bursts > was.bursts && rested;
        match (was.active, state.active, self.runs.back_mut()) {
            (false, true, _) => self.runs.push_back(now..f64::INFINITY),
            (true, false, Some(run)) => run.end = now,
            _ => {}
        }
    }

    /// Draws at most `allowance` particles, and returns how many.
    fn draw(&self, painter: &mut Painter, time: f64, allowance: usize) -> usize {
        let Particles { effect, scale, .. } = self.state;
        let plume = Plume { effect, at: self.at, scale, tint: painter.palette.named(&self.colour) };
        let (count, life) = (plume.particles(), plume.life_ticks());
        let place = u64::from(self.at.x.to_bits()) << 32 ^ u64::from(self.at.y.to_bits());
        let chance = |number: i64| Rng::with_seed(place.wrapping_add_signed(number * 7919));
        let mut drawn = 0;

        for &began in &self.bursts {
            let age = ((time - began) / life) as f32;
            if (0.0..1.0).contains(&age) && drawn + count <= allowance {
                effects::light(painter, &plume, (1.0 - age).powi(2));
                for number in 0..count as i64 {
                    let chance = &mut chance(began as i64 * 1000 + number);
                    effects::particle(painter, &plume, chance, age, 1.0 - age.powi(4));
                }
                drawn += count;
            }
        }

        let per_tick = count as f64 / life;
        for run in self.runs.iter().filter(|_| effect != Effect::Sparks) {
            let (from, to) = (run.start.max(time - life), run.end.min(time));
            if from >= to || drawn + count > allowance {
                continue;
            }
            let fullness = ((to - from) / life) as f32;
            effects::light(painter, &plume, fullness);
            // With reduced motion the plume is a still picture, which fades in and out.
            let (from, to, time, opacity) =
                if painter.calm { (-life, 0.0, 0.0, fullness) } else { (from, to, time, 1.0) };
            for number in
                ((from * per_tick).ceil() as i64..(to * per_tick).ceil() as i64).take(count)
            {
                let age = ((time - number as f64 / per_tick) / life) as f32;
                effects::particle(painter, &plume, &mut chance(number), age, opacity);
                drawn += 1;
            }
        }
        drawn
    }
}

fn particles_of(thing: &Thing) -> Option<Particles> {
    match thing.shape {
        Shape::Emitter { particles, .. } if thing.held => Some(particles),
        Shape::NetworkEmitter { particles, .. } => particles,
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ticks at which bursts are shown, given each tick's counts of bursts and resets.
    fn bursts_shown(counts: impl IntoIterator<Item = (u32, u32)>) -> Vec<f64> {
        let mut emitters = Emitters::default();
        for (tick, (bursts, resets)) in (1..).zip(counts) {
            let particles =
                Particles { effect: Effect::Sparks, active: false, bursts, resets, scale: 1.0 };
            let thing = Thing {
                key: 1,
                name: "".into(),
                class: "".into(),
                at: [0.0; 2],
                colour: "".into(),
                held: true,
                shape: Shape::Emitter { particles, spawned: false },
            };
            emitters.observe(tick, &Scene { things: vec![thing], ..Scene::default() }, 1.0);
        }
        emitters.sources[&1].bursts.iter().copied().collect()
    }

    #[test]
    fn a_burst_in_every_tick_flashes_three_times_a_second() {
        assert_eq!(bursts_shown((0..=30).map(|tick| (tick, 0))), [1.0, 11.0, 21.0]);
    }

    #[test]
    fn a_reset_clears_old_bursts_and_one_that_followed_it_waits_its_turn() {
        assert_eq!(bursts_shown([(0, 0), (5, 0)].into_iter().chain([(1, 1); 20])), [11.0]);
    }

    #[test]
    fn bursts_from_before_the_first_scene_are_not_shown() {
        assert!(bursts_shown([(5, 0), (5, 0)]).is_empty());
    }
}
