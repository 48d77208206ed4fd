//! A reader such as `head` may close the pipe before a command has written everything.

use std::io::{PipeWriter, pipe};

use crate::support::{Replab, replab};

fn broken_pipe() -> PipeWriter {
    let (_, writer) = pipe().unwrap();
    writer
}

/// Gives the exit status and standard error.
fn run_unread(arguments: &[&str]) -> (Option<i32>, String) {
    let output = replab(arguments).stdout(broken_pipe()).output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn serve_ends_quietly() {
    assert_eq!(run_unread(&["serve", "--port", "0"]), (Some(0), String::new()));
}

#[cfg(has_client)]
#[test]
fn export_writes_the_site_and_ends_quietly() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run_unread(&["export", folder.path().to_str().unwrap()]), (Some(0), String::new()));
    assert!(folder.path().join("index.html").exists());
}

#[test]
fn bots_end_quietly() {
    let server = Replab::start();
    let url = server.url();
    for format in [&["--json"][..], &[]] {
        let arguments = [&["bots", "--url", &url, "--count", "1", "--seconds", "3"], format];
        assert_eq!(run_unread(&arguments.concat()), (Some(0), String::new()));
    }
}

#[test]
fn help_ends_quietly() {
    assert_eq!(run_unread(&["--help"]), (Some(0), String::new()));
}

#[test]
fn an_error_that_nobody_reads_keeps_its_exit_status() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let not_a_folder = file.path().to_str().unwrap();
    let missing = &format!("{not_a_folder}/missing.toml");
    for (arguments, status) in [
        (&["export", not_a_folder][..], 1),
        (&["serve", "--port", "0", "--level", missing], 2),
        (&["run", missing], 2),
    ] {
        let ended = replab(arguments).stderr(broken_pipe()).status().unwrap();
        assert_eq!(ended.code(), Some(status), "{arguments:?}");
    }
}
