//! The UnrealScript front end: from source text to the syntax tree.

pub(super) mod lexer;
mod parser;

pub use lexer::{Style, highlight};
pub(super) use parser::parse;
