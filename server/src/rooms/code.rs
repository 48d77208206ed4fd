//! The name by which a URL finds a room.

use std::str::FromStr;

use crate::close::Close;
use crate::limits::ROOM_CODE_LENGTH;

/// Kept in upper case, so that codes ignore letter case.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct RoomCode(String);

impl RoomCode {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Default for RoomCode {
    fn default() -> Self {
        Self("ARENA".to_owned())
    }
}

impl FromStr for RoomCode {
    type Err = Close;

    fn from_str(text: &str) -> Result<Self, Close> {
        let valid = (1..=ROOM_CODE_LENGTH).contains(&text.len())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        if valid { Ok(Self(text.to_ascii_uppercase())) } else { Err(Close::BadRoomCode) }
    }
}
