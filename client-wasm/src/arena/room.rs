//! A room's code, and the addresses that it gives.

use web_sys::UrlSearchParams;

use crate::browser;
use crate::dom::window;

/// The server judges whether a code is valid, and says why not.
#[derive(Clone)]
pub struct Room {
    code: String,
}

impl Default for Room {
    fn default() -> Self {
        Self { code: "ARENA".into() }
    }
}

impl Room {
    /// The room that the page's address names.
    pub fn from_address() -> Option<Self> {
        let query = UrlSearchParams::new_with_str(&window().location().search().ok()?).ok()?;
        let code = query.get("room")?.trim().to_ascii_uppercase();
        (!code.is_empty()).then_some(Self { code })
    }

    pub fn code(&self) -> &str {
        &self.code
    }

    pub fn link(&self) -> String {
        let url = browser::url("./");
        url.search_params().set("room", &self.code);
        url.href()
    }

    pub fn socket_address(&self, build: &str) -> String {
        let url = browser::url("ws");
        url.set_protocol(&url.protocol().replace("http", "ws"));
        url.search_params().set("room", &self.code);
        url.search_params().set("build", build);
        url.href()
    }
}
