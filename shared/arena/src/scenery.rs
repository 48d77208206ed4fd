//! The parts of a level that do nothing.

use replab_engine::{ClassBuilder, Presence, Text, Vec2, variables};

use crate::actor::{self, Role};

variables! {
    after actor::VARIABLES;
    pub SIGN_TEXT: Text = "Text";
    pub SIGN_SIZE: Vec2 = "Size";
}

pub(super) fn declare_wall(class: &mut ClassBuilder) {
    class.default(actor::REMOTE_ROLE, Role::None);
}

/// A titled area of the floor.
pub(super) fn declare_sign(class: &mut ClassBuilder) {
    class.default(actor::REMOTE_ROLE, Role::None);
    class.var(SIGN_TEXT, "".into());
    class.var(SIGN_SIZE, Vec2::new(800, 400));
}

pub(super) fn declare_player_start(class: &mut ClassBuilder) {
    class.exists_on(Presence::ServerOnly);
}
