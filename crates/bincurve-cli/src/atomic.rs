//! Putting a file in place whole or not at all.

use std::fs::{File, Permissions};
use std::io::{self, BufRead, Write};
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::{Builder, TempPath};

/// What is to be written: bytes, or a stream too long for memory.
pub trait Source {
    fn write_to(&mut self, out: &mut dyn Write) -> io::Result<()>;
}

impl<R: BufRead> Source for R {
    /// Unlike `io::copy`, this leaves no copy of a key on the stack.
    fn write_to(&mut self, out: &mut dyn Write) -> io::Result<()> {
        loop {
            let len = match self.fill_buf()? {
                [] => return Ok(()),
                piece => out.write_all(piece).map(|()| piece.len())?,
            };
            self.consume(len);
        }
    }
}

/// A regular file that is about to be written.
pub struct NewFile {
    /// Whether it is for its owner alone, from the moment that it exists.
    pub private: bool,
    /// Whether to wait until it is on the disk, which can take longer than the rest of a command.
    pub durable: bool,
    /// Those to give it, in place of what the umask allows.
    pub permissions: Option<Permissions>,
}

impl NewFile {
    /// Fills a file beside `target`, and gives it that name only once it is whole.
    pub fn put(
        &self,
        target: &Path,
        may_replace: bool,
        content: &mut dyn Source,
    ) -> io::Result<()> {
        let directory = directory_of(target);
        let temporary = self.filled(directory, content)?;
        match may_replace {
            true => temporary.persist(target),
            false => temporary.persist_noclobber(target),
        }?;
        if self.private {
            // A key cannot be made again, so its name should survive a power cut too. Not every
            // system can sync a directory, and the key is in place either way.
            let _ = File::open(directory).and_then(|directory| directory.sync_all());
        }
        Ok(())
    }

    /// A file with the whole content, under a temporary name.
    fn filled(&self, directory: &Path, content: &mut dyn Source) -> io::Result<TempPath> {
        let mut builder = Builder::new();
        builder.prefix(".bincurve-");
        #[cfg(unix)]
        let mode = if self.private { 0o600 } else { 0o666 };
        #[cfg(target_os = "linux")]
        if let Some((file, handle)) = nameless(directory, mode) {
            use rustix::fs::{AtFlags, CWD, linkat};

            self.fill(&file, content)?;
            let link = |name: &Path| Ok(linkat(CWD, &handle, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
            return Ok(builder.make_in(directory, link)?.into_temp_path());
        }
        #[cfg(unix)]
        builder.permissions(PermissionsExt::from_mode(mode));
        let temporary = builder.tempfile_in(directory)?;
        self.fill(temporary.as_file(), content)?;
        Ok(temporary.into_temp_path())
    }

    fn fill(&self, mut file: &File, content: &mut dyn Source) -> io::Result<()> {
        if let Some(permissions) = &self.permissions {
            file.set_permissions(permissions.clone())?;
        }
        content.write_to(&mut file)?;
        if self.durable || may_fail_late(file) {
            file.sync_all()?;
        }
        Ok(())
    }
}

/// A file that has no name yet, so that an interrupt leaves no part of a key or of a decrypted
/// document behind, and the path by which it can get one. Not every file system has them.
#[cfg(target_os = "linux")]
fn nameless(directory: &Path, mode: u32) -> Option<(File, String)> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{Mode, OFlags, open};

    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let file = File::from(open(directory, flags, Mode::from_raw_mode(mode)).ok()?);
    let handle = format!("/proc/self/fd/{}", file.as_raw_fd());
    Path::new(&handle).exists().then_some((file, handle))
}

/// Whether the file system may report a full disk only at a sync, as one on a network does.
#[cfg(target_os = "linux")]
fn may_fail_late(file: &File) -> bool {
    // ext4, XFS, Btrfs, tmpfs and overlayfs, by their numbers in statfs(2).
    const LOCAL: [u32; 5] = [0xef53, 0x5846_5342, 0x9123_683e, 0x0102_1994, 0x794c_7630];
    !rustix::fs::fstatfs(file).is_ok_and(|system| LOCAL.contains(&(system.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
fn may_fail_late(_: &File) -> bool {
    true
}

pub fn directory_of(path: &Path) -> &Path {
    let parent = path.parent().filter(|parent| *parent != Path::new(""));
    parent.unwrap_or(Path::new("."))
}
