//! The client key `host`.

use replab_scenario::Scenario;
use serde_json::json;

use crate::{assert_refused, run};

#[test]
fn a_second_host_is_refused() {
    let two = "client = [\n{ name = 'A', host = true },\n{ name = 'B', host = true },\n]";
    assert_refused(two, 3, "one host, and that is already `A`");
}

#[test]
fn a_hosts_link_gets_a_warning() {
    let text = "[[client]]\nname = 'A'\nhost = true\nlink = { delay_ms = 100 }";
    let scenario = Scenario::parse(text).unwrap();
    let [warning] = scenario.warnings() else { panic!("{:?}", scenario.warnings()) };
    assert!(warning.line() == 4 && warning.message().contains("`link` is not used"), "{warning}");
    assert_eq!(Scenario::parse(&text.replace("true", "false")).unwrap().warnings().len(), 0);
}

#[test]
fn the_hosts_name_means_the_server_which_is_reported_once() {
    let report = run("
        client = [{ name = 'A', host = true }, { name = 'B' }]
        step = [{ tick = 10, on = 'a', call = 'A.Toggle' }]
        expect = [
          { on = 'A', calls = 'A.Toggle', is = 1 },
          { on = 'server', calls = 'A.Toggle', is = 1 },
        ]");
    assert_eq!(report["passed"], true);
    assert_eq!(report["expectations"][0]["on"], "A");
    assert!(report["machines"].as_object().unwrap().keys().eq(["server", "B"]));
    assert_eq!(report["traffic"]["A"], json!({ "down": 0, "up": 0 }));
    assert!(report["trace"].as_array().unwrap().iter().all(|entry| entry["on"] != "A"));
}
