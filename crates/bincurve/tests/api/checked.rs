//! The mathematics of each signature in a message, for tests that need no anchor.

use bincurve::document::{Failure, Source, Validate};
use bincurve::pki::{Code, Effect, SignerReport, Trust};
use bincurve::{Certificate, Error, Result, Time};

/// Accepts a signature over the content as text.
pub fn signers(file: &[u8], content: Option<&[u8]>) -> Result<Vec<SignerReport>> {
    signers_with(file, content, &[])
}

pub fn signers_with(
    file: &[u8],
    content: Option<&[u8]>,
    given: &[Certificate],
) -> Result<Vec<SignerReport>> {
    let mut trust = Trust::new();
    given
        .iter()
        .for_each(|each| trust.add_certificate(each.clone()));
    let mut validate = Validate::new(&trust);
    (validate.signatures_only, validate.cms_only, validate.text) = (true, true, true);
    match validate.run(
        Source::bytes(file),
        content.map(Source::bytes),
        Time::MIN,
        None,
    ) {
        Ok(validation) => Ok(validation.report().signers().to_vec()),
        Err(Failure::Input(error)) => Err(error),
        Err(other) => panic!("{other}"),
    }
}

pub trait Checked {
    /// [`Error::InvalidSignature`] if the signature is wrong.
    fn result(&self) -> Result<()>;
    /// Which check failed.
    fn fault(&self) -> Option<&str>;
    fn signed_as_text(&self) -> bool;
    fn not_checked(&self) -> Vec<String>;
}

impl Checked for SignerReport {
    fn result(&self) -> Result<()> {
        self.error().cloned().map_or(Ok(()), Err)
    }

    fn fault(&self) -> Option<&str> {
        let wrong = self
            .findings()
            .iter()
            .find(|each| each.code() == Code::SignatureInvalid)?;
        assert_eq!(self.error(), Some(&Error::InvalidSignature));
        wrong.detail()
    }

    fn signed_as_text(&self) -> bool {
        self.findings()
            .iter()
            .any(|each| each.code() == Code::LineEndsChanged)
    }

    fn not_checked(&self) -> Vec<String> {
        let listed = self
            .findings()
            .iter()
            .filter(|each| each.effect() == Effect::NotChecked);
        listed.map(ToString::to_string).collect()
    }
}
