//! Saving documents under names that strangers chose.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use bincurve::document::Extracted;
use bincurve::escape;

use crate::atomic::{NewFile, Source};
use crate::failure::{About, Result};

pub struct Folder<'a> {
    path: &'a Path,
    /// The last number that was put after each name which was taken.
    repeats: BTreeMap<String, usize>,
}

struct Document<'a>(&'a Extracted);

impl Source for Document<'_> {
    fn write_to(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.0.write_to(out).map_err(io::Error::other)
    }
}

/// The last part of a name, as that of a plain file on any system, and its ending.
fn plain(name: &str) -> (String, String) {
    let last = name
        .rsplit(['/', '\\'])
        .find(|part| !part.is_empty())
        .unwrap_or_default();
    let is_safe =
        |c: char| !"<>:\"|?*".contains(c) && escape(c.encode_utf8(&mut [0; 4])).chars().eq([c]);
    let name: String = last
        .chars()
        .map(|c| if is_safe(c) { c } else { '_' })
        .collect();
    let name = name.trim_matches(['.', ' ']);
    let (stem, ending) = name
        .rsplit_once('.')
        .filter(|parts| parts.1.len() < 16)
        .unwrap_or((name, ""));
    let stem = &stem[..stem.floor_char_boundary(200)];
    let device = stem
        .split('.')
        .next()
        .unwrap_or_default()
        .trim_end_matches(char::is_numeric);
    let is_device = ["con", "prn", "aux", "nul", "com", "lpt"].contains(&&*device.to_lowercase());
    let stem = match stem {
        "" => "document".into(),
        _ if is_device => format!("_{stem}"),
        _ => stem.into(),
    };
    (
        stem,
        if ending.is_empty() {
            String::new()
        } else {
            format!(".{ending}")
        },
    )
}

impl<'a> Folder<'a> {
    pub fn new(path: &'a Path) -> Result<Self> {
        fs::create_dir_all(path).about(format_args!("cannot make {}", path.display()))?;
        Ok(Self {
            path,
            repeats: BTreeMap::new(),
        })
    }

    /// Saves a document of `file`. A name that is taken gets a number.
    pub fn save(&mut self, document: &Extracted, file: Option<&str>) -> Result {
        let (stem, ending) = plain(document.name().or(file).unwrap_or_default());
        let name = format!("{stem}{ending}");
        let mut target = self.path.join(&name);
        while target.symlink_metadata().is_ok() {
            let number = self.repeats.entry(name.clone()).or_insert(1);
            *number += 1;
            target = self.path.join(format!("{stem} ({number}){ending}"));
        }
        let file = NewFile {
            private: false,
            durable: false,
            permissions: None,
        };
        (file.put(&target, false, &mut Document(document)))
            .about(format_args!("cannot write {}", target.display()))
    }
}
