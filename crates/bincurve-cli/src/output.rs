//! Writing results: to standard output, or to a file that changes whole or not at all.

use std::fmt::Display;
use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use bincurve::Curve;
use clap::Args;

use crate::atomic::{NewFile, Source, directory_of};
use crate::failure::{About, Failure, Result};
use crate::replace::reason_to_keep;

/// Writes to standard output. `print!` would panic on a closed pipe or a full disk.
pub fn print(bytes: impl AsRef<[u8]>) -> Result {
    let mut stdout = io::stdout().lock();
    (stdout.write_all(bytes.as_ref()))
        .and_then(|()| stdout.flush())
        .map_err(stdout_failure)
}

pub fn print_line(line: impl Display) -> Result {
    print(format!("{line}\n"))
}

/// Bytes that may be secret, as a line of hex.
pub fn hex_line(bytes: &[u8]) -> bincurve::Zeroizing<Vec<u8>> {
    let mut line = bincurve::hex::encode(bytes);
    line.push(b'\n');
    line
}

pub fn stdout_failure(error: io::Error) -> Failure {
    Failure::from(error).about("cannot write to standard output")
}

/// What is written, which decides who may read it and what it may replace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content<'a> {
    /// Only its owner may read it, and it replaces nothing without `--force`.
    PrivateKey,
    /// A public key or a certificate. It replaces nothing without `--force`.
    PublicKey,
    /// As `Other`, for a signature or a document. That may look like a raw key in binary, so only
    /// one on this curve is kept.
    Bytes(Option<&'a Curve>),
    /// It replaces any file but a key or one of the command's inputs.
    Other,
}

/// The options `-o` and `--force`.
#[derive(Args)]
pub struct Output {
    /// Write to FILE, whole or not at all [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace FILE if it exists
    #[arg(long)]
    force: bool,
}

impl Output {
    pub fn check(&self, content: Content) -> Result {
        check(self.path(), content, self.force)
    }

    pub fn write(&self, content: Content, bytes: &[u8]) -> Result {
        write(self.path(), content, self.force, bytes)
    }

    pub fn produce(&self, content: Content, job: impl FnOnce(&mut dyn Write) -> Result) -> Result {
        crate::produce::produce(self.path(), content, self.force, job)
    }

    /// Whether the result would replace one of the command's inputs.
    pub fn is_input(&self) -> bool {
        self.path().is_file() && crate::input::is_input(self.path())
    }

    /// The file that the result would replace, unless `--force` gives it up.
    pub fn replaced(&self) -> Option<&Path> {
        Some(self.path()).filter(|path| !self.force && !is_stdout(path) && path.is_file())
    }

    fn path(&self) -> &Path {
        self.output.as_deref().unwrap_or(Path::new("-"))
    }
}

/// Fails now if [`write()`] would refuse, before a prompt or long work.
pub fn check(path: &Path, content: Content, force: bool) -> Result {
    Destination::find(path, content, force).map(drop)
}

/// Writes `bytes` to `path`, where `-` is standard output.
pub fn write(path: &Path, content: Content, force: bool, bytes: &[u8]) -> Result {
    copy(path, content, force, &mut &*bytes, || is_text(bytes))
}

/// As [`write()`], from a stream. A terminal gets it only if it `is_text`.
pub fn copy(
    path: &Path,
    content: Content,
    force: bool,
    source: &mut dyn Source,
    is_text: impl Fn() -> bool,
) -> Result {
    let written = match Destination::find(path, content, force)? {
        Destination::Stdout if io::stdout().is_terminal() && !is_text() => {
            let failure = Failure::unusable("the output is binary, and would garble the terminal");
            return Err(failure.hint("write it to a file with -o FILE, or pipe it"));
        }
        Destination::Stdout => {
            let stdout = &mut io::stdout().lock();
            return (source.write_to(stdout).and_then(|()| stdout.flush())).map_err(stdout_failure);
        }
        Destination::Stream => (OpenOptions::new().append(true).open(path))
            .and_then(|mut file| source.write_to(&mut file)),
        Destination::File { target, old } => {
            let is_key = matches!(content, Content::PrivateKey | Content::PublicKey);
            let may_replace = force || old.is_some() || !is_key;
            let private = content == Content::PrivateKey;
            let permissions = old.filter(|_| !private).map(|old| old.permissions());
            let file = NewFile {
                private,
                durable: is_key,
                permissions,
            };
            file.put(&target, may_replace, source)
        }
    };
    written.about(format_args!("cannot write {}", path.display()))
}

/// Whether `path` leads to where standard output goes, under any name.
pub fn is_stdout(path: &Path) -> bool {
    #[cfg(unix)]
    {
        use std::os::fd::AsFd;
        use std::os::unix::fs::MetadataExt;

        // `same_file` would open the path, and so wait for ever on a named pipe.
        let stdout = io::stdout().as_fd().try_clone_to_owned();
        let stdout = stdout.and_then(|stdout| File::from(stdout).metadata());
        if let (Ok(a), Ok(b)) = (stdout, fs::metadata(path))
            && (a.dev(), a.ino()) == (b.dev(), b.ino())
        {
            return true;
        }
    }
    names_stdout(path)
}

/// Whether `path` is one of the names that are written through standard output itself.
pub fn names_stdout(path: &Path) -> bool {
    (["-", "/dev/stdout", "/dev/fd/1"].iter()).any(|name| path.as_os_str() == *name)
}

pub fn is_text(bytes: &[u8]) -> bool {
    // No early exit, as the bytes may be a private key.
    let printable = |&byte: &u8| (byte.wrapping_sub(b' ') < 95) | (byte == b'\n');
    bytes.iter().fold(true, |all, byte| all & printable(byte))
}

enum Destination {
    Stdout,
    /// A device, a pipe or an open descriptor. It is written in place, never replaced.
    Stream,
    /// A regular file, at the end of any symbolic links.
    File {
        target: PathBuf,
        old: Option<Metadata>,
    },
}

impl Destination {
    fn find(path: &Path, content: Content, force: bool) -> Result<Self> {
        let found = Self::locate(path).about(format_args!("cannot write {}", path.display()))?;
        if let Self::File { old: Some(old), .. } = &found
            && !force
            && let Some(reason) = reason_to_keep(path, old, content)
        {
            let failure = Failure::unusable(reason).about(path.display());
            return Err(failure.hint("choose another name, or add --force to replace it"));
        }
        Ok(found)
    }

    fn locate(path: &Path) -> io::Result<Self> {
        if names_stdout(path) {
            return Ok(Self::Stdout);
        }
        // A loop of links fails here, so the walk below ends.
        let old = match fs::metadata(path) {
            Ok(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Ok(old) if !old.is_file() => return Ok(Self::Stream),
            Ok(old) => Some(old),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let mut target = path.to_owned();
        loop {
            let directory = fs::canonicalize(directory_of(&target))?;
            if directory.starts_with("/proc") || directory == Path::new("/dev/fd") {
                return Ok(Self::Stream);
            }
            match fs::read_link(&target) {
                Ok(next) => target = directory.join(next),
                Err(_) => return Ok(Self::File { target, old }),
            }
        }
    }
}
