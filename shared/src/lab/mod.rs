//! A server and its clients in one value, joined by simulated links.

mod act;
mod link;
mod path;
mod report;
mod run;

pub use link::{Flight, Link, Quality};
pub use report::{Checked, Report, TraceTooLong};
pub use run::{Record, Run};

pub use crate::engine::Rules;
pub use crate::engine::trace::{Entry, Kind, Ticket};
pub use crate::scenario::{Direction, MAX_TICKS, Machine};
pub use crate::wire::PacketField;
