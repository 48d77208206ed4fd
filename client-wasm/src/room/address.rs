//! A room's code, and the addresses that it gives.

use gloo_net::http::Request;

use crate::browser;

/// The server judges whether a code is valid, and says why not.
#[derive(Clone)]
pub struct Room {
    code: String,
}

impl Room {
    /// Codes go in upper case, because a proxy may choose a server by the text as sent.
    pub fn new(code: &str) -> Option<Self> {
        let code = code.trim().to_ascii_uppercase();
        (!code.is_empty()).then_some(Self { code })
    }

    /// The room that the page's address names.
    pub fn from_address() -> Option<Self> {
        Self::new(&browser::query("room")?)
    }

    pub fn code(&self) -> &str {
        &self.code
    }

    pub fn link(&self) -> String {
        let url = browser::url("./");
        url.search_params().set("room", &self.code);
        url.href()
    }

    /// It holds no secret.
    pub fn presenters_link(&self) -> String {
        self.link() + "&present"
    }

    /// `role` is the parameter that says who is calling.
    pub fn socket_address(&self, build: &str, role: (&str, &str)) -> String {
        let url = browser::url("ws");
        url.set_protocol(&url.protocol().replace("http", "ws"));
        for (name, value) in [("room", &*self.code), ("build", build), role] {
            url.search_params().set(name, value);
        }
        url.href()
    }
}

/// False only if a static host answers. Bad Wi-Fi, or a proxy whose server is restarting, must not
/// leave a student playing alone with bots.
pub async fn finds_server() -> bool {
    let answer = Request::get("healthz").send().await.ok();
    let Some(response) = answer.filter(|response| response.status() < 500) else { return true };
    // A static host may answer any address with a page, so the words count too.
    response.ok() && response.text().await.is_ok_and(|text| text.trim() == "ok")
}
