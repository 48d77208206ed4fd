//! The syntax tree: what a front end makes of a source, and all that the checker sees of it.
//!
//! It belongs to no one language. Keywords, operators and literals have been read, so the checker
//! only compares names.

mod expression;
mod name;

pub(super) use expression::{
    BinaryOperator, Expression, Form, Increment, Literal, Receiver, UnaryOperator,
};
pub(super) use name::{Name, Span};

use replab_engine::Route;

pub(crate) struct Class<'a> {
    pub name: Name<'a>,
    pub parent: Name<'a>,
    /// It had no header.
    pub is_snippet: bool,
    pub is_abstract: bool,
    pub definitions: Vec<(Name<'a>, Definition<'a>)>,
    pub variables: Vec<Variable<'a>>,
    pub replication: Vec<Replication<'a>>,
    pub functions: Vec<Function<'a>>,
    pub defaults: Vec<Setting<'a>>,
}

impl Class<'_> {
    /// Whether a replication block names it.
    pub fn lists(&self, name: Name) -> bool {
        self.replication.iter().flat_map(|rule| &rule.names).any(|listed| listed.is(name.text))
    }
}

pub(crate) enum Definition<'a> {
    Const(Expression<'a>),
    Enum(Vec<Name<'a>>),
    Struct(Vec<Variable<'a>>, Vec<Setting<'a>>),
}

#[derive(Clone, Copy)]
pub(crate) enum TypeName<'a> {
    Named(Name<'a>),
    /// A reference to this class or one below it, or else to any class.
    Class(Option<Name<'a>>),
}

/// Also a local, a parameter or a struct's field.
pub(crate) struct Variable<'a> {
    pub name: Name<'a>,
    pub ty: TypeName<'a>,
    /// If it is an array.
    pub length: Option<Expression<'a>>,
    pub modifiers: Modifiers,
    /// An optional parameter's.
    pub default: Option<Expression<'a>>,
}

/// Those that mean something here.
#[derive(Clone, Copy, Default)]
pub(crate) struct Modifiers {
    pub repnotify: bool,
    pub is_const: bool,
    pub coerce: bool,
    pub optional: bool,
    pub out: bool,
}

/// One `if` of a replication block.
pub(crate) struct Replication<'a> {
    pub reliable: bool,
    pub condition: Expression<'a>,
    pub names: Vec<Name<'a>>,
}

pub(crate) struct Function<'a> {
    pub name: Name<'a>,
    pub route: Route,
    pub reliable: bool,
    pub returns: Option<TypeName<'a>>,
    pub params: Vec<Variable<'a>>,
    pub locals: Vec<Variable<'a>>,
    pub body: Block<'a>,
}

/// A variable's default, or a field of one.
pub(crate) struct Setting<'a> {
    pub name: Name<'a>,
    pub index: Option<Subscript<'a>>,
    /// None if it cannot be read, which only matters if the variable is known.
    pub value: Option<Expression<'a>>,
}

/// Which item of an array a setting is for.
#[derive(Clone, Copy)]
pub(crate) enum Subscript<'a> {
    Number(usize),
    Constant(Name<'a>),
}

/// Each statement with its label, which is how the source starts it.
pub(crate) type Block<'a> = Vec<(Name<'a>, Statement<'a>)>;

pub(crate) enum Statement<'a> {
    Evaluate(Expression<'a>),
    Assign(Expression<'a>, AssignOperator<'a>, Expression<'a>),
    /// Each `if` and `else if`, and then the `else`.
    If(Vec<(Expression<'a>, Block<'a>)>, Block<'a>),
    /// `for`, `while` and `do`.
    Loop {
        as_long_as: Option<Expression<'a>>,
        body: Block<'a>,
        step: Block<'a>,
        until: Option<Expression<'a>>,
    },
    ForEach(Expression<'a>, Block<'a>),
    /// A case with no value is the default.
    Switch(Expression<'a>, Vec<(Option<Expression<'a>>, Block<'a>)>),
    Break,
    Continue,
    Return(Option<Expression<'a>>),
}

#[derive(Clone, Copy)]
pub(crate) enum AssignOperator<'a> {
    Plain,
    /// Such as `+=`: the operator that it applies first, and that one's label.
    Compound(BinaryOperator, Name<'a>),
}
