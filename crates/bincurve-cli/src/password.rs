//! Passwords: from a file, the environment or a prompt, never from the command line.

use std::cell::OnceCell;
use std::env;
use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, IsTerminal};

use bincurve::{SaveOptions, Zeroizing};
use clap::Args;

use crate::failure::{About, Failure, Result};
use crate::input::Input;

pub const HOW_TO_GIVE: &str =
    "give the password with --password-file FILE or --password-env NAME, or run at a terminal";

pub type Password = Zeroizing<Vec<u8>>;

/// The options `--password-file` and `--password-env`.
#[derive(Args)]
pub struct PasswordSource {
    /// Take the password of the key or store from the first line of FILE [default: ask]
    #[arg(long, value_name = "FILE", conflicts_with = "password_env")]
    password_file: Option<Input>,
    /// Take the password of the key or store from the environment variable NAME
    #[arg(long, value_name = "NAME")]
    password_env: Option<OsString>,
    /// The file may be a pipe, which can be read only once.
    #[arg(skip)]
    cache: OnceCell<Password>,
}

impl PasswordSource {
    fn new(password_file: Option<Input>, password_env: Option<OsString>) -> Self {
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
    fn to_encrypt(&self, option: &str) -> Result<Password> {
        let ask = |question| {
            let missing =
                || Failure::unusable(format!("{option} needs a password")).hint(HOW_TO_GIVE);
            prompt(question)?.ok_or_else(missing)
        };
        let password = self.given()?.map_or_else(|| ask("New password: "), Ok)?;
        if password.is_empty() {
            let failure = Failure::unusable("the password is empty, and would protect nothing");
            return Err(failure.hint(format!("give another, or leave out {option}")));
        }
        check_typable(&password)?;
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

/// The options `--key-password-file` and `--key-password-env`.
#[derive(Args)]
pub struct KeyPassword {
    /// As --password-file, for a key whose password differs from its store's
    #[arg(long, value_name = "FILE", conflicts_with = "key_password_env")]
    key_password_file: Option<Input>,
    /// As --password-env, for a key whose password differs from its store's
    #[arg(long, value_name = "NAME")]
    key_password_env: Option<OsString>,
    #[arg(skip)]
    source: OnceCell<PasswordSource>,
}

impl KeyPassword {
    pub fn source(&self) -> &PasswordSource {
        let (file, env) = (&self.key_password_file, &self.key_password_env);
        (self.source).get_or_init(|| PasswordSource::new(file.clone(), env.clone()))
    }
}

/// The option `--encrypt` of a command that makes a private key, and reads none.
#[derive(Args)]
pub struct Encrypt {
    /// Encrypt the private key with a password
    #[arg(long)]
    encrypt: bool,
    #[command(flatten)]
    source: PasswordSource,
}

impl Encrypt {
    pub fn password(&self) -> Result<Option<Password>> {
        if !self.encrypt {
            refuse_unused(&self.source)?;
        }
        self.encrypt
            .then(|| self.source.to_encrypt("--encrypt"))
            .transpose()
    }
}

/// The option `--encrypt` of a command that reads one private key, and writes another.
#[derive(Args)]
pub struct Reencrypt {
    /// Encrypt the private key with a password
    #[arg(long)]
    pub encrypt: bool,
    /// Encrypt with the first line of FILE [default: as --password-file or --password-env, or ask]
    #[arg(long, value_name = "FILE")]
    new_password_file: Option<Input>,
    /// Encrypt with the value of the environment variable NAME
    #[arg(long, value_name = "NAME")]
    #[arg(conflicts_with = "new_password_file")]
    new_password_env: Option<OsString>,
}

impl Reencrypt {
    /// Refuses a new password that would not be used.
    pub fn check(&self) -> Result {
        if !self.encrypt && (self.new_password_file.is_some() || self.new_password_env.is_some()) {
            let failure = Failure::unusable("a new password is given, but not --encrypt");
            return Err(failure.hint("add --encrypt"));
        }
        Ok(())
    }

    /// `old` is what opens the command's inputs.
    pub fn password(&self, old: &PasswordSource) -> Result<Option<Password>> {
        self.check()?;
        self.encrypt
            .then(|| self.required(old, "--encrypt"))
            .transpose()
    }

    /// The password to write with, which `option` makes necessary.
    pub fn required(&self, old: &PasswordSource, option: &str) -> Result<Password> {
        let new = PasswordSource::new(
            self.new_password_file.clone(),
            self.new_password_env.clone(),
        );
        if new.is_given() { &new } else { old }.to_encrypt(option)
    }
}

/// Before a key is written in the clear: a password that opens nothing was meant to protect it.
pub fn refuse_unused(password: &PasswordSource) -> Result {
    if password.is_given() {
        let failure = Failure::unusable("a password is given, but the key would not use it");
        return Err(failure.hint("add --encrypt"));
    }
    Ok(())
}

/// `options`, which also encrypt if there is a password.
pub fn protect<'a>(options: SaveOptions<'a>, password: Option<&'a Password>) -> SaveOptions<'a> {
    match password {
        Some(password) => options.password(password),
        None => options,
    }
}

/// Refuses a new password that typing would not give. Old ones are tried as they are.
fn check_typable(password: &[u8]) -> Result {
    let (cause, hint) = match str::from_utf8(password) {
        Err(_) => ("is not in UTF-8", "save it as UTF-8"),
        Ok(text) if text.contains('\0') => ("has zero bytes, as in UTF-16", "save it as UTF-8"),
        Ok(text) if text.contains(['\r', '\n', '\u{feff}']) => (
            "has a line end or a byte-order mark in it",
            "take that out, or give its file to --password-file or --new-password-file",
        ),
        Ok(_) => return Ok(()),
    };
    let message = format!("the new password {cause}, so typing it would not open the key");
    Err(Failure::unusable(message).hint(hint))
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
