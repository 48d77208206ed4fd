//! A browser lets any site's page open a socket to this server, or post to it, but says in the
//! Origin header which site that is. Only the server's own page, and those allowed, get through.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use axum::extract::{Request, State};
use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use url::{Origin, Url};

use crate::close::Close;

/// The most of a header that is repeated in the log.
const LOGGED_CHARS: usize = 100;

/// Reads the value of `--allow-origin`. Any page of the site will do.
pub fn parse_origin(text: &str) -> Result<Origin> {
    let url = Url::parse(text).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    url.map(|url| url.origin()).ok_or_else(|| anyhow!("give a site, such as https://example.org"))
}

pub async fn check(
    State(allowed): State<Arc<[Origin]>>,
    mut request: Request,
    next: Next,
) -> Response {
    let is_socket = request.uri().path() == "/ws";
    if (is_socket || !request.method().is_safe()) && !is_allowed(request.headers(), &allowed) {
        let [origin, host] = [ORIGIN, HOST].map(|name| {
            let bytes = request.headers().get(name).map_or(&[][..], |value| value.as_bytes());
            String::from_utf8_lossy(bytes).chars().take(LOGGED_CHARS).collect::<String>()
        });
        tracing::warn!(origin, host, "another site's page was refused: see --allow-origin");
        if !is_socket {
            return (StatusCode::FORBIDDEN, Close::OtherSite.to_string()).into_response();
        }
        // A page could not read a 403, so its socket opens just to be closed with this.
        request.extensions_mut().insert(Close::OtherSite);
    }
    next.run(request).await
}

fn is_allowed(headers: &HeaderMap, allowed: &[Origin]) -> bool {
    // Only browsers send it, and any other program could send whatever was asked for.
    let Some(origin) = headers.get(ORIGIN) else { return true };
    let Some(page) = origin.to_str().ok().and_then(|text| Url::parse(text).ok()) else {
        return false;
    };
    // A proxy may end TLS, so the scheme is the page's. One that rewrites Host, as trunk does, keeps
    // the browser's in X-Forwarded-Host, which no other site's page can set.
    let hosts = [HOST.as_str(), "x-forwarded-host"].into_iter().filter_map(|name| {
        let host = headers.get(name)?.to_str().ok()?.split(',').next()?;
        parse_origin(&format!("{}://{host}", page.scheme())).ok()
    });
    hosts.chain(allowed.iter().cloned()).any(|origin| origin == page.origin())
}
