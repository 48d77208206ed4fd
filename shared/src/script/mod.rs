//! Script classes. `docs/script.md` is the reference.
//!
//! The `compiler` turns sources into a program, which is plain bytes. The `runtime` links a program
//! into the class tables and runs it, and never uses the compiler. So a client that is sent a
//! program needs only the runtime.

mod compiler;
mod outline;
mod runtime;
#[cfg(test)]
mod tests;

pub(crate) use compiler::{Compiled, compile};
pub use compiler::{Diagnostic, Style, highlight};
pub use outline::{ClassOutline, FunctionOutline, outline, sources};
pub use runtime::limits::MAX_SOURCE_BYTES;
pub(crate) use runtime::limits::{MAX_PROGRAM_BYTES, MAX_SOURCES};
pub(crate) use runtime::link::link;
