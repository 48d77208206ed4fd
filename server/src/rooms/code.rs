//! The name by which a URL finds a room.

use std::str::FromStr;

use crate::close::Close;
use crate::limits::ROOM_CODE_LENGTH;

/// Kept in upper case, so that codes ignore letter case.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct RoomCode(String);

/// With no vowels a code spells no word, and none of these is mistaken for another.
const CLASSROOM_CODE_LETTERS: &[u8] = b"BCDFGHJKMNPQRSTVWXZ3479";
const CLASSROOM_CODE_LENGTH: usize = 6;

impl RoomCode {
    /// A code for a classroom. It is no secret, but nobody can choose it.
    pub fn random() -> Self {
        let letter = || fastrand::choice(CLASSROOM_CODE_LETTERS).copied().map(char::from);
        Self(std::iter::from_fn(letter).take(CLASSROOM_CODE_LENGTH).collect())
    }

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
