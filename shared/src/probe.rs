//! Reads and assigns variables by handle, for a harness that drives a [`Server`] from outside.
//!
//! It does what a scenario's `spawn`, `destroy` and `set` steps do, through the same functions,
//! but looks each name up only once.

use crate::engine::{ActorId, Value, Vec2, World};
use crate::game::pawn::start::PlayerSetup;
use crate::{Client, ConnectionId, Server};

/// The same actor on the server and on every client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Actor(ActorId);

/// A variable of a class and of those below it.
#[derive(Clone, Copy)]
pub struct Variable(usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Datum {
    Bool(bool),
    /// Also an enum's value, by its index.
    Int(i64),
    Float(f32),
    Centimetres(i32, i32),
    Actor(Option<Actor>),
}

impl Server {
    #[doc(hidden)]
    pub fn connect_at(&mut self, x: i32, y: i32) -> ConnectionId {
        self.connect_as(PlayerSetup { location: Some(Vec2::new(x, y)), ..PlayerSetup::default() })
    }

    #[doc(hidden)]
    pub fn probe(&mut self) -> Probe<'_> {
        Probe(&mut self.world)
    }
}

pub struct Probe<'a>(&'a mut World);

impl Probe<'_> {
    pub fn variable(&self, class: &str, name: &str) -> Option<Variable> {
        let classes = self.0.classes();
        classes[classes.named(class)?].variable(name).map(Variable)
    }

    /// Oldest first.
    pub fn all(&self, class: &str) -> Option<Vec<Actor>> {
        Some(self.0.all(self.0.classes().named(class)?).iter().copied().map(Actor).collect())
    }

    pub fn spawn(&mut self, class: &str) -> Option<Actor> {
        self.0.spawn(self.0.classes().named(class)?, &[]).map(Actor)
    }

    pub fn destroy(&mut self, actor: Actor) {
        self.0.destroy(actor.0);
    }

    pub fn set(&mut self, actor: Actor, variable: Variable, datum: Datum) {
        let value = match datum {
            Datum::Bool(flag) => Value::Bool(flag),
            Datum::Int(number) => Value::Int(number),
            Datum::Float(number) => Value::Float(number),
            Datum::Centimetres(x, y) => Value::Vector(Vec2::new(x, y)),
            Datum::Actor(target) => Value::Actor(target.map(|actor| actor.0)),
        };
        self.0.assign(actor.0, variable.0, value);
    }
}

impl Client {
    /// None if it does not hold the actor, or the variable is text or a struct.
    #[doc(hidden)]
    pub fn read(&self, actor: Actor, variable: Variable) -> Option<Datum> {
        let world = self.world().filter(|world| world.holds(actor.0))?;
        Some(match world.value(actor.0, variable.0) {
            Value::Bool(flag) => Datum::Bool(*flag),
            Value::Int(number) => Datum::Int(*number),
            Value::Float(number) => Datum::Float(*number),
            Value::Vector(at) => Datum::Centimetres(at.x, at.y),
            reference @ Value::Actor(_) => Datum::Actor(world.resolve(reference).map(Actor)),
            Value::Text(_) | Value::List(_) => return None,
        })
    }
}
