//! The UnrealScript front end: from source text to the syntax tree.

mod highlight;
mod lexer;
mod parser;

use super::diagnostic::Diagnostics;
use super::syntax::{Class, Span};
pub use highlight::{Style, highlight};
use lexer::Lexer;

/// Adds the classes of the source with this index to `classes`. Returns whether all declarations
/// are there.
pub(super) fn parse<'a>(
    text: &'a str,
    source: usize,
    first_line: u32,
    classes: &mut Vec<Class<'a>>,
    diagnostics: &mut Diagnostics<'a>,
) -> bool {
    parser::parse(Lexer::new(text, source, first_line), classes, diagnostics)
}

/// Where an error about a whole source stands.
pub(super) fn start(text: &str, source: usize) -> Span {
    Lexer::new(text, source, 1).token().span
}
