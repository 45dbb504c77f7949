use bincurve::{
    KeyFile, PointForm, SaveOptions, Scheme, SecretFormat, SigningKey, VerifyingKey, Zeroizing,
};
use clap::{Args, ValueEnum};

use crate::byte_order::ByteOrderOption;
use crate::choices;
use crate::failure::{About, Failure, Result, warn};
use crate::input::Input;
use crate::keys::{self, KeyOptions};
use crate::output::{self, Content, Output};
use crate::password::{Reencrypt, protect};

/// Write a key in another format
#[derive(Args)]
pub struct Convert {
    /// The file of the key or certificate; - is standard input
    #[arg(default_value = "-")]
    key: Input,
    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Format,
    /// Write DER in place of PEM
    #[arg(long)]
    der: bool,
    /// How to encode the public key
    #[arg(long, value_name = "FORM", value_parser = choices::point_form(), default_value_t)]
    point_form: PointForm,
    /// Write the curve's parameters in place of its name
    #[arg(long)]
    explicit: bool,
    #[command(flatten)]
    byte_order: ByteOrderOption,
    #[command(flatten)]
    protection: Reencrypt,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    keys: KeyOptions,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// A private key, as BEGIN PRIVATE KEY
    Pkcs8,
    /// A private key, as BEGIN EC PRIVATE KEY
    Sec1,
    /// The public key, as BEGIN PUBLIC KEY
    Spki,
    /// Hex: the scalar of a private key, or the point of a public key
    Raw,
}

impl Convert {
    pub fn run(self) -> Result {
        self.check_options()?;
        let file = self.keys.load(&self.key, KeyFile::read)?;
        let key = file.key().signing_key().filter(|_| self.to != Format::Spki);
        let (content, bytes) = match key {
            Some(key) => (Content::PrivateKey, self.private(&key)?),
            None if matches!(self.to, Format::Pkcs8 | Format::Sec1) => {
                let failure = keys::not_private(&file).about(&self.key);
                return Err(failure.hint("a public key converts --to spki or --to raw"));
            }
            None => (
                Content::PublicKey,
                self.public(&file.key().verifying_key())?.into(),
            ),
        };
        self.output.write(content, &bytes)?;
        if content == Content::PrivateKey {
            self.protection.warn_if_dropped(&self.keys.password);
        }
        Ok(())
    }

    /// Refuses an option that the format would have to ignore.
    fn check_options(&self) -> Result {
        let encrypt = self.protection.encrypt;
        let clash = match self.to {
            Format::Raw if self.der => "--to raw is hex, so --der does not apply",
            Format::Raw if self.explicit => "--to raw has no curve, so --explicit does not apply",
            Format::Raw if self.byte_order.is_given() => {
                "--to raw is big-endian, so --byte-order does not apply"
            }
            Format::Raw | Format::Spki if encrypt => "--encrypt needs --to pkcs8 or --to sec1",
            Format::Sec1 if encrypt && self.der => {
                "SEC 1 has no encrypted form in DER; use --to pkcs8, or leave out --der"
            }
            _ => return self.output.check(Content::PublicKey),
        };
        Err(Failure::unusable(clash))
    }

    fn options<'a>(&self, scheme: Scheme) -> Result<SaveOptions<'a>> {
        if scheme.has_byte_order() && self.point_form == PointForm::Hybrid {
            let message = "DSTU 4145 files hold only compressed points";
            return Err(Failure::unusable(message).about(&self.key));
        }
        let options = SaveOptions::new().point_form(self.point_form);
        let options = options.byte_order(self.byte_order.get(scheme)?);
        Ok(options.explicit_parameters(self.explicit))
    }

    fn raw_scalar(&self, scalar: &[u8]) -> Result<Zeroizing<Vec<u8>>> {
        // Whoever asks for a compressed point expects a public key, and might publish this.
        if self.point_form != PointForm::Uncompressed {
            let message = "the raw form of a private key is its secret scalar, not a point";
            return Err(Failure::unusable(message).about(&self.key).hint(
                "for the point: bincurve pubkey KEY | bincurve convert --to raw --point-form FORM",
            ));
        }
        Ok(output::hex_line(scalar))
    }

    fn private(&self, key: &SigningKey) -> Result<Zeroizing<Vec<u8>>> {
        let format = match self.to {
            Format::Raw => return self.raw_scalar(&key.to_bytes()),
            Format::Sec1 => SecretFormat::Sec1,
            Format::Pkcs8 | Format::Spki => SecretFormat::Pkcs8,
        };
        let options = self.options(key.scheme())?;
        let password = self.protection.password(&self.keys.password)?;
        let options = protect(options, password.as_ref());
        let bytes = match self.der {
            true => key.to_der(format, &options),
            false => key.to_pem(format, &options),
        };
        let bytes = bytes.about(&self.key)?;
        if password.is_some() && format == SecretFormat::Sec1 {
            warn("SEC 1 hashes the password once with MD5; --to pkcs8 is far harder to crack");
        }
        Ok(bytes)
    }

    fn public(&self, key: &VerifyingKey) -> Result<Vec<u8>> {
        Ok(match self.to {
            // A SEC 1 point in every scheme, since a shorter form could not be told from a scalar.
            Format::Raw => output::hex_line(&key.to_point().to_bytes(self.point_form)).to_vec(),
            _ if self.der => key.to_der(&self.options(key.scheme())?)?,
            _ => key.to_pem(&self.options(key.scheme())?)?.into_bytes(),
        })
    }
}
