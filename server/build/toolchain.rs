//! Finds a Rust that can compile for the browser.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

pub const TARGET: &str = "wasm32-unknown-unknown";

/// What the outer cargo set for the server's sake, and would spoil the client's build.
const OUTER_SETTINGS: [&str; 4] =
    ["RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER", "CLIPPY_ARGS"];
/// What would lead another toolchain's cargo back to this one.
const OUTER_TOOLCHAIN: [&str; 5] =
    ["RUSTUP_TOOLCHAIN", "CARGO", "RUSTC", "RUSTDOC", "LD_LIBRARY_PATH"];

pub enum Toolchain {
    /// The one that is building the server.
    Current,
    /// The one that `scripts/setup.sh` put in the user's cache.
    Cached { bin: PathBuf },
}

impl Toolchain {
    pub fn find() -> Result<Option<Self>> {
        if has_target(Path::new(&env::var("RUSTC")?)) {
            return Ok(Some(Self::Current));
        }
        let bin = cache_folder().map(|cache| cache.join("replab/toolchain/bin"));
        Ok(bin.filter(|bin| has_target(&bin.join("rustc"))).map(|bin| Self::Cached { bin }))
    }

    pub fn cargo(&self) -> Result<Command> {
        let mut cargo = match self {
            Self::Current => Command::new(env::var("CARGO")?),
            Self::Cached { bin } => {
                let path = env::var_os("PATH").unwrap_or_default();
                let path = [bin.clone()].into_iter().chain(env::split_paths(&path));
                let mut cargo = Command::new(bin.join("cargo"));
                cargo.env("PATH", env::join_paths(path)?);
                remove_variables(&mut cargo, &OUTER_TOOLCHAIN);
                cargo
            }
        };
        remove_variables(&mut cargo, &OUTER_SETTINGS);
        Ok(cargo)
    }
}

fn remove_variables(command: &mut Command, names: &[&str]) {
    for name in names {
        command.env_remove(name);
    }
}

fn cache_folder() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")))
}

/// rustc names a folder for any target, but it exists only for an installed one.
fn has_target(rustc: &Path) -> bool {
    Command::new(rustc)
        .args(["--print", "target-libdir", "--target", TARGET])
        .output()
        .is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).exists())
}
