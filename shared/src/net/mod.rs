//! Who is owed what: reliable calls, and the server's record of what each client has.

mod audience;
mod baseline;
mod calls;
mod channel;
mod channels;
mod compact;
mod grid;
mod motion_cache;
mod publisher;
mod record;
mod relevancy;
mod shadow;
mod slot_map;
mod subscriber;

pub(crate) use calls::{CallStream, Delivery};
pub(crate) use compact::prefetch;
pub(crate) use publisher::Publisher;
pub(crate) use subscriber::Subscriber;
