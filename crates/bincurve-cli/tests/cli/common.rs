//! A directory of one test's own, and ways to run commands in it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{fs, thread};

use bincurve_testkit::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_bincurve");

/// Each `line` is a command's arguments, split at white space.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With `key` and `pub` on `curve`, `msg`, and its signature `sig`.
    pub fn with_keys(curve: &str) -> Self {
        let dir = Self::new();
        dir.write("msg", "a message\nof two lines\n");
        dir.ok(&format!("keygen --curve {curve} -o key"));
        dir.ok("pubkey key -o pub");
        dir.ok("sign --key key -o sig msg");
        dir
    }

    /// With the files of [`with_keys`](Self::with_keys), if `openssl` is installed.
    pub fn with_openssl(curve: &str) -> Option<Self> {
        bincurve_testkit::program("openssl").map(|_| Self::with_keys(curve))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, data: impl AsRef<[u8]>) {
        fs::write(self.path(name), data).unwrap();
    }

    /// A command that starts in the directory, with no terminal.
    pub fn command(&self, program: impl AsRef<Path>, line: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(line.split_whitespace()).current_dir(&self.0);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// Runs bincurve with `input` as its standard input.
    pub fn feed(&self, line: &str, input: &[u8]) -> Run {
        Run::of(&mut self.command(PROGRAM, line), input)
    }

    pub fn run(&self, line: &str) -> Run {
        self.feed(line, b"")
    }

    /// The output of a call that must succeed.
    pub fn ok(&self, line: &str) -> Vec<u8> {
        self.run(line).ok()
    }

    /// As [`ok`](Self::ok), as text without the last newline.
    pub fn text(&self, line: &str) -> String {
        String::from_utf8(self.ok(line)).unwrap().trim_end().into()
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_slice(&self.ok(line)).unwrap()
    }

    /// The call must exit with status 2, name `cause` and print no result.
    pub fn refused(&self, line: &str, cause: &str) {
        assert_eq!(self.run(line).fails(2, cause), b"", "{line}");
    }

    /// The call must exit with status 1, name `cause` and print no result.
    pub fn invalid(&self, line: &str, cause: &str) {
        assert_eq!(self.run(line).fails(1, cause), b"", "{line}");
    }

    /// The output of a call of `openssl` that must succeed.
    pub fn openssl(&self, line: &str) -> Vec<u8> {
        Run::of(&mut self.command("openssl", line), b"").ok()
    }

    /// Runs a script for `sh`, in which `$B` is the program.
    pub fn shell(&self, script: &str) -> Run {
        Run::of(self.command("sh", "-c").arg(script).env("B", PROGRAM), b"")
    }
}

/// A command that has ended.
pub struct Run {
    call: String,
    pub output: Output,
}

impl Run {
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        let call = format!("{command:?}");
        Self { call, output }
    }

    pub fn stderr(&self) -> String {
        String::from_utf8_lossy(&self.output.stderr).into()
    }

    /// Checks the status and that standard error has `words`, and returns standard output.
    pub fn fails(self, status: i32, words: &str) -> Vec<u8> {
        let (found, stderr) = (self.output.status, self.stderr());
        assert!(
            found.code() == Some(status) && stderr.contains(words),
            "{}: expected status {status} and {words:?}, got {found}:\n{stderr}",
            self.call
        );
        self.output.stdout
    }

    pub fn ok(self) -> Vec<u8> {
        self.warns("")
    }

    pub fn warns(self, words: &str) -> Vec<u8> {
        self.fails(0, words)
    }
}
