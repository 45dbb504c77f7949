//! Finding the files to validate, and the documents beside them.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use bincurve::document::{Source, Validate};
use walkdir::WalkDir;

use crate::failure::{Failure, Result};
use crate::input::Input;

/// Each path, or the files under it by their names. What cannot be read is listed, so that it gets
/// a report.
pub fn list(paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        for entry in WalkDir::new(path).sort_by(|a, b| a.file_name().cmp(b.file_name())) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                // A pipe or a device would never end.
                Ok(entry) if !entry.file_type().is_file() && !entry.file_type().is_symlink() => {}
                Ok(entry)
                    if entry.path_is_symlink()
                        && entry.path().exists()
                        && !entry.path().is_file() => {}
                Ok(entry) => files.push(entry.into_path()),
                Err(error) => files.push(error.path().unwrap_or(path).into()),
            }
        }
    }
    files
}

pub fn open(path: &Path) -> Result<Source<'static>> {
    if path == Path::new("-") {
        return Input::from(OsString::from("-")).document();
    }
    let file = File::open(path)?;
    let source = match file.metadata()?.file_type() {
        kind if kind.is_file() => Source::file(file),
        kind if kind.is_dir() => return Err(Failure::unusable("the folder cannot be listed")),
        _ => Source::stream(file),
    };
    Ok(source.named(&path.to_string_lossy()))
}

/// Standard input is in no folder.
pub fn beside(path: &Path, name: &str) -> Option<PathBuf> {
    Validate::path_beside(path, name).filter(|_| path != Path::new("-"))
}

/// Whether a file may be a signature of others beside it: it is named after one, or is XML.
pub fn may_be_detached(path: &Path) -> bool {
    let is_xml = || {
        let mut head = [0; 8];
        let read = File::open(path).and_then(|mut file| file.read_exact(&mut head));
        read.is_ok() && head.contains(&b'<')
    };
    path.is_file() && (path.extension().is_some() && path.with_extension("").is_file() || is_xml())
}
