//! `replab export`

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};

use crate::{output, site};

#[derive(clap::Args)]
pub struct Options {
    /// The folder to write. It is created if need be, and files of the same names are replaced
    dir: PathBuf,
}

pub fn run(Options { dir }: Options) -> Result<()> {
    ensure!(!site::ASSETS.is_empty(), site::HOW_TO_GET_THE_CLIENT);
    for asset in site::ASSETS {
        let file = dir.join(asset.path);
        write(&file, asset.plain).with_context(|| format!("cannot write {}", file.display()))?;
    }
    output::print_line(format!("Wrote {} files to {}", site::ASSETS.len(), dir.display()))?;
    Ok(())
}

fn write(file: &Path, bytes: &[u8]) -> io::Result<()> {
    if let Some(folder) = file.parent() {
        fs::create_dir_all(folder)?;
    }
    fs::write(file, bytes)
}
