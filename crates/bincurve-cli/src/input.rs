//! Reading files and standard input.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use bincurve::Zeroizing;
use bincurve::document::{Source, format_of};
use bincurve::limits::MAX_FILE_LEN;
use bincurve::pki::Format;

use crate::failure::{About, Failure, Result};
use crate::progress::Progress;
use crate::redact;

/// Small enough to stay in the cache between the read and the hash.
const CHUNK_LEN: usize = 64 << 10;

static STDIN_TAKEN: AtomicBool = AtomicBool::new(false);
static NAMED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub enum Held {
    Whole(Zeroizing<Vec<u8>>),
    Message(Box<dyn Read>),
    /// A container or a PDF.
    Document(Source<'static>),
}

/// A file named on the command line. `-` is standard input.
#[derive(Clone, Debug)]
pub struct Input(PathBuf);

impl From<OsString> for Input {
    fn from(path: OsString) -> Self {
        let input = Self(path.into());
        let name = if input.is_stdin() {
            Path::new("/dev/stdin")
        } else {
            &input.0
        };
        (NAMED.lock().unwrap_or_else(PoisonError::into_inner)).push(name.into());
        input
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_stdin() {
            true => f.write_str("standard input"),
            false => f.write_str(&bincurve::escape(&self.0.to_string_lossy())),
        }
    }
}

impl Input {
    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn is_stdin(&self) -> bool {
        ["-", "/dev/stdin", "/dev/fd/0"]
            .iter()
            .any(|name| self.0.as_os_str() == *name)
    }

    /// If it is a folder, the files in it that are not hidden, by name.
    pub fn members(&self) -> Result<Option<Vec<Self>>> {
        if self.is_stdin() || !self.0.is_dir() {
            return Ok(None);
        }
        let entries = self
            .0
            .read_dir()
            .and_then(Iterator::collect::<io::Result<Vec<_>>>)
            .about(self)?;
        let shown = entries
            .iter()
            .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let mut paths: Vec<_> = shown
            .map(|entry| entry.path())
            .filter(|path| path.is_file())
            .collect();
        paths.sort();
        Ok(Some(
            paths
                .into_iter()
                .map(|path| path.into_os_string().into())
                .collect(),
        ))
    }

    /// The contents, and their length if it is known.
    fn open(&self) -> Result<(Box<dyn Read>, Option<u64>)> {
        if !self.is_stdin() {
            let file = File::open(&self.0).map_err(|error| self.cannot_open(error))?;
            let metadata = file.metadata().about(self)?;
            return Ok((Box::new(file), metadata.is_file().then_some(metadata.len())));
        }
        // A second reader would find it empty, and sign or verify the empty message.
        if STDIN_TAKEN.swap(true, Ordering::Relaxed) {
            let failure = Failure::unusable("standard input can serve only one of the inputs");
            return Err(failure.hint("name a file for the others; no FILE means standard input"));
        }
        if io::stdin().is_terminal() {
            crate::failure::warn("reading from the terminal; end the input with Ctrl-D");
        }
        Ok((Box::new(io::stdin().lock()), None))
    }

    fn cannot_open(&self, error: io::Error) -> Failure {
        let failure = Failure::from(error);
        match redact::may_be_key(self.0.as_os_str()) && !self.0.exists() {
            true => failure.about(redact::PLACEHOLDER).hint(redact::USE_A_FILE),
            false => failure.about(self),
        }
    }

    /// Reads a key, a certificate, a signature or another small file.
    pub fn read(&self) -> Result<Zeroizing<Vec<u8>>> {
        self.read_up_to(MAX_FILE_LEN)
    }

    /// Reads a file of at most `limit` bytes.
    pub fn read_up_to(&self, limit: usize) -> Result<Zeroizing<Vec<u8>>> {
        let (reader, len) = self.open()?;
        self.within(limit, read_limited(reader, len, limit))
    }

    fn within(
        &self,
        limit: usize,
        read: io::Result<Zeroizing<Vec<u8>>>,
    ) -> Result<Zeroizing<Vec<u8>>> {
        let data = read.about(self)?;
        if data.len() > limit {
            let message = format!("the file's size in bytes is over the limit of {limit}");
            return Err(Failure::unusable(message).about(self));
        }
        Ok(data)
    }

    /// Reads a file of at most `limit` bytes. A long CMS message, container or PDF is left to be streamed.
    pub fn read_or_stream(&self, limit: usize) -> Result<Held> {
        let (mut reader, len) = self.open()?;
        let head = read_limited(&mut reader, len, MAX_FILE_LEN).about(self)?;
        if head.len() <= MAX_FILE_LEN {
            return Ok(Held::Whole(head));
        }
        let is_message = bincurve::is_streamed_message(&head);
        let format = format_of(&mut Source::bytes(&head))?;
        let all = Box::new(io::Cursor::new(head).chain(reader));
        if matches!(format, Format::AsicE | Format::Pades) {
            return Ok(Held::Document(match len {
                Some(_) => self.document()?,
                None => Source::stream(all),
            }));
        }
        match is_message {
            true => Ok(Held::Message(Box::new(Counted(all, Progress::bytes(len))))),
            false => self
                .within(limit, read_limited(all, len, limit))
                .map(Held::Whole),
        }
    }

    /// The file as a job's document.
    pub fn source(&self) -> Result<Source<'static>> {
        let (reader, len) = self.open()?;
        Ok(Source::sized(Counted(reader, Progress::bytes(len)), len))
    }

    /// Its path as text, unless it is standard input.
    pub fn name(&self) -> Option<String> {
        (!self.is_stdin()).then(|| self.0.to_string_lossy().into())
    }

    /// As [`source`](Self::source), under its name, and so that a job can go back in a file.
    pub fn document(&self) -> Result<Source<'static>> {
        let source = match !self.is_stdin() && self.0.is_file() {
            true => {
                let file = File::open(&self.0).map_err(|error| self.cannot_open(error))?;
                let progress = Progress::bytes(Some(file.metadata().about(self)?.len()));
                Source::file(Blamed(file, self.clone(), progress))
            }
            false => Source::stream(Blamed(self.open()?.0, self.clone(), Progress::bytes(None))),
        };
        Ok(self
            .name()
            .iter()
            .fold(source, |source, name| source.named(name)))
    }

    /// Hands a file of any length to `take`, piece by piece.
    pub fn stream(&self, mut take: impl FnMut(&[u8])) -> Result {
        let (mut reader, len) = self.open()?;
        let mut progress = Progress::bytes(len);
        let mut chunk = vec![0; room_for(len, CHUNK_LEN)];
        loop {
            match read_some(&mut reader, &mut chunk).about(self)? {
                0 => return Ok(()),
                len => {
                    take(&chunk[..len]);
                    progress.advance(len as u64);
                }
            }
        }
    }
}

/// Names the input in its errors, since a job may have several, and shows the progress.
struct Blamed<R>(R, Input, Progress);

impl<R: Read> Read for Blamed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self
            .0
            .read(buffer)
            .inspect(|&len| self.2.advance(len as u64));
        read.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", self.1)))
    }
}

impl<R: io::Seek> io::Seek for Blamed<R> {
    fn seek(&mut self, place: io::SeekFrom) -> io::Result<u64> {
        self.0.seek(place)
    }
}

/// Whether the command names the file at `path` as an input, under any name.
pub fn is_input(path: &Path) -> bool {
    let opened = NAMED.lock().unwrap_or_else(PoisonError::into_inner);
    // Comparing opens the files, which would wait for ever on a named pipe.
    let mut files = opened.iter().filter(|input| input.is_file());
    files.any(|input| same_file::is_same_file(input, path).unwrap_or(false))
}

/// Reads to the end, or until there is more than [`MAX_FILE_LEN`].
pub fn read_small(reader: impl Read, expected: Option<u64>) -> io::Result<Zeroizing<Vec<u8>>> {
    read_limited(reader, expected, MAX_FILE_LEN)
}

/// `read_to_end` would leave copies of a private key in the buffers that it outgrows.
fn read_limited(
    mut reader: impl Read,
    expected: Option<u64>,
    limit: usize,
) -> io::Result<Zeroizing<Vec<u8>>> {
    // Standard input keeps no copy of a read that is larger than its own buffer.
    let room = room_for(expected, 16 << 10);
    let mut data = Zeroizing::new(Vec::new());
    let mut len = 0;
    while len <= limit {
        if data.len() - len < room {
            let mut larger = Zeroizing::new(vec![0; 2 * (len + room)]);
            larger[..len].copy_from_slice(&data[..len]);
            data = larger;
        }
        match read_some(&mut reader, &mut data[len..])? {
            0 => break,
            more => len += more,
        }
    }
    data.truncate(len);
    Ok(data)
}

/// The size of a read. A small file gets a small buffer, as fresh pages slow a short run.
fn room_for(expected: Option<u64>, most: usize) -> usize {
    expected.map_or(most, |len| len.clamp(1 << 10, most as u64) as usize)
}

/// A reader that shows its progress.
struct Counted(Box<dyn Read>, Progress);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (self.0.read(buffer)).inspect(|&len| self.1.advance(len as u64))
    }
}

fn read_some(reader: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    loop {
        match reader.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}
