use bincurve::{
    Key, KeyFile, PointForm, PublicKey, SaveOptions, SecretFormat, SecretKey, Zeroizing, dstu,
};
use clap::{Args, ValueEnum};

use crate::choices;
use crate::dstu::ByteOrderOption;
use crate::failure::{About, Failure, Result, warn};
use crate::input::Input;
use crate::keys::{self, KeyOptions, other_kind};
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
        let key = match self.to {
            Format::Spki => file.key().clone().into_public(),
            _ => file.key().clone(),
        };
        if self.to == Format::Raw && self.byte_order.refuse().is_err() {
            return Err(Failure::unusable(
                "--to raw is big-endian, so --byte-order does not apply",
            ));
        }
        if matches!(key, Key::Secret(_) | Key::Public(_)) {
            self.byte_order.refuse()?;
        }
        let (content, bytes) = match &key {
            Key::DstuSecret(key) => (Content::PrivateKey, self.dstu_private(key)?),
            Key::Secret(key) => (Content::PrivateKey, self.private(key)?),
            _ if matches!(self.to, Format::Pkcs8 | Format::Sec1) => {
                let failure = keys::not_private(&file).about(&self.key);
                return Err(failure.hint("a public key converts --to spki or --to raw"));
            }
            Key::Public(key) => (Content::PublicKey, self.public(key)?.into()),
            Key::DstuPublic(key) => (Content::PublicKey, self.dstu_public(key)?.into()),
            _ => return Err(other_kind()).about(&self.key),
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
            Format::Raw | Format::Spki if encrypt => "--encrypt needs --to pkcs8 or --to sec1",
            Format::Sec1 if encrypt && self.der => {
                "SEC 1 has no encrypted form in DER; use --to pkcs8, or leave out --der"
            }
            _ => return self.output.check(Content::PublicKey),
        };
        Err(Failure::unusable(clash))
    }

    fn options<'a>(&self) -> SaveOptions<'a> {
        let options = SaveOptions::new().point_form(self.point_form);
        let options = options.byte_order(self.byte_order.get());
        options.explicit_parameters(self.explicit)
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

    fn dstu_private(&self, key: &dstu::SecretKey) -> Result<Zeroizing<Vec<u8>>> {
        match self.to {
            Format::Raw => return self.raw_scalar(&key.to_bytes()),
            Format::Sec1 => {
                let message = "SEC 1 cannot say that a key is for DSTU 4145; use --to pkcs8";
                return Err(Failure::unusable(message).about(&self.key));
            }
            Format::Pkcs8 | Format::Spki => self.check_dstu_form()?,
        }
        let password = self.protection.password(&self.keys.password)?;
        let options = protect(self.options(), password.as_ref());
        Ok(match self.der {
            true => key.to_der(&options)?,
            false => key.to_pem(&options)?,
        })
    }

    fn dstu_public(&self, key: &dstu::PublicKey) -> Result<Vec<u8>> {
        if self.to == Format::Raw {
            // A SEC 1 point, since the standard's own form could not be told from a scalar.
            return self.public(&PublicKey::from_coordinates(
                key.curve(),
                &key.x(),
                &key.y(),
            )?);
        }
        self.check_dstu_form()?;
        Ok(match self.der {
            true => key.to_der(&self.options())?,
            false => key.to_pem(&self.options())?.into_bytes(),
        })
    }

    fn check_dstu_form(&self) -> Result {
        let message = "DSTU 4145 files hold only compressed points";
        match self.point_form {
            PointForm::Hybrid => Err(Failure::unusable(message).about(&self.key)),
            _ => Ok(()),
        }
    }

    fn private(&self, key: &SecretKey) -> Result<Zeroizing<Vec<u8>>> {
        let format = match self.to {
            Format::Raw => return self.raw_scalar(&key.to_bytes()),
            Format::Sec1 => SecretFormat::Sec1,
            Format::Pkcs8 | Format::Spki => SecretFormat::Pkcs8,
        };
        let password = self.protection.password(&self.keys.password)?;
        if password.is_some() && format == SecretFormat::Sec1 {
            warn("SEC 1 hashes the password once with MD5; --to pkcs8 is far harder to crack");
        }
        let options = protect(self.options(), password.as_ref());
        Ok(match self.der {
            true => key.to_der(format, &options)?,
            false => key.to_pem(format, &options)?,
        })
    }

    fn public(&self, key: &PublicKey) -> Result<Vec<u8>> {
        Ok(match self.to {
            Format::Raw => output::hex_line(&key.to_bytes(self.point_form)).to_vec(),
            _ if self.der => key.to_der(&self.options())?,
            _ => key.to_pem(&self.options())?.into_bytes(),
        })
    }
}
