//! What earlier releases promised, and every later one must keep.
//!
//! Each release has a folder of files as it made them. Never change one: if a test fails here, mend
//! Replab. `web/tests/released.test.js` gives the same link and storage to a browser.

mod api;
mod browser;
mod json;
mod scenarios;

use std::fs;
use std::path::{Path, PathBuf};

use replab_lab::Report;
use replab_scenario::Scenario;
use serde_json::Value;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/0.1.0").join(name)
}

fn read(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

#[track_caller]
fn parse(text: &str) -> Scenario {
    Scenario::parse(text).unwrap_or_else(|error| panic!("{error}\nin:\n{text}"))
}

/// What `replab run --json` prints.
fn run(scenario: &Scenario) -> Value {
    Report::of(scenario, true).unwrap().to_json()
}
