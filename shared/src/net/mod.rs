//! Who is owed what: reliable calls, and the server's record of what each client has.

mod audience;
mod calls;
mod channel;
mod channels;
mod grid;
mod motion_cache;
mod publisher;
mod relevancy;
mod subscriber;

pub(crate) use calls::{CallStream, Delivery};
pub(crate) use publisher::Publisher;
pub(crate) use subscriber::Subscriber;
