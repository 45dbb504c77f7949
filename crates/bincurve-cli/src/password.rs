//! Passwords: from a file, the environment or a prompt, never from the command line.

use std::cell::OnceCell;
use std::env;
use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, IsTerminal};

use bincurve::Zeroizing;
use clap::Args;

use crate::failure::{About, Failure, Result};
use crate::input::Input;

pub const HOW_TO_GIVE: &str =
    "give the password with --password-file FILE or --password-env NAME, or run at a terminal";

pub type Password = Zeroizing<Vec<u8>>;

/// The options `--password-file` and `--password-env`.
#[derive(Args)]
pub struct PasswordSource {
    /// Take the key's password from the first line of FILE [default: ask]
    #[arg(long, value_name = "FILE", conflicts_with = "password_env")]
    password_file: Option<Input>,
    /// Take the key's password from the environment variable NAME
    #[arg(long, value_name = "NAME")]
    password_env: Option<OsString>,
    /// The file may be a pipe, which can be read only once.
    #[arg(skip)]
    cache: OnceCell<Password>,
}

impl PasswordSource {
    pub fn new(password_file: Option<Input>, password_env: Option<OsString>) -> Self {
        Self {
            password_file,
            password_env,
            cache: OnceCell::new(),
        }
    }

    pub fn is_given(&self) -> bool {
        self.password_file.is_some() || self.password_env.is_some()
    }

    /// The password that opens `file`, unless there is no way to get one.
    pub fn to_open(&self, file: impl Display) -> Result<Option<Password>> {
        match self.given()? {
            None => prompt(&format!("Password for {file}: ")),
            given => Ok(given),
        }
    }

    /// The password to encrypt a key with.
    pub fn to_encrypt(&self) -> Result<Password> {
        let ask = |question| {
            let missing = || Failure::unusable("--encrypt needs a password").hint(HOW_TO_GIVE);
            prompt(question)?.ok_or_else(missing)
        };
        let password = self.given()?.map_or_else(|| ask("New password: "), Ok)?;
        if password.is_empty() {
            let failure = Failure::unusable("the password is empty, and would protect nothing");
            return Err(failure.hint("give another, or leave out --encrypt"));
        }
        if !self.is_given() && ask("The same again: ")? != password {
            return Err(Failure::unusable(
                "the passwords differ; nothing is written",
            ));
        }
        Ok(password)
    }

    fn given(&self) -> Result<Option<Password>> {
        let password = match (self.cache.get(), &self.password_file, &self.password_env) {
            (Some(known), ..) => known.clone(),
            (_, Some(file), _) => first_line(&file.read()?).about(file)?,
            (_, _, Some(name)) => variable(name)?,
            _ => return Ok(None),
        };
        Ok(Some(self.cache.get_or_init(|| password).clone()))
    }
}

fn first_line(data: &[u8]) -> Result<Password> {
    // Taken as bytes, it would lock a key with a password that nobody can type.
    if data.starts_with(b"\xff\xfe") || data.starts_with(b"\xfe\xff") {
        return Err(Failure::unusable("the password is in UTF-16").hint("save the file as UTF-8"));
    }
    let text = data.strip_prefix("\u{feff}".as_bytes()).unwrap_or(data);
    let line = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
    Ok(line.strip_suffix(b"\r").unwrap_or(line).to_vec().into())
}

fn variable(name: &OsString) -> Result<Password> {
    let value = env::var_os(name).ok_or_else(|| {
        // The name is not repeated: after `--password-env $NAME` it is the password itself.
        Failure::unusable("the environment variable that should hold the password is not set")
            .hint("export it, and give its name without a $")
    })?;
    Ok(value.into_encoded_bytes().into())
}

/// Asks at the terminal, if someone seems to be at one.
fn prompt(question: &str) -> Result<Option<Password>> {
    if !io::stdin().is_terminal() && !io::stderr().is_terminal() {
        return Ok(None);
    }
    let answer = rpassword::prompt_password(question).about("cannot ask for the password");
    let answer = answer.map_err(|failure| failure.hint(HOW_TO_GIVE))?;
    Ok(Some(answer.into_bytes().into()))
}
