//! Serves the embedded site.

use axum::http::header::{
    ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG,
    IF_NONE_MATCH, VARY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, HeaderName, StatusCode, Uri};
use axum::response::{IntoResponse, Response};

use crate::site;

pub async fn serve(uri: Uri, request: HeaderMap) -> Response {
    if site::ASSETS.is_empty() && uri.path() == "/" {
        return (StatusCode::SERVICE_UNAVAILABLE, site::HOW_TO_GET_THE_CLIENT).into_response();
    }
    let path = uri.path().trim_start_matches('/');
    let Some(asset) = site::find(if path.is_empty() { "index.html" } else { path }) else {
        return (StatusCode::NOT_FOUND, "There is no such page.").into_response();
    };

    // Names stay the same from build to build, so a browser must ask each time. It is told
    // in a few bytes that its copy is good.
    let caching = [(CACHE_CONTROL, "no-cache"), (ETAG, asset.etag), (VARY, "accept-encoding")];
    // Only a document has a policy, and a kept one takes the newest from a 304.
    let is_document = [".html", ".svg"].iter().any(|ending| asset.path.ends_with(ending));
    let always = (caching, is_document.then_some([(CONTENT_SECURITY_POLICY, site::POLICY)]));
    if list(&request, IF_NONE_MATCH).any(|etag| etag == asset.etag) {
        return (StatusCode::NOT_MODIFIED, always, ()).into_response();
    }
    let mime = mime_guess::from_path(asset.path).first_or_octet_stream();
    let kind = [(CONTENT_TYPE, mime.as_ref()), (X_CONTENT_TYPE_OPTIONS, "nosniff")];
    let accepts = |(name, _): &(&str, _)| list(&request, ACCEPT_ENCODING).any(|item| item == *name);
    match [("br", asset.brotli), ("gzip", asset.gzipped)].into_iter().find(accepts) {
        Some((name, bytes)) => (always, kind, [(CONTENT_ENCODING, name)], bytes).into_response(),
        None => (always, kind, asset.plain).into_response(),
    }
}

/// The items of a comma-separated header.
fn list(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let lines = headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
    lines.flat_map(|line| line.split(',')).map(str::trim)
}
