use std::fs;
use std::path::Path;

use crate::support::{run, scenario_file};

#[test]
fn every_scenario_that_the_manual_shows_runs_and_passes() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut scenarios = 0;
    for entry in fs::read_dir(&root).unwrap().chain(fs::read_dir(root.join("docs")).unwrap()) {
        let page = entry.unwrap().path();
        if page.extension().is_none_or(|extension| extension != "md") {
            continue;
        }
        for block in fs::read_to_string(&page).unwrap().split("```toml").skip(1) {
            let file = scenario_file(block.split_once("```").unwrap().0);
            let (status, report, errors) = run(&["run", file.path().to_str().unwrap()]);
            assert_eq!(status, 0, "in {}:\n{report}{errors}", page.display());
            scenarios += 1;
        }
    }
    assert!(scenarios >= 3, "only {scenarios} were found");
}
