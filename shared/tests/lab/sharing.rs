use replab_lab::share::{LinkError, RELEASE, pack, unpack};
use replab_scenario::MAX_SCENARIO_BYTES;

use super::*;

#[test]
fn a_link_holds_the_text_and_the_release() {
    let shared = unpack(&pack(FIRST_SCREEN)).unwrap();
    assert_eq!((&*shared.text, &*shared.release), (FIRST_SCREEN, RELEASE));
}

#[test]
fn a_link_of_version_1_always_opens() {
    let shared =
        unpack("v=1&r=0.0.1&s=eJwrySzJSVWwVVByTkw7vFKJKzknMzWvBCgQXa2Ql5gLlnJUUqiN5QIALZ8M_Q")
            .unwrap();
    assert_eq!(
        (&*shared.text, &*shared.release),
        ("title = \"Café\"\nclient = [{ name = \"A\" }]\n", "0.0.1")
    );
    assert_eq!(machines(&lab_at(&shared.text, 10))["A"]["A"]["Health"], 100);
}

#[test]
fn a_link_that_is_cut_anywhere_says_so() {
    let link = pack(RELAY);
    for length in 0..link.len() {
        assert_eq!(unpack(&link[..length]), Err(LinkError::CutShort), "{length}");
    }
}

#[test]
fn a_link_that_is_too_new_or_unpacks_to_too_much_is_refused() {
    assert_eq!(unpack("v=2&anything"), Err(LinkError::Newer(2)));
    assert_eq!(unpack(&pack(&" ".repeat(MAX_SCENARIO_BYTES + 1))), Err(LinkError::TooLarge));
    assert!(unpack(&pack(&" ".repeat(MAX_SCENARIO_BYTES))).is_ok());
}
