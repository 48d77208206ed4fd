use crate::support::{Player, Replab, Socket, run};

fn post(server: &Replab, path: &str, origin: &str) -> (u16, String) {
    let config = ureq::config::Config::builder().http_status_as_error(false).proxy(None);
    let request = config.build().new_agent().post(server.url() + path).header("origin", origin);
    let mut response = request.send_empty().unwrap();
    (response.status().as_u16(), response.body_mut().read_to_string().unwrap())
}

#[tokio::test]
async fn the_servers_own_page_joins_directly_and_through_proxies() {
    let server = Replab::start();
    let own = format!("http://{}", server.address);
    for headers in [
        &[("origin", &*own)][..],
        &[("origin", "https://class.test"), ("host", "Class.test:443")],
        &[("origin", "http://[::1]:81"), ("host", "[::1]:81")],
        &[("origin", "http://localhost:8081"), ("x-forwarded-host", "localhost:8081")],
        &[("origin", "https://class.test"), ("x-forwarded-host", "class.test, inner.test")],
    ] {
        Player::join_on(Socket::open_with(&server, "", headers).await, "Player").await;
    }
    assert_ne!(post(&server, "class", &own).0, 403);
}

#[tokio::test]
async fn another_sites_page_is_refused_in_words_and_opens_no_room() {
    let server = Replab::start();
    for origin in ["https://other.test", "http://class.test:81", "http://class.test.x", "null", ""]
    {
        let headers = [("origin", origin), ("host", "class.test")];
        Socket::open_with(&server, "", &headers).await.assert_closed(4002, "--allow-origin").await;
        let (status, words) = post(&server, "class", origin);
        assert!(status == 403 && words.contains("--allow-origin"), "{status}: {words}");
    }
    assert_eq!(server.metric("replab_tick_seconds_count"), Some(0));
    assert_eq!(server.get("healthz", &[("origin", "https://other.test")]).status(), 200);
}

#[tokio::test]
async fn other_sites_can_be_allowed() {
    let sites = "HTTPS://One.test/course/, http://two.test:81";
    let server = Replab::start_with(&["--port", "0", "--allow-origin", sites]);
    let open = async |origin| Socket::open_with(&server, "", &[("origin", origin)]).await;
    for origin in ["https://one.test", "http://two.test:81"] {
        Player::join_on(open(origin).await, "Player").await;
    }
    open("http://one.test").await.assert_closed(4002, "origin").await;

    let (status, _, errors) = run(&["--allow-origin", "one.test"]);
    assert!(status == 2 && errors.contains("such as https://"), "{errors}");
}
