//! What the checker makes of a function: instructions for a stack machine.
//!
//! They run in a flat loop, so however deeply a script nests, only its calls use the real stack.

use super::interpreter::{Native, Operator, Property};
use super::types::Ty;
use crate::engine::{ClassId, Text, Value};

#[derive(Default)]
pub(super) struct Code {
    pub name: Text,
    pub line: u32,
    /// The starting values of the parameters, the locals, and the checker's own temporaries.
    pub locals: Vec<Value>,
    pub params: Vec<Ty>,
    /// The parameters whose last values follow the result.
    pub outs: Vec<usize>,
    pub ops: Vec<Op>,
}

pub(super) enum Op {
    /// A statement on this line starts.
    Line(u32),
    Push(Value),
    PushSelf,
    Pop,
    Load(Box<Place>),
    Store(Box<Place>),
    /// Pops a class, and pushes its default for this variable.
    Default(usize, Value),
    Convert(Ty, Ty),
    Binary(Operator),
    Jump(usize),
    /// Pops a bool, and jumps if it is this one.
    JumpIf(bool, usize),
    Call(Box<Call>),
    /// Pops the arguments and then the actor, and pushes the result.
    Native(&'static Native),
    /// Reading through an opaque reference.
    AccessNone(Text),
    /// Takes the next actor of the list in this local, or jumps at its end.
    NextActor(usize, usize),
    Return,
}

/// Something that can be read and assigned. Whatever had to be worked out to find it is in locals.
#[derive(Clone)]
pub(super) struct Place {
    pub root: Root,
    pub path: Vec<Step>,
    pub ty: Ty,
    /// For the trace, when it cannot be reached.
    pub name: Text,
    pub is_const: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Root {
    Local(usize),
    Variable(Holder, usize),
    Property(Holder, &'static Property),
}

#[derive(Clone, Copy)]
pub(super) enum Holder {
    Me,
    /// The actor in this local, which must be of this class.
    In(usize, ClassId),
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    /// Of a struct or a vector.
    Field(usize),
    /// The item whose index is in this local.
    Item(usize),
}

/// Pops the arguments and then the actor, and pushes the result.
pub(super) struct Call {
    pub name: Text,
    /// The actor must be of this class.
    pub class: ClassId,
    pub slot: usize,
    /// It runs the version of `class` itself.
    pub is_super: bool,
    pub arguments: usize,
    /// The result if the function does not run here.
    pub zero: Value,
    /// For each `out` parameter, the argument that it goes back to, unless that was left out.
    pub outs: Vec<Option<Place>>,
}
