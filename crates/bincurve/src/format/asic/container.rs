//! The ZIP archive of a container: its entries by name, streamed, and the changes that are made.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use std::io::{self, BufReader, ErrorKind, Read, Write};

use encoding_rs::{IBM866, WINDOWS_1251};
use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;
use zip::read::ZipReadOptions;
use zip::result::ZipError;

use crate::base::limits::{
    MAX_CONTAINER_ENTRIES, MAX_CONTAINER_PASSES, MAX_CONTAINER_RATIO, MAX_UNPACKED_LEN,
};
use crate::format::Failure;
use crate::format::source::ReadSeek;
use crate::format::xades::files::{File, Files, address, is_address, meanings};
use crate::format::xades::names::unsupported;
use crate::path::{Code, Finding};
use crate::{Bytes, Error, Hash, Result};

pub(super) const MIMETYPE: &str = "mimetype";
pub(super) const META: &str = "META-INF/";

pub(super) struct Entry {
    pub name: String,
    pub size: u64,
    /// What stands in place of the archive's own bytes, or after its last entry.
    pub changed: Option<Vec<u8>>,
    digests: Vec<(Hash, Bytes)>,
}

impl Entry {
    /// Its name within `META-INF/`, if it is there.
    pub fn meta_name(&self) -> Option<&str> {
        self.name.strip_prefix(META)
    }

    pub fn is_folder(&self) -> bool {
        self.name.ends_with('/') && self.size == 0
    }

    pub fn is_document(&self) -> bool {
        self.name != MIMETYPE && self.meta_name().is_none() && !self.is_folder()
    }
}

pub(crate) struct Container<'a> {
    pub(super) zip: ZipArchive<BufReader<&'a mut dyn ReadSeek>>,
    /// In the archive's order, and then those that were added.
    pub(super) entries: Vec<Entry>,
    /// Each reading of each name, by its [`key`].
    by_name: BTreeMap<String, usize>,
    only_document: Option<usize>,
    /// What makes different programs see different files in it.
    pub(super) ambiguities: Vec<Finding>,
    /// The bytes that may still be unpacked.
    allowance: u64,
    buffer: Vec<u8>,
}

impl<'a> Container<'a> {
    pub fn open(reader: &'a mut dyn ReadSeek) -> Result<Self, Failure> {
        let len = reader.seek(io::SeekFrom::End(0))?;
        let is_whole = has_one_directory(reader)?;
        let mut zip = ZipArchive::new(BufReader::new(reader)).map_err(failure)?;
        let mut ambiguities = Vec::new();
        if zip.has_duplicate_names() {
            ambiguities.push(ambiguous("two entries have the same name"));
        } else if !is_whole {
            ambiguities.push(ambiguous(
                "the archive's end does not match its list of entries",
            ));
        } else {
            match zip.validate_header_consistency() {
                Ok(()) => {}
                Err(ZipError::InvalidArchive(why)) => ambiguities.push(ambiguous(why)),
                Err(error) => return Err(failure(error)),
            }
        }
        let mut container = Self {
            zip,
            entries: Vec::new(),
            by_name: BTreeMap::new(),
            only_document: None,
            ambiguities,
            allowance: 0,
            buffer: alloc::vec![0; 1 << 16],
        };
        let unpacked = container.list()?;
        if let [only] = container.select(Entry::is_document)[..] {
            container.only_document = Some(only);
        }
        let limit = MAX_UNPACKED_LEN.max(len.saturating_mul(MAX_CONTAINER_RATIO));
        Error::check_limit("the container's unpacked size in bytes", limit, unpacked)?;
        container.allowance = (unpacked.saturating_mul(MAX_CONTAINER_PASSES)).max(1 << 30);
        Ok(container)
    }

    /// Lists the entries, and returns the sum of their sizes.
    fn list(&mut self) -> Result<u64, Failure> {
        let mut unpacked = 0u64;
        for index in 0..self.zip.len() {
            let entry = self.zip.by_index_data(index).map_err(failure)?;
            let (size, mut names) = (entry.size(), readings(entry.name_raw()));
            if entry.encrypted() {
                return Err(unsupported("a ZIP archive under a password").into());
            }
            let name = names[0].clone();
            if entry.is_symlink() || !is_inside(&name) {
                let detail = format_args!("the entry {name} leads out of the container");
                self.ambiguities.push(ambiguous(detail));
            }
            names.dedup();
            for each in names {
                if self.by_name.insert(key(&each), index).is_some() {
                    let detail = format_args!("two entries have the name {name}");
                    self.ambiguities.push(ambiguous(detail));
                }
            }
            unpacked = unpacked.saturating_add(size);
            self.entries.push(Entry {
                name,
                size,
                changed: None,
                digests: Vec::new(),
            });
        }
        Ok(unpacked)
    }

    pub(super) fn index_of(&self, name: &str) -> Option<usize> {
        self.by_name.get(&key(name)).copied()
    }

    /// The places of the entries that pass a test, by name.
    pub(super) fn select(&self, test: impl Fn(&Entry) -> bool) -> Vec<usize> {
        let all = 0..self.entries.len();
        let mut chosen: Vec<_> = all.filter(|&index| test(&self.entries[index])).collect();
        chosen.sort_by_key(|&index| &self.entries[index].name);
        chosen
    }

    /// Adds an entry, or gives one other bytes.
    pub(super) fn put(&mut self, name: &str, bytes: Vec<u8>) -> usize {
        let index = *(self.by_name.entry(key(name))).or_insert(self.entries.len());
        let entry = Entry {
            name: name.into(),
            size: bytes.len() as u64,
            changed: Some(bytes),
            digests: Vec::new(),
        };
        match self.entries.get_mut(index) {
            Some(old) => *old = entry,
            None => self.entries.push(entry),
        }
        index
    }

    pub(super) fn replace(&mut self, index: usize, bytes: Vec<u8>) {
        self.put(&self.entries[index].name.clone(), bytes);
    }

    /// The first name in `META-INF/`, such as `signatures002.xml`, that no entry has.
    pub(super) fn free_name(&self, stem: &str, extension: &str) -> String {
        let mut names = (1..).map(|number| format!("{META}{stem}{number:03}.{extension}"));
        (names.find(|name| self.index_of(name).is_none())).unwrap_or_default()
    }
}

impl Files for Container<'_> {
    fn find(&mut self, uri: Option<&str>) -> Result<File, Failure> {
        let Some(uri) = uri else {
            let Some(index) = self.only_document else {
                return Err(ambiguous("a reference names none of several files").into());
            };
            let name = self.entries[index].name.clone();
            return Ok(File { index, name });
        };
        let relative = uri.strip_prefix('/').unwrap_or(uri);
        for name in meanings(relative).iter().flat_map(|raw| readings(raw)) {
            if let Some(index) = self.index_of(&name).filter(|_| is_inside(&name)) {
                // A signer's word settles which reading of an entry's name is the right one.
                let own = &mut self.entries[index].name;
                if key(own) != key(&name) {
                    *own = name;
                }
                let name = own.clone();
                return Ok(File { index, name });
            }
        }
        Err(match is_address(uri) {
            true => address(uri).into(),
            false => {
                let name = readings(&meanings(uri)[1]).swap_remove(0);
                Finding::new(Code::SignedPartAbsent).with(name).into()
            }
        })
    }

    fn copy(&mut self, index: usize, out: &mut dyn Write) -> Result<u64, Failure> {
        let Entry {
            name,
            size,
            changed,
            ..
        } = &self.entries[index];
        if let Some(bytes) = changed {
            return Ok(out.write_all(bytes).map(|()| *size)?);
        }
        let over = || Finding::new(Code::OverBudget).with("on unpacking the same files again");
        self.allowance = self.allowance.checked_sub(*size).ok_or_else(over)?;
        let damaged = |why: &dyn core::fmt::Display| {
            Finding::new(Code::Malformed).with(format_args!("the entry {name}: {why}"))
        };
        // The digest says whether the bytes are right, and says it of a changed file by name.
        let options = ZipReadOptions::new().ignore_crc32(true);
        let file = self
            .zip
            .by_index_with_options(index, options)
            .map_err(failure)?;
        let (mut file, mut left) = (file.take(size.saturating_add(1)), *size);
        loop {
            let piece = match file.read(&mut self.buffer) {
                Ok(0) if left == 0 => return Ok(*size),
                Ok(len) if len == 0 || len as u64 > left => {
                    return Err(damaged(&"its size is not the one that is stated").into());
                }
                Ok(len) => &self.buffer[..len],
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) if is_damage(&error) => return Err(damaged(&error).into()),
                Err(error) => return Err(error.into()),
            };
            left -= piece.len() as u64;
            out.write_all(piece)?;
        }
    }

    fn digest(&mut self, index: usize, hash: Hash) -> Result<(Bytes, u64), Failure> {
        let entry = &self.entries[index];
        if let Some((_, digest)) = entry.digests.iter().find(|known| known.0 == hash) {
            return Ok((digest.clone(), entry.size));
        }
        let mut hasher = hash.hasher();
        let size = self.copy(index, &mut hasher)?;
        let digest = hasher.finalize()?;
        self.entries[index].digests.push((hash, digest.clone()));
        Ok((digest, size))
    }

    fn load(&mut self, index: usize) -> Result<Vec<u8>, Failure> {
        crate::format::xades::text::check_len(self.entries[index].size)?;
        let mut bytes = Vec::new();
        self.copy(index, &mut bytes).map(|_| bytes)
    }
}

/// This opens the archive for itself, since `zip` does not lend its reader.
fn has_one_directory(reader: &mut dyn ReadSeek) -> Result<bool, Failure> {
    let stated = super::directory::stated_count(&mut *reader)?;
    check_count(stated.try_into().unwrap_or(usize::MAX))?;
    let zip = ZipArchive::new(BufReader::new(reader)).map_err(failure)?;
    let (place, count) = ((zip.offset(), zip.central_directory_start()), zip.len());
    check_count(count)?;
    let reader = zip.into_inner().into_inner();
    super::directory::is_whole(reader, place, count).map_err(|error| failure(error.into()))
}

pub(super) fn check_count(entries: usize) -> Result<()> {
    let what = "the number of a container's entries";
    Error::check_limit(what, MAX_CONTAINER_ENTRIES as u64, entries as u64)
}

/// What the bytes of a name may mean. ZIP does not say which code page a name that is not UTF-8 has,
/// and Windows in Ukraine writes one of these two. .NET once wrote backslashes for slashes.
fn readings(raw: &[u8]) -> Vec<String> {
    match core::str::from_utf8(raw) {
        Ok(name) => [name.replace('\\', "/")].into(),
        Err(_) => ([IBM866, WINDOWS_1251].iter())
            .map(|page| page.decode_without_bom_handling(raw).0.replace('\\', "/"))
            .collect(),
    }
}

/// What two names must differ in. macOS takes letters apart from their accents.
pub(super) fn key(name: &str) -> String {
    name.nfc().collect()
}

/// Whether a name means the same place below a folder to every program that unpacks it.
pub(super) fn is_inside(name: &str) -> bool {
    let mut parts = name.strip_suffix('/').unwrap_or(name).split('/');
    !name.contains('\0') && parts.all(|part| !matches!(part, "" | "." | ".."))
}

pub(super) fn ambiguous(detail: impl core::fmt::Display) -> Finding {
    Finding::new(Code::Ambiguous).with(detail)
}

fn is_damage(error: &io::Error) -> bool {
    let kinds = [
        ErrorKind::InvalidData,
        ErrorKind::InvalidInput,
        ErrorKind::UnexpectedEof,
    ];
    kinds.contains(&error.kind())
}

pub(super) fn failure(error: ZipError) -> Failure {
    match error {
        ZipError::Io(error) if !is_damage(&error) => error.into(),
        ZipError::InvalidArchive(_) | ZipError::Io(_) => {
            let detail = format_args!("the ZIP archive is damaged or cut short ({error})");
            Finding::new(Code::Malformed).with(detail).into()
        }
        error => unsupported(error).into(),
    }
}
