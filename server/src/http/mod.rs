//! The routes.

mod assets;

use axum::Router;
use axum::routing::get;

pub fn router() -> Router {
    Router::new().route("/healthz", get("ok")).fallback(get(assets::serve))
}
