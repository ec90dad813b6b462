//! The settings of Cargo that xtask needs for itself. Cargo applies all others.

use std::env;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

/// Deeper than this, configuration files include each other, which Cargo reports.
const MAX_INCLUDE_DEPTH: usize = 16;

pub struct CargoConfig {
    pub target_directory: PathBuf,
    pub lock_file: PathBuf,
    pub rustc: PathBuf,
    /// Cargo does not apply this one to its JSON messages.
    pub warnings: WarningHandling,
}

/// The values of `build.warnings`.
#[derive(Clone, Copy, PartialEq)]
pub enum WarningHandling {
    Allow,
    Warn,
    Deny,
}

impl CargoConfig {
    /// The settings for the workspace at `root`. A file that cannot be read is left for Cargo to
    /// report.
    pub fn load(root: &Path) -> Self {
        // cargo-config2 finds the files, but knows neither `include` nor `resolver`.
        let mut files = Vec::new();
        for path in cargo_config2::Walk::new(root) {
            read_with_includes(path, 0, &mut files);
        }
        // A value, and the directory that it is relative to.
        let find = |variables: &[&str], table: &str, key: &str| {
            if let Some(value) = variables.iter().find_map(env::var_os) {
                return Some((PathBuf::from(value), root));
            }
            files.iter().find_map(|(path, file)| {
                Some((file.get(table)?.get(key)?.as_str()?.into(), path.parent()?.parent()?))
            })
        };
        let resolve = |setting: Option<(PathBuf, &Path)>, default: &str| {
            setting.map_or(root.join(default), |(path, base)| base.join(path))
        };
        let target_variables = ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"];
        let lock_variables = ["CARGO_RESOLVER_LOCKFILE_PATH"];
        Self {
            target_directory: resolve(find(&target_variables, "build", "target-dir"), "target"),
            lock_file: resolve(find(&lock_variables, "resolver", "lockfile-path"), "Cargo.lock"),
            rustc: match find(&["RUSTC", "CARGO_BUILD_RUSTC"], "build", "rustc") {
                Some((path, base)) if path.components().count() > 1 => base.join(path),
                Some((name_in_path, _)) => name_in_path,
                None => "rustc".into(),
            },
            warnings: match find(&["CARGO_BUILD_WARNINGS"], "build", "warnings") {
                Some((value, _)) if value == Path::new("allow") => WarningHandling::Allow,
                Some((value, _)) if value == Path::new("deny") => WarningHandling::Deny,
                _ => WarningHandling::Warn,
            },
        }
    }
}

/// Appends to `files` in order of precedence: a file, then its includes from last to first.
fn read_with_includes(path: PathBuf, depth: usize, files: &mut Vec<(PathBuf, Table)>) {
    let Ok(Ok(file)) = std::fs::read_to_string(&path).map(|text| text.parse::<Table>()) else {
        return;
    };
    let includes = file.get("include").and_then(Value::as_array).cloned().unwrap_or_default();
    files.push((path.clone(), file));
    for include in includes.iter().rev() {
        if let Some(relative_path) = include.get("path").unwrap_or(include).as_str()
            && depth < MAX_INCLUDE_DEPTH
        {
            read_with_includes(path.with_file_name(relative_path), depth + 1, files);
        }
    }
}
