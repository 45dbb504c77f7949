//! Keeping a key out of error messages, and so out of logs, when it is given in place of its file.

use std::ffi::{OsStr, OsString};

use crate::failure::{Failure, Result};

/// What a message says in place of such an argument.
pub const PLACEHOLDER: &str = "(a value that may be a key)";
/// The way out.
pub const USE_A_FILE: &str = "this takes a file: put the value in one, or give - and pipe it in";

/// Whether an argument looks like a key in hex, or like DER in base64.
pub fn may_be_key(argument: &OsStr) -> bool {
    let bytes = argument.as_encoded_bytes();
    let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=\r\n".contains(byte);
    bytes.len() >= 16 && bincurve::hex::decode(bytes).is_ok()
        || bytes.len() >= 40 && bytes[0] == b'M' && bytes.iter().all(is_base64)
}

/// Refuses a private key in PEM, which no option takes and the parser would quote.
pub fn refuse_pem(arguments: &[OsString]) -> Result {
    let is_pem = |argument: &OsString| argument.to_string_lossy().contains("PRIVATE KEY-----");
    match arguments.iter().any(is_pem) {
        true => Err(Failure::unusable("an argument holds a private key").hint(USE_A_FILE)),
        false => Ok(()),
    }
}

/// The parser's message without the keys that it quotes, if it has any to leave out.
pub fn usage(message: &str, arguments: &[OsString]) -> Option<String> {
    let keys = arguments.iter().filter(|argument| may_be_key(argument));
    let redacted = keys.fold(message.to_owned(), |text, key| {
        text.replace(&*key.to_string_lossy(), PLACEHOLDER)
    });
    (redacted != message).then_some(redacted)
}
