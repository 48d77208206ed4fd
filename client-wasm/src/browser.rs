//! Small things that only the browser knows.

use gloo_net::http::Request;
use web_sys::{Storage, Url};

use crate::dom::window;

/// Seconds since the page opened, on a clock that never goes back.
pub fn now() -> f64 {
    window().performance().expect("browsers have a clock").now() / 1000.0
}

pub fn random() -> fastrand::Rng {
    fastrand::Rng::with_seed(js_sys::Math::random().to_bits())
}

/// An address relative to the page's, so that the site works from any sub-path.
pub fn url(relative: &str) -> Url {
    let page = window().location().href().expect("the page has an address");
    Url::new_with_base(relative, &page).expect("a relative address is valid")
}

/// A parameter of the page's address.
pub fn query(name: &str) -> Option<String> {
    url("").search_params().get(name)
}

/// What follows the `#` in the page's address.
pub fn fragment() -> String {
    window().location().hash().unwrap_or_default().trim_start_matches('#').to_owned()
}

/// It lasts from visit to visit. A sandboxed frame has none.
pub fn local_storage() -> Option<Storage> {
    window().local_storage().ok()?
}

/// Each tab has its own. A sandboxed frame has none.
pub fn session_storage() -> Option<Storage> {
    window().session_storage().ok()?
}

/// Says, each time that it is called, whether the user asks for reduced motion.
pub fn watch_reduced_motion() -> impl Fn() -> bool {
    let setting = window().match_media("(prefers-reduced-motion: reduce)").ok().flatten();
    move || setting.as_ref().is_some_and(|setting| setting.matches())
}

pub fn prefers_reduced_motion() -> bool {
    watch_reduced_motion()()
}

/// The text of one of the course's lessons, by its file's stem.
pub async fn fetch_lesson(stem: &str) -> Option<String> {
    let response = Request::get(&format!("lessons/{stem}.toml")).send().await.ok()?;
    response.ok().then_some(response)?.text().await.ok()
}
