//! `Actor`, the class that every other one extends.

use super::Route::{Plain, Simulated};
use super::{ActorId, ClassBuilder, Text, Type, Vec2, enumeration, functions, variables};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    None,
    SimulatedProxy,
    AutonomousProxy,
    Authority,
}

enumeration!(Role {
    Role::None => "ROLE_None",
    Role::SimulatedProxy => "ROLE_SimulatedProxy",
    Role::AutonomousProxy => "ROLE_AutonomousProxy",
    Role::Authority => "ROLE_Authority",
});

variables! {
    after 0;
    /// Empty unless one was given. `World::name` makes one up.
    pub NAME: Text = "Name";
    pub ROLE: Role = "Role";
    pub REMOTE_ROLE: Role = "RemoteRole";
    pub OWNER: Option<ActorId> = "Owner";
    pub LOCATION: Vec2 = "Location";
    /// Degrees from +x towards +y. Only the motion stream carries it.
    pub AIM: f32 = "Aim";
    pub TAG: Text = "Tag";
    pub EVENT: Text = "Event";
    pub COLOUR: Text = "Colour";
    pub ALWAYS_RELEVANT: bool = "bAlwaysRelevant";
    pub ONLY_RELEVANT_TO_OWNER: bool = "bOnlyRelevantToOwner";
    pub NET_CULL_DISTANCE: f32 = "NetCullDistance";
    pub RELEVANT_TIMEOUT: f32 = "RelevantTimeout";
    pub NET_UPDATE_FREQUENCY: f32 = "NetUpdateFrequency";
    pub NET_PRIORITY: f32 = "NetPriority";
}

functions! {
    after 0;
    /// Takes `Other` and `EventInstigator`.
    pub TRIGGER(Option<ActorId>, Option<ActorId>) = "Trigger";
    pub RESET() = "Reset";
    pub POST_BEGIN_PLAY() = "PostBeginPlay";
    pub POST_NET_BEGIN_PLAY() = "PostNetBeginPlay";
    pub POST_NET_RECEIVE() = "PostNetReceive";
    pub REPLICATED_EVENT(Text) = "ReplicatedEvent";
    pub TOUCH(Option<ActorId>) = "Touch";
    pub TIMER() = "Timer";
    pub DESTROYED() = "Destroyed";
}

/// A `NetCullDistance` of this many metres, or more, culls nothing. No floor is as long.
pub(crate) const UNLIMITED_DISTANCE: f32 = 2000.0;

pub(crate) fn declare(class: &mut ClassBuilder) {
    class.hears(TAG);
    class.var(NAME, "".into()).replicated();
    class.var(ROLE, Role::Authority);
    class.var(REMOTE_ROLE, Role::SimulatedProxy);
    class.var(OWNER, None).replicated();
    class.var(LOCATION, Vec2::ZERO).replicated();
    class.var(AIM, 0.0).untraced().of_type(Type::Float { min: -360.0, max: 360.0 });
    class.var(TAG, "".into()).replicated();
    class.var(EVENT, "".into()).replicated();
    class.var(COLOUR, "".into()).replicated();
    class.var(ALWAYS_RELEVANT, false).replicated();
    class.var(ONLY_RELEVANT_TO_OWNER, false).replicated();
    class.var(NET_CULL_DISTANCE, UNLIMITED_DISTANCE).replicated();
    class.var(RELEVANT_TIMEOUT, 1.0).replicated();
    class.var(NET_UPDATE_FREQUENCY, super::TICKS_PER_SECOND as f32).replicated();
    class.var(NET_PRIORITY, 1.0).replicated();

    // Events do nothing until a class overrides them.
    class.function(Plain, TRIGGER, |_, _, _| ());
    class.function(Plain, RESET, |_, _, _| ());
    class.function(Plain, POST_BEGIN_PLAY, |_, _, _| ());
    class.function(Simulated, POST_NET_BEGIN_PLAY, |_, _, _| ());
    class.function(Simulated, POST_NET_RECEIVE, |_, _, _| ());
    class.function(Simulated, REPLICATED_EVENT, |_, _, _| ());
    class.function(Plain, TOUCH, |_, _, _| ());
    class.function(Simulated, TIMER, |_, _, _| ());
    class.function(Simulated, DESTROYED, |_, _, _| ());
}
