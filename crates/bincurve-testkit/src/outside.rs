//! Test files and programs from outside the project.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs, thread};

/// Says that a test is skipped and why, or fails it if `CI` is set.
pub fn skip<T>(reason: &str) -> Option<T> {
    assert!(env::var_os("CI").is_none(), "CI is set, but {reason}");
    // The test harness captures `eprintln!`, but not a direct write.
    let _ = writeln!(std::io::stderr(), "skipped: {reason}");
    None
}

/// The directory of conformance vectors, from `BINCURVE_VECTORS`.
pub fn vectors() -> Option<PathBuf> {
    match env::var_os("BINCURVE_VECTORS") {
        Some(directory) if !directory.is_empty() => Some(directory.into()),
        _ => skip("BINCURVE_VECTORS is not set"),
    }
}

/// Reads a file, given by its path from the directory of vectors.
pub fn read_bytes(name: &str) -> Option<Vec<u8>> {
    let path = vectors()?.join(name);
    Some(fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display())))
}

/// As [`read_bytes`], for text.
pub fn read(name: &str) -> Option<String> {
    Some(String::from_utf8(read_bytes(name)?).expect("the file is UTF-8"))
}

/// As [`read_bytes`], for JSON.
pub fn json(name: &str) -> Option<serde_json::Value> {
    Some(serde_json::from_str(&read(name)?).expect("the file is JSON"))
}

/// An outside program that is installed.
#[derive(Debug)]
pub struct Program(PathBuf);

/// Finds a program on the `PATH`.
pub fn program(name: &str) -> Option<Program> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .map(|directory| directory.join(name))
        .find(|path| path.is_file())
        .map(Program)
        .or_else(|| skip(&format!("the program `{name}` is not installed")))
}

impl Program {
    /// A command that starts the program.
    pub fn command(&self) -> Command {
        Command::new(&self.0)
    }

    /// Runs the program. Returns its standard output, or its standard error if it fails.
    pub fn try_run(&self, args: &[&str], input: &[u8]) -> Result<Vec<u8>, String> {
        let mut child = self
            .command()
            .args(args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .expect("the program starts");
        let mut stdin = child.stdin.take().expect("standard input is piped");
        let output = thread::scope(|scope| {
            // A program may exit without reading its input, so a failed write is no fault.
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().expect("the program ends")
        });
        if output.status.success() {
            Ok(output.stdout)
        } else {
            Err(String::from_utf8_lossy(&output.stderr).into_owned())
        }
    }

    /// Runs the program, which must succeed, and returns its standard output.
    pub fn run(&self, args: &[&str], input: &[u8]) -> Vec<u8> {
        self.try_run(args, input)
            .unwrap_or_else(|error| panic!("{} {args:?}: {error}", self.0.display()))
    }
}

/// Runs `body` once for each value of `BINCURVE_BACKEND` in `backends`.
///
/// A process reads that variable once, so the calling test is started again for each. `body` must
/// be a closure written in the `#[test]` function, whose name is taken from it. If the variable
/// is set already, as under an emulator, `body` just runs.
pub fn on_each_backend<'a>(backends: impl IntoIterator<Item = &'a str>, body: impl FnOnce()) {
    if env::var_os("BINCURVE_BACKEND").is_some() {
        return body();
    }
    let test = std::any::type_name_of_val(&body)
        .strip_suffix("::{{closure}}")
        .and_then(|path| path.split_once("::"))
        .expect("the body is a closure")
        .1;
    for backend in backends {
        let output = Command::new(env::current_exe().expect("the test program has a path"))
            .args(["--exact", test])
            .env("BINCURVE_BACKEND", backend)
            .stderr(Stdio::inherit())
            .output()
            .expect("the test program starts");
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(
            output.status.success() && report.contains(" 1 passed"),
            "{test} failed on {backend}:\n{report}"
        );
    }
}
