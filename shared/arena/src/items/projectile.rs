//! `Projectile`: flies on the server, and clients only watch it.

use replab_engine::Route::{Multicast, Plain, Simulated};
use replab_engine::tools::{Motion, Type};
use replab_engine::{
    ActorId, ClassBuilder, ClassId, Condition, Vec2, World, functions, shortest_turn, ticks,
    variables,
};

use super::{impact, power_up, weapon};
use crate::actor::{self, AIM, LOCATION};
use crate::collision::{self, Hit, PAWN_RADIUS, first_hit};
use crate::items::weapon::WeaponState;
use crate::pawn::{life, movement};
use crate::{MISSILE, PAWN, WEAPON};

/// How far a missile turns towards its pawn's aim in a tick, in degrees.
const TURN_RATE: f32 = 6.0;

variables! {
    after actor::VARIABLES;
    /// In centimetres a tick.
    SPEED: u8 = "Speed";
    DAMAGE: i32 = "Damage";
    pub DAMAGE_RADIUS: f32 = "DamageRadius";
    FLIGHT_TIME: f32 = "FlightTime";
    LAUNCHER: Option<ActorId> = "Launcher";
    INSTIGATOR: Option<ActorId> = "Instigator";
}

functions! {
    after actor::FUNCTIONS;
    PLAY_IMPACT(Vec2) = "PlayImpact";
}

pub(crate) fn declare(class: &mut ClassBuilder) {
    class.make_abstract();
    class.moves();
    class.default(actor::NET_PRIORITY, 2.0);
    class.var(SPEED, 0).of_type(Type::Int { min: 0, max: (Motion::MAX_SPEED / 2).into() });
    class.var(DAMAGE, 0);
    class.var(DAMAGE_RADIUS, 0.0);
    class.var(FLIGHT_TIME, 0.0);
    class.var(LAUNCHER, None).of_type(Type::Actor(WEAPON));
    class.var(INSTIGATOR, None).replicated_if(Condition::INITIAL).of_type(Type::Actor(PAWN));

    class.function(Plain, actor::POST_BEGIN_PLAY, |world, me, ()| {
        world.remember_cause(me);
        world.set_timer(me, ticks(world.get(me, FLIGHT_TIME)));
    });
    class.function(Plain, actor::TIMER, run_out);
    class.function(Plain, actor::RESET, |world, me, ()| world.destroy(me));
    class.function(Multicast, PLAY_IMPACT, impact::projectile_hit).unreliable();
    class.every_tick(fly);
}

fn stats(class: &mut ClassBuilder, speed: u8, damage: i32, radius: f32, flight_time: f32) {
    class.default(SPEED, speed);
    class.default(DAMAGE, damage);
    class.default(DAMAGE_RADIUS, radius);
    class.default(FLIGHT_TIME, flight_time);
}

pub(crate) fn declare_pellet(class: &mut ClassBuilder) {
    stats(class, 70, 14, 0.0, 0.5);
}

pub(crate) fn declare_warhead(class: &mut ClassBuilder) {
    stats(class, 50, 70, 3.0, 4.0);
}

pub(crate) fn declare_missile(class: &mut ClassBuilder) {
    stats(class, 28, 90, 3.5, 3.0);
    class.function(Simulated, actor::DESTROYED, |world, me, ()| {
        let launcher = world.get(me, LAUNCHER);
        let waiting = launcher.filter(|id| world.get(*id, weapon::STATE) == WeaponState::Firing);
        if let Some(launcher) = waiting {
            weapon::finish_shot(world, launcher);
        }
    });
}

pub(super) fn launch(world: &mut World, class: ClassId, weapon: ActorId, pawn: ActorId, aim: f32) {
    let muzzle =
        collision::reach(world, world.get(pawn, LOCATION), Vec2::polar(aim, PAWN_RADIUS), 1);
    let settings =
        [LOCATION.is(muzzle), AIM.is(aim), LAUNCHER.is(Some(weapon)), INSTIGATOR.is(Some(pawn))];
    if world.spawn(class, &settings).is_none() {
        weapon::finish_shot(world, weapon);
    }
}

fn fly(world: &mut World, me: ActorId) {
    if !world.has_authority(me) {
        return;
    }
    let pawn = world.get(me, INSTIGATOR);
    if let Some(pilot) = pawn.filter(|_| world.is_a(me, MISSILE)) {
        let heading = world.get(me, AIM);
        let wanted = shortest_turn(heading, world.get(pilot, AIM));
        world.set(me, AIM, (heading + wanted.clamp(-TURN_RATE, TURN_RATE) + 360.0) % 360.0);
    }
    let from = world.get(me, LOCATION);
    let path = Vec2::polar(world.get(me, AIM), world.get(me, SPEED).into());
    match first_hit(world, from, path, pawn) {
        Some(hit) => world.because_of(me, |world| explode(world, me, &hit)),
        None => world.set(me, LOCATION, from + path),
    }
}

fn run_out(world: &mut World, me: ActorId, (): ()) {
    if world.get(me, DAMAGE_RADIUS) > 0.0 {
        explode(world, me, &Hit { at: world.get(me, LOCATION), actor: None });
    }
    world.destroy(me);
}

fn explode(world: &mut World, me: ActorId, hit: &Hit) {
    let (shooter, damage) = (world.get(me, INSTIGATOR), world.get(me, DAMAGE));
    let radius = f64::from(world.get(me, DAMAGE_RADIUS)) * 100.0;
    let heading = world.get(me, AIM);
    world.call(me, PLAY_IMPACT, hit.at);
    if let Some(target) = hit.actor {
        let push = Vec2::polar(heading, if radius > 0.0 { 50 } else { 0 });
        strike(world, target, shooter, damage, push);
    }
    if radius > 0.0 {
        // A little short of the wall that it hit, so that the wall shields only its far side.
        let centre = hit.at - Vec2::polar(heading, 5);
        for pawn in world.all(PAWN).to_vec() {
            let away = world.get(pawn, LOCATION) - centre;
            let strength = 1.0 - away.length() / radius;
            let is_exposed = || collision::reach(world, centre, away, 0) == centre + away;
            if strength > 0.0 && Some(pawn) != hit.actor && is_exposed() {
                let push = Vec2::polar(away.degrees(), (60.0 * strength) as i32);
                strike(world, pawn, shooter, (f64::from(damage) * strength).ceil() as i32, push);
            }
        }
    }
    world.destroy(me);
}

/// A shot of any kind reaches a pawn or a shootable trigger.
pub(super) fn strike(
    world: &mut World,
    target: ActorId,
    shooter: Option<ActorId>,
    damage: i32,
    push: Vec2,
) {
    if !world.is_a(target, PAWN) {
        world.call(target, actor::TRIGGER, (shooter, shooter));
    } else if !world.get(target, life::DEAD) {
        movement::knock(world, target, push);
        world.call(target, life::TAKE_DAMAGE, (power_up::amplify(world, shooter, damage), shooter));
    }
}
