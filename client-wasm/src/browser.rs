//! Small things that only the browser knows.

use web_sys::Url;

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
