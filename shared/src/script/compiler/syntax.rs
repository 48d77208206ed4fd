//! What the parser makes of a source. Names are tokens, so that each knows its place.

use super::unrealscript::lexer::Token;
use crate::engine::Route;

pub(super) struct Class<'a> {
    pub name: Token<'a>,
    pub parent: Token<'a>,
    /// It had no header.
    pub is_snippet: bool,
    pub is_abstract: bool,
    pub definitions: Vec<(Token<'a>, Definition<'a>)>,
    pub variables: Vec<Variable<'a>>,
    pub replication: Vec<Replication<'a>>,
    pub functions: Vec<Function<'a>>,
    pub defaults: Vec<Setting<'a>>,
}

impl Class<'_> {
    /// Whether a replication block names it.
    pub fn lists(&self, name: Token) -> bool {
        self.replication.iter().flat_map(|rule| &rule.names).any(|listed| listed.is(name.text))
    }
}

pub(super) enum Definition<'a> {
    Const(Expression<'a>),
    Enum(Vec<Token<'a>>),
    Struct(Vec<Variable<'a>>, Vec<Setting<'a>>),
}

#[derive(Clone, Copy)]
pub(super) struct TypeName<'a> {
    pub name: Token<'a>,
    /// The `X` of `class<X>`.
    pub base: Option<Token<'a>>,
}

/// Also a local, a parameter or a struct's field.
pub(super) struct Variable<'a> {
    pub name: Token<'a>,
    pub ty: TypeName<'a>,
    /// If it is an array.
    pub length: Option<Expression<'a>>,
    pub modifiers: Modifiers,
    /// An optional parameter's.
    pub default: Option<Expression<'a>>,
}

/// Those that mean something here.
#[derive(Clone, Copy, Default)]
pub(super) struct Modifiers {
    pub repnotify: bool,
    pub is_const: bool,
    pub coerce: bool,
    pub optional: bool,
    pub out: bool,
}

/// One `if` of a replication block.
pub(super) struct Replication<'a> {
    pub reliable: bool,
    pub condition: Expression<'a>,
    pub names: Vec<Token<'a>>,
}

pub(super) struct Function<'a> {
    pub name: Token<'a>,
    pub route: Route,
    pub reliable: bool,
    pub returns: Option<TypeName<'a>>,
    pub params: Vec<Variable<'a>>,
    pub locals: Vec<Variable<'a>>,
    pub body: Block<'a>,
}

/// A line of `defaultproperties`, or a field of a struct there.
pub(super) struct Setting<'a> {
    pub name: Token<'a>,
    pub index: Option<Token<'a>>,
    /// None if it cannot be read, which only matters if the variable is known.
    pub value: Option<Expression<'a>>,
}

/// Each statement with its first token.
pub(super) type Block<'a> = Vec<(Token<'a>, Statement<'a>)>;

pub(super) enum Statement<'a> {
    Evaluate(Expression<'a>),
    /// The token is `=`, `+=` or the like.
    Assign(Expression<'a>, Token<'a>, Expression<'a>),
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

pub(super) struct Expression<'a> {
    /// The literal, name or operator.
    pub token: Token<'a>,
    pub form: Form<'a>,
    pub operands: Vec<Expression<'a>>,
    /// Kept within a limit, so that walking the tree cannot overflow the stack.
    pub height: u32,
}

pub(super) enum Form<'a> {
    /// A number, a string or a name in quotes.
    Literal,
    /// `class'Door'` or `Sound'Beep'`. The token is the type.
    Object(Token<'a>),
    Word,
    /// The operand, a dot and the token.
    Member,
    Index,
    /// The operands are the arguments. A cast looks the same.
    Call,
    /// The first operand stands before the dot, and the rest are the arguments.
    Method,
    /// `class<Door>(…)`. The token is the base.
    ClassCast,
    /// An argument that is left out.
    Omitted,
    Prefix,
    Postfix,
    Binary,
    /// `a ? b : c`.
    Choice,
    /// `(X=1, Y=2)` in `defaultproperties`.
    Fields(Vec<Setting<'a>>),
}

impl Expression<'_> {
    pub fn is_word(&self, any_of: &str) -> bool {
        matches!(self.form, Form::Word) && self.token.is_any(any_of)
    }
}
