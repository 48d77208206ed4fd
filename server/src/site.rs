//! The page and its wasm client, as the build script embedded them.

pub struct Asset {
    pub path: &'static str,
    pub etag: &'static str,
    pub plain: &'static [u8],
    pub gzipped: &'static [u8],
    /// Smaller, but browsers ask for it only over HTTPS and from localhost.
    pub brotli: &'static [u8],
}

/// Empty when the build left the client out.
pub static ASSETS: &[Asset] = &include!(concat!(env!("OUT_DIR"), "/assets.rs"));

pub const POLICY: &str = env!("CONTENT_SECURITY_POLICY");

pub const HOW_TO_GET_THE_CLIENT: &str = "This replab was built without its browser client. \
    To get it, run scripts/run in a checkout, or run `rustup target add wasm32-unknown-unknown` \
    and build again with REPLAB_SKIP_CLIENT unset.";

pub fn find(path: &str) -> Option<&'static Asset> {
    ASSETS.iter().find(|asset| asset.path == path)
}

/// Whether a page that read `build` from its `build.txt` came from this binary.
pub fn is_this_build(build: &str) -> bool {
    find("build.txt").is_some_and(|asset| asset.plain == build.as_bytes())
}
