//! Putting a file in place whole or not at all.

use std::fs::{File, OpenOptions, Permissions};
use std::io::{self, Write};
use std::path::Path;

use tempfile::{Builder, TempPath};

/// A regular file that is about to be written.
pub struct NewFile<'a> {
    pub bytes: &'a [u8],
    /// Whether it is for its owner alone, from the moment that it exists.
    pub private: bool,
    /// Whether to wait until it is on the disk, which can take longer than the rest of a command.
    pub durable: bool,
    /// Those to give it, in place of what the umask allows.
    pub permissions: Option<Permissions>,
}

impl NewFile<'_> {
    /// Fills a file beside `target`, and gives it that name only once it is whole.
    pub fn put(&self, target: &Path, may_replace: bool) -> io::Result<()> {
        let directory = directory_of(target);
        if let Some(temporary) = self.stage(target)? {
            match may_replace {
                true => temporary.persist(target),
                false => temporary.persist_noclobber(target),
            }?;
        }
        if self.private {
            // A key cannot be made again, so its name should survive a power cut too. Not every
            // system can sync a directory, and the key is in place either way.
            let _ = File::open(directory).and_then(|directory| directory.sync_all());
        }
        Ok(())
    }

    /// Writes the file, and returns its temporary name, unless it could become `target` at once.
    fn stage(&self, target: &Path) -> io::Result<Option<TempPath>> {
        let directory = directory_of(target);
        let mut names = Builder::new();
        names.prefix(".bincurve-");
        // A file that has no name while it is written and synced leaves no stray copy of a key
        // after a kill. It takes /proc, and a file system that has such files.
        #[cfg(target_os = "linux")]
        {
            use std::os::fd::AsRawFd;
            use std::os::unix::fs::OpenOptionsExt;

            use rustix::fs::{AtFlags, CWD, OFlags, linkat};

            let unnamed = OFlags::TMPFILE.bits().cast_signed();
            if let Ok(file) = self.options().custom_flags(unnamed).open(directory) {
                self.fill(&file)?;
                let source = format!("/proc/self/fd/{}", file.as_raw_fd());
                let link = |name: &Path| -> io::Result<()> {
                    Ok(linkat(CWD, &source, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
                };
                if link(target).is_ok() {
                    return Ok(None);
                }
                // A link replaces nothing. Only a rename does, and that needs a name to start from.
                if let Ok(linked) = names.make_in(directory, link) {
                    return Ok(Some(linked.into_temp_path()));
                }
            }
        }
        let named = names.make_in(directory, |name| self.options().create_new(true).open(name))?;
        self.fill(named.as_file())?;
        Ok(Some(named.into_temp_path()))
    }

    fn options(&self) -> OpenOptions {
        let mut options = OpenOptions::new();
        options.write(true);
        #[cfg(unix)]
        if self.private {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        options
    }

    fn fill(&self, mut file: &File) -> io::Result<()> {
        if let Some(permissions) = &self.permissions {
            file.set_permissions(permissions.clone())?;
        }
        file.write_all(self.bytes)?;
        if self.durable || may_fail_late(file) {
            file.sync_all()?;
        }
        Ok(())
    }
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
