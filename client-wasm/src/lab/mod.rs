//! The Lab's page. What it shows is worked out in `replab_shared::lab`; this only draws and asks.

mod address;
mod desk;
mod driver;
mod keys;
mod lesson;
mod machine;
mod page;
mod picking;
mod pointer;
mod screens;
mod share;
mod tabs;
mod timeline;
mod transport;
mod wire;
mod words;

pub use desk::Desk;
pub use lesson::requested_page as lesson_page;
pub use page::page;
