//! `replab run`

mod readable;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::value_parser;
use replab_lab::{MAX_SEED, MAX_TICKS, Report};

use crate::output;
use crate::scenario_file::{self, BadScenario};

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 if every expectation holds, 1 if one fails, 2 if a file \
                        cannot be run.")]
pub struct Options {
    /// The scenarios to run
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one JSON object a line for each file, with every machine's actors and the trace
    #[arg(long)]
    json: bool,
    /// Print what each machine did, tick by tick. The JSON always has it
    #[arg(long)]
    trace: bool,
    /// Use this seed in place of each file's
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=MAX_SEED))]
    seed: Option<u64>,
    /// Run for this many ticks in place of each file's
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_TICKS)))]
    ticks: Option<u32>,
}

/// A bad file does not stop the others, and the worst outcome decides the exit status.
pub fn run(options: &Options) -> ExitCode {
    let status = |file: &PathBuf| match run_file(file, options) {
        Ok(passed) => u8::from(!passed),
        Err(error) => {
            for line in format!("{error:#}").split('\n') {
                output::print_error(readable::plain(line));
            }
            BadScenario::EXIT_STATUS
        }
    };
    options.files.iter().map(status).max().unwrap_or_default().into()
}

/// Returns whether every expectation held.
fn run_file(file: &Path, options: &Options) -> Result<bool> {
    let mut scenario = scenario_file::read(file)?;
    scenario.seed = options.seed.unwrap_or(scenario.seed);
    scenario.ticks = options.ticks.unwrap_or(scenario.ticks);
    let report = Report::of(&scenario, options.json || options.trace)
        .with_context(|| file.display().to_string())?;

    // A reader that has gone changes no verdict.
    output::print(|mut out| match options.json {
        true => {
            serde_json::to_writer(&mut out, &report)?;
            writeln!(out)
        }
        false => readable::write(&mut out, file, scenario.title.as_deref(), &report),
    })
    .context("replab")?;
    Ok(report.passed())
}
