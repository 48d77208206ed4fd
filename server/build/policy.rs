//! The page's content security policy.

use anyhow::{Context, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};

/// There is no `frame-ancestors`, because any site may embed the Lab.
pub fn for_page(html: &str) -> Result<String> {
    // An import map can only be inline, so the policy names it by its hash.
    let (_, rest) = html.split_once(r#"<script type="importmap">"#).context("no import map")?;
    let (import_map, _) = rest.split_once("</script>").context("the import map has no end")?;
    // A browser hashes the text as parsed, with no carriage returns.
    let hash = STANDARD.encode(Sha256::digest(import_map.replace("\r\n", "\n")));
    let rules = [
        "default-src 'self'",
        &format!("script-src 'self' 'wasm-unsafe-eval' 'sha256-{hash}'"),
        // Seats' colours and labels' places are style attributes.
        "style-src 'self' 'unsafe-inline'",
        "img-src 'self' data:",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
    ];
    Ok(rules.join("; "))
}
