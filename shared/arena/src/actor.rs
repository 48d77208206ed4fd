//! What every actor of the arena has, besides what the engine gives it.

use replab_engine::Route::Plain;
pub use replab_engine::actor::*;
use replab_engine::{ActorId, ClassBuilder, Text, functions, variables};

variables! {
    after replab_engine::actor::VARIABLES;
    /// The Tag of the actors that it triggers.
    pub EVENT: Text = "Event";
    pub COLOUR: Text = "Colour";
}

functions! {
    after replab_engine::actor::FUNCTIONS;
    /// Takes `Other` and `EventInstigator`.
    pub TRIGGER(Option<ActorId>, Option<ActorId>) = "Trigger";
    pub RESET() = "Reset";
    pub TOUCH(Option<ActorId>) = "Touch";
}

pub(crate) fn declare(class: &mut ClassBuilder) {
    class.var(EVENT, "".into()).replicated();
    class.var(COLOUR, "".into()).replicated();

    // These do nothing until a class overrides them.
    class.function(Plain, TRIGGER, |_, _, _| ());
    class.function(Plain, RESET, |_, _, _| ());
    class.function(Plain, TOUCH, |_, _, _| ());
}
