//! What the checker makes of a function: instructions for a stack machine.
//!
//! They run in a flat loop, so however deeply a script nests, only its calls use the real stack.
//! Lines and jumps are relative, which makes alike code into alike bytes that compress well.

use replab_engine::{ClassId, Text};
use serde::{Deserialize, Serialize};

use super::program::{CallIndex, ConstantIndex, PlaceIndex, TypeIndex};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Code {
    pub name: Text,
    pub line: u32,
    /// The locals are numbered through the parameters, the declared locals and the temporaries.
    pub params: Vec<TypeIndex>,
    pub locals: Vec<TypeIndex>,
    pub temporaries: usize,
    /// The parameters whose last values follow the result.
    pub outs: Vec<usize>,
    pub ops: Vec<Op>,
}

/// How far to jump, counted from the next instruction.
pub(crate) type Offset = isize;

#[derive(Serialize, Deserialize)]
pub(crate) enum Op {
    /// A statement starts, this many lines below the function's own.
    Line(u32),
    Push(ConstantIndex),
    PushSelf,
    Pop,
    Load(PlaceIndex),
    Store(PlaceIndex),
    /// Pops a class, and pushes its default for the variable with this slot and type.
    Default(usize, TypeIndex),
    /// From the first type to the second.
    Convert(TypeIndex, TypeIndex),
    Binary(Operator),
    Jump(Offset),
    /// Pops a bool, and jumps if it is this one.
    JumpIf(bool, Offset),
    Call(CallIndex),
    /// Pops the arguments and then the actor, and pushes the result of this entry of `NATIVES`.
    Native(usize),
    /// Reading through an opaque reference.
    AccessNone(Text),
    /// Takes the next actor of the list in this local, or jumps at its end. The local after the
    /// list holds how far the loop has got.
    NextActor(usize, Offset),
    Return,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Dot,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    Join,
    JoinWithSpace,
    /// `<`, or with false `>=`.
    Less(bool),
    /// `>`, or with false `<=`.
    Greater(bool),
    /// `==`, or with false `!=`.
    Equal(bool),
    /// The same for names and `~=`, which overlook letter case and tiny differences.
    Alike(bool),
}

/// Something that can be read and assigned. Whatever had to be worked out to find it is in locals.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Place {
    pub root: Root,
    pub path: Vec<Step>,
    pub ty: TypeIndex,
    /// For the trace, when it cannot be reached.
    pub name: Text,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Root {
    Local(usize),
    /// By its slot.
    Variable(Holder, usize),
    /// By its index in `PROPERTIES`.
    Property(Holder, usize),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Holder {
    Me,
    /// The actor in this local, which must be of this class.
    In(usize, ClassId),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Step {
    /// Of a struct or a vector.
    Field(usize),
    /// The item whose index is in this local.
    Item(usize),
}

/// Pops the arguments and then the actor, and pushes the result.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Call {
    pub name: Text,
    /// The actor must be of this class.
    pub class: ClassId,
    pub slot: usize,
    /// It runs the version of `class` itself.
    pub is_super: bool,
    pub arguments: usize,
    /// The result is this type's zero if the function does not run here.
    pub returns: TypeIndex,
    /// For each `out` parameter, the argument that it goes back to, unless that was left out.
    pub outs: Vec<Option<PlaceIndex>>,
}
