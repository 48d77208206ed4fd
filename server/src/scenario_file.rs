//! Reads a scenario that the command line names.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::{fmt, str};

use replab_scenario::{MAX_SCENARIO_BYTES, Scenario, ScenarioError};
use replab_script::MAX_SOURCE_BYTES;

/// Shown as `file:line: cause`, which editors and terminals can follow.
#[derive(Debug)]
pub struct BadScenario {
    file: PathBuf,
    line: Option<usize>,
    cause: String,
}

impl BadScenario {
    pub const EXIT_STATUS: u8 = 2;
}

impl fmt::Display for BadScenario {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file.display(), self.cause),
            None => write!(f, "{}: {}", self.file.display(), self.cause),
        }
    }
}

impl std::error::Error for BadScenario {}

pub fn read(file: &Path) -> Result<Scenario, BadScenario> {
    let bad = |line, cause| BadScenario { file: file.to_owned(), line, cause };

    let bytes = read_at_most(file, MAX_SCENARIO_BYTES + 1)
        .map_err(|error| bad(None, format!("cannot read it: {error}")))?;
    if bytes.len() > MAX_SCENARIO_BYTES {
        return Err(bad(None, format!("a scenario may be at most {MAX_SCENARIO_BYTES} bytes")));
    }
    let text = str::from_utf8(&bytes).map_err(|error| {
        let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
        bad(Some(line), "this is not UTF-8 text".to_owned())
    })?;
    let at_line = |error: &ScenarioError| bad(Some(error.line()), error.message().to_owned());
    let scenario =
        Scenario::parse_with_files(text, &|name| read_script(&file.with_file_name(name)))
            .map_err(|error| at_line(&error))?;
    for warning in scenario.warnings() {
        _ = writeln!(io::stderr(), "{}", at_line(warning));
    }
    Ok(scenario)
}

/// Old scripts have Latin-1 letters in their comments, which do no harm when replaced.
fn read_script(file: &Path) -> Result<String, String> {
    let bytes = read_at_most(file, MAX_SOURCE_BYTES + 1).map_err(|error| error.to_string())?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn read_at_most(file: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(file)?.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
