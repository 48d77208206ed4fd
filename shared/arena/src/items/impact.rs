//! What a player sees of shots. Each machine with a screen spawns these actors for itself.

use replab_engine::Route::Simulated;
use replab_engine::tools::Type;
use replab_engine::{ActorId, ClassBuilder, ClassId, Part, Presence, Vec2, World, variables};

use super::projectile;
use crate::actor::{self, LOCATION};
use crate::pawn::switching;
use crate::triggers::emitter::{self, DRAW_SCALE, Effect};
use crate::{HAMMER, PISTOL, TRACER, WEAPON};

const TRACER_TICKS: u32 = 6;

variables! {
    after actor::VARIABLES;
    pub END: Vec2 = "End";
    pub FIRED_BY: ClassId = "WeaponClass";
}

/// The streak of an instant-hit shot.
pub(crate) fn declare_tracer(class: &mut ClassBuilder) {
    class.exists_on(Presence::ClientsOnly);
    class.var(END, Vec2::ZERO);
    class.var(FIRED_BY, PISTOL).of_type(Type::Class(WEAPON));
    class.function(Simulated, actor::POST_BEGIN_PLAY, |world, me, ()| {
        world.set_timer(me, TRACER_TICKS);
    });
    class.function(Simulated, actor::TIMER, |world, me, ()| world.destroy(me));
}

/// The server's report of a shot. An owner that predicts its weapons has shown it already.
pub(crate) fn show_shot(world: &mut World, pawn: ActorId, end: Vec2) {
    let is_predicting = !world.is_server() && world.simulates(Part::Actions);
    let was_predicted = is_predicting && world.avatar == Some(pawn);
    if world.has_screen() && !was_predicted {
        shot(world, pawn, end);
    }
}

pub(super) fn shot(world: &mut World, pawn: ActorId, end: Vec2) {
    let class = world.get(pawn, switching::WEAPON).map_or(PISTOL, |held| world.class_id(held));
    world.spawn(TRACER, &[LOCATION.is(world.get(pawn, LOCATION)), END.is(end), FIRED_BY.is(class)]);
    if class != HAMMER {
        puff(world, end, Effect::Sparks, 0.35, 0.7);
    }
}

pub(super) fn projectile_hit(world: &mut World, projectile: ActorId, at: Vec2) {
    if world.get(projectile, projectile::DAMAGE_RADIUS) > 0.0 {
        puff(world, at, Effect::Sparks, 1.5, 1.2);
        puff(world, at, Effect::Fire, 1.5, 0.3);
    } else {
        puff(world, at, Effect::Sparks, 0.25, 0.7);
    }
}

pub(crate) fn death(world: &mut World, pawn: ActorId) {
    puff(world, world.get(pawn, LOCATION), Effect::Smoke, 0.8, 0.8);
}

fn puff(world: &mut World, at: Vec2, effect: Effect, scale: f32, life_span: f32) {
    if world.has_screen() {
        emitter::spawn(world, None, effect, life_span, &[LOCATION.is(at), DRAW_SCALE.is(scale)]);
    }
}
