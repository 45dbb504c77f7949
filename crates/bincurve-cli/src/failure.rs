//! Errors, warnings and the exit status.

use std::fmt::Display;
use std::io::{self, Write};

use bincurve::{Error, FileKind};

/// The status for a signature, a tag or a key that was checked and is wrong.
const INVALID: u8 = 1;
/// The status for an input or a call that cannot be used.
pub const UNUSABLE: u8 = 2;

/// The way out when curves differ.
pub const ONE_CURVE: &str = "the keys, and --curve if it is given, must all be on one curve";

pub type Result<T = (), E = Failure> = std::result::Result<T, E>;

/// Why a command stopped: the file, the cause and the way out.
#[derive(Debug)]
pub struct Failure {
    status: u8,
    message: String,
    hint: Option<String>,
    /// Whether it needs no message, as when the reader of the output has gone.
    is_quiet: bool,
}

impl Failure {
    /// The input or the call cannot be used.
    pub fn unusable(message: impl Display) -> Self {
        Self {
            status: UNUSABLE,
            message: message.to_string(),
            hint: None,
            is_quiet: false,
        }
    }

    /// The input was checked, and is wrong.
    pub fn invalid(message: impl Display) -> Self {
        Self {
            status: INVALID,
            ..Self::unusable(message)
        }
    }

    /// The end of a command that has reported its failures already.
    pub fn status(status: u8) -> Result {
        let failure = || Self {
            status,
            is_quiet: true,
            ..Self::unusable("")
        };
        if status == 0 { Ok(()) } else { Err(failure()) }
    }

    /// Names the file or the option at fault.
    pub fn about(mut self, subject: impl Display) -> Self {
        self.message = format!("{subject}: {}", self.message);
        self
    }

    /// Gives the way out, in place of any earlier one.
    pub fn hint(mut self, hint: impl Display) -> Self {
        self.hint = Some(hint.to_string());
        self
    }

    pub fn message(&self) -> &str {
        &self.message
    }

    /// Prints the failure, and returns the exit status.
    pub fn report(self) -> u8 {
        if self.is_quiet {
            return self.status;
        }
        say("error", self.message);
        if let Some(hint) = self.hint {
            say("hint", hint);
        }
        self.status
    }
}

/// The library's messages name no options, so the hints here do.
impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let failure = Self::unusable(&error);
        match error {
            Error::InvalidSignature | Error::Altered => Self::invalid(error),
            Error::CurveRequired => failure.hint("a raw key needs --curve, such as --curve K-283"),
            Error::CustomCurve => {
                failure.hint("if you trust where the file came from, add --allow-custom-curve")
            }
            Error::CurveMismatch { .. } => failure.hint(ONE_CURVE),
            Error::WrongKind { .. } => match error.found() {
                Some(FileKind::Message) => failure.hint(
                    "`bincurve verify-cms FILE` checks a signed message, and \
                     `bincurve convert FILE --to certs` takes out its certificates",
                ),
                Some(FileKind::Request) => failure.hint(
                    "`bincurve inspect FILE` shows its public key, and \
                     `bincurve make-cert --request FILE` issues its certificate",
                ),
                Some(FileKind::Envelope) => failure.hint("`bincurve decrypt --key KEY FILE` opens it"),
                Some(FileKind::SignedMessage) => failure.hint(
                    "`bincurve verify-cms FILE --trust ROOT -o OUT` checks it, and saves its content",
                ),
                _ => failure,
            },
            Error::KeyPasswordRequired => failure.hint(
                "give it with --key-password-file FILE or --key-password-env NAME, or run at a terminal",
            ),
            Error::OwnCertificateRequired => failure.hint(
                "give it with --cert FILE. `bincurve inspect` shows the key's identifier, which is \
                 the certificate's subject key identifier",
            ),
            Error::PasswordRequired => failure.hint(crate::password::HOW_TO_GIVE),
            _ => failure,
        }
    }
}

impl From<bincurve::document::Failure> for Failure {
    fn from(failure: bincurve::document::Failure) -> Self {
        match failure {
            bincurve::document::Failure::Input(error) => error.into(),
            bincurve::document::Failure::Io(error) => error.into(),
            refused => Self::unusable(refused),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        let message = error.to_string();
        Self {
            is_quiet: error.kind() == io::ErrorKind::BrokenPipe,
            ..Self::unusable(message.split(" (os error").next().unwrap_or_default())
        }
    }
}

/// [`Failure::about`] for results.
pub trait About<T> {
    fn about(self, subject: impl Display) -> Result<T>;
}

impl<T, E: Into<Failure>> About<T> for Result<T, E> {
    fn about(self, subject: impl Display) -> Result<T> {
        self.map_err(|error| error.into().about(subject))
    }
}

/// Tells of something that does not stop the command.
pub fn warn(message: impl Display) {
    say("warning", message);
}

pub fn say(level: &str, message: impl Display) {
    // `eprintln!` would panic on a closed pipe, and there is nowhere left to report one.
    let _ = io::stderr().write_all(format!("{level}: {message}\n").as_bytes());
}
