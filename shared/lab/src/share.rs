//! A scenario in a link's fragment: `v=1&r=RELEASE&s=TEXT`, where the text is compressed with zlib
//! and then written in URL-safe Base64. Every later release must still open version 1.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use replab_scenario::MAX_SCENARIO_BYTES;

const VERSION: u32 = 1;
/// A link replays exactly within the release that made it.
pub const RELEASE: &str = env!("CARGO_PKG_VERSION");
/// Chat programs and mail tend to cut a link that is longer.
pub const SAFE_LINK_BYTES: usize = 8000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shared {
    pub text: String,
    /// The release that made the link.
    pub release: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    #[error("This link was cut short or damaged. Ask for it again, or for the scenario as a file.")]
    CutShort,
    #[error("This link has version {0}, which is newer than this Replab.")]
    Newer(u32),
    #[error("This link unpacks to more than the {} MiB that a scenario may have.", MAX_SCENARIO_BYTES >> 20)]
    TooLarge,
}

/// The fragment for a scenario, without its `#`.
pub fn pack(text: &str) -> String {
    let packed = URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(text.as_bytes(), 9));
    format!("v={VERSION}&r={RELEASE}&s={packed}")
}

pub fn unpack(fragment: &str) -> Result<Shared, LinkError> {
    let field = |key: &str| {
        fragment.split('&').find_map(|pair| pair.strip_prefix(key)).ok_or(LinkError::CutShort)
    };
    let version = field("v=")?.parse().or(Err(LinkError::CutShort))?;
    if version > VERSION {
        return Err(LinkError::Newer(version));
    }
    let packed = URL_SAFE_NO_PAD.decode(field("s=")?).or(Err(LinkError::CutShort))?;
    let bytes =
        decompress_to_vec_zlib_with_limit(&packed, MAX_SCENARIO_BYTES).map_err(|error| {
            let is_full = error.status == TINFLStatus::HasMoreOutput;
            if is_full { LinkError::TooLarge } else { LinkError::CutShort }
        })?;
    let text = String::from_utf8(bytes).or(Err(LinkError::CutShort))?;
    Ok(Shared { text, release: field("r=")?.chars().take(32).collect() })
}
