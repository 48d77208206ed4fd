//! The `replab` command.

mod commands;
mod http;
mod site;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use commands::{export, serve};

#[derive(Parser)]
#[command(version, about, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the page and its rooms (the default)
    Serve(serve::Options),
    /// Write the page as a static site
    Export(export::Options),
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match arguments.command.unwrap_or(Command::Serve(arguments.serve)) {
        Command::Serve(options) => serve::run(options),
        Command::Export(options) => export::run(options),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("replab: {error:#}");
            ExitCode::FAILURE
        }
    }
}
