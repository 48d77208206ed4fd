//! Errors and warnings, each with its place and, where there is one, a fix.

use std::fmt;

use replab_engine::Text;
use replab_engine::tools::nearest;

use super::syntax::{Name, Span};

/// Later errors mostly follow from earlier ones.
const MAX_ERRORS: usize = 25;
const MAX_WARNINGS: usize = 100;
/// How much of a long line is shown on each side of the place.
const CONTEXT_CHARS: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Otherwise it is a warning, and the script still runs.
    pub is_error: bool,
    /// Which of the level's scripts, from 0.
    pub source: usize,
    /// From 1, as is `column`.
    pub line: usize,
    pub column: usize,
    pub message: String,
    pub fix: Option<String>,
    /// The source line, and under it a mark at the place.
    excerpt: String,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { line, column, message, excerpt, .. } = self;
        let kind = if self.is_error { "" } else { "warning: " };
        write!(f, "line {line}, column {column}: {kind}{message}\n{excerpt}")?;
        self.fix.iter().try_for_each(|fix| write!(f, "\n    fix: {fix}"))
    }
}

/// Says that an error has been recorded, so that whoever gets it only has to give up.
pub(super) struct Reported;

pub(super) type Checked<T> = Result<T, Reported>;

pub(super) struct Diagnostics<'a> {
    sources: &'a [Text],
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    suggestions: usize,
}

impl<'a> Diagnostics<'a> {
    pub fn new(sources: &'a [Text]) -> Self {
        Self { sources, errors: Vec::new(), warnings: Vec::new(), suggestions: 0 }
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn has_room(&self) -> bool {
        self.errors.len() < MAX_ERRORS
    }

    pub fn error(&mut self, at: impl Into<Span>, message: String) -> Reported {
        self.error_with_fix(at, message, "")
    }

    /// An empty `fix` is none.
    pub fn error_with_fix(&mut self, at: impl Into<Span>, message: String, fix: &str) -> Reported {
        if self.has_room() {
            self.errors.push(Diagnostic { is_error: true, ..self.warning(at, message, fix) });
        }
        Reported
    }

    /// Refuses something that UnrealScript has.
    pub fn lacks(&mut self, at: impl Into<Span>, what: &str, fix: &str) -> Reported {
        self.error_with_fix(at, format!("Replab's UnrealScript subset lacks {what}"), fix)
    }

    pub fn warn(&mut self, at: impl Into<Span>, message: String, fix: &str) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(self.warning(at, message, fix));
        }
    }

    /// A fix for a name that may be misspelt. Looking is slow, so it stops when nobody would read
    /// the result.
    pub fn suggest(&mut self, name: Name, known: &mut dyn Iterator<Item = &str>) -> String {
        self.suggestions += 1;
        let meant =
            (self.suggestions <= MAX_ERRORS + MAX_WARNINGS).then(|| nearest(name.text, known));
        meant.flatten().map_or(String::new(), |meant| format!("did you mean `{meant}`?"))
    }

    pub fn warning(&self, at: impl Into<Span>, message: String, fix: &str) -> Diagnostic {
        let at: Span = at.into();
        let (before, after) = self.sources[at.source].split_at(at.start);
        let line = before.split('\n').count();
        let before = before.rsplit('\n').next().unwrap_or("").trim_start_matches('\u{feff}');
        let column = before.chars().count() + 1;
        // A control character would let a script write to a terminal.
        let shown = |letter: char| if letter.is_control() { ' ' } else { letter };
        let before = before.trim_start().chars();
        let mark = before.clone().count().min(CONTEXT_CHARS);
        let before = before.clone().skip(before.count() - mark);
        let after = after.chars().take(CONTEXT_CHARS).take_while(|letter| *letter != '\n');
        let text: String = before.chain(after).map(shown).collect();
        let excerpt = format!("    {}\n    {}^", text.trim_end(), " ".repeat(mark));
        let message = message.chars().take(400).map(shown).collect();
        let fix = (!fix.is_empty()).then(|| fix.to_owned());
        Diagnostic { is_error: false, source: at.source, line, column, message, fix, excerpt }
    }

    pub fn into_errors(self) -> Vec<Diagnostic> {
        in_source_order(self.errors)
    }

    pub fn into_warnings(self) -> Vec<Diagnostic> {
        in_source_order(self.warnings)
    }
}

fn in_source_order(mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    found.sort_by_key(|diagnostic| (diagnostic.source, diagnostic.line, diagnostic.column));
    found.dedup();
    found
}
