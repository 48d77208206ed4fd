//! The UnrealScript subset. `docs/script.md` is the reference.
//!
//! The lexer, parser and checker turn sources into more entries of the class tables. A function's
//! body there is a closure that hands its instructions to the interpreter, so nothing else in the
//! engine needs to know which classes are scripted.

mod checker;
mod code;
mod diagnostic;
mod interpreter;
mod lexer;
mod outline;
mod parser;
mod syntax;
mod types;

use std::sync::Arc;

pub use diagnostic::Diagnostic;
use diagnostic::Diagnostics;
pub use lexer::{Style, highlight};
pub use outline::{ClassOutline, FunctionOutline, outline, sources};

use crate::engine::{ClassId, Classes, Text};

/// The size of all of a level's sources together, in bytes.
pub const MAX_SOURCE_BYTES: usize = 256 << 10;
pub(crate) const MAX_SOURCES: usize = 128;

pub(crate) struct Compiled {
    pub classes: Arc<Classes>,
    pub warnings: Vec<Diagnostic>,
    /// For each class whose server functions need an owner that no script gives it: the lint for
    /// a level that places one with none.
    pub if_unowned: Vec<(ClassId, Diagnostic)>,
}

/// Adds the sources' classes to the built-in ones. If there is an error, it is among the
/// diagnostics returned.
pub(crate) fn compile(
    sources: &[Text],
    built_in: &Arc<Classes>,
) -> Result<Compiled, Vec<Diagnostic>> {
    let mut diagnostics = Diagnostics::new(sources);
    let (mut declarations, mut first_line, mut bytes) = (Vec::new(), 1, 0);
    let mut is_whole = true;
    for (index, source) in sources.iter().enumerate() {
        bytes += source.len();
        let mut lexer = lexer::Lexer::new(source, index, first_line);
        if bytes > MAX_SOURCE_BYTES || index == MAX_SOURCES {
            let limit = MAX_SOURCE_BYTES >> 10;
            let message =
                format!("a level has at most {MAX_SOURCES} scripts, of {limit} kB in all");
            diagnostics.error(lexer.token(), message);
            is_whole = false;
            break;
        }
        is_whole &= parser::parse(lexer, &mut declarations, &mut diagnostics);
        first_line += line_count(source);
    }
    let (mut classes, if_unowned) = if is_whole {
        checker::check(&declarations, built_in, &mut diagnostics)
    } else {
        Default::default()
    };
    let warnings = diagnostics.finish()?;
    classes.sources = sources.into();
    classes.before_scripts = Some(built_in.clone());
    Ok(Compiled { classes: classes.into(), warnings, if_unowned })
}

fn line_count(source: &str) -> u32 {
    source.split('\n').count() as u32
}
