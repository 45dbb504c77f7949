use bincurve::{
    Certificate, Cipher, Error, KeyFormat, KeyStore, PointForm, Purpose, Restriction, SaveOptions,
    Scheme, SecretFormat, SigningKey, VerifyingKey, Zeroizing,
};
use clap::{Args, ValueEnum};

use crate::byte_order::ByteOrderOption;
use crate::choices;
use crate::failure::{About, Failure, Result, warn};
use crate::input::{Held, Input};
use crate::keys::KeyOptions;
use crate::output::{self, Content, Output};
use crate::password::{Reencrypt, protect};

/// Write a key or a key store in another format, or take out certificates
#[derive(Args)]
pub struct Convert {
    /// The file of the key, key store or certificates; - is standard input
    #[arg(default_value = "-")]
    key: Input,
    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Format,
    /// Certificates to put in a PKCS#12 file, or else to pick a key by; it may be repeated
    #[arg(long, value_name = "CERT")]
    cert: Vec<Input>,
    /// The cipher to encrypt with [default: aes, but gost for DSTU 4145 keys in PKCS#12]
    #[arg(long, value_parser = choices::cipher())]
    cipher: Option<Cipher>,
    /// The rounds of the password's hash [default: 600000 with aes, else 10000]
    #[arg(long, value_name = "N")]
    rounds: Option<u32>,
    /// The friendly name of the key in a PKCS#12 file, which Java takes as its alias
    #[arg(long)]
    name: Option<String>,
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
    /// A key store (.p12, .pfx) under a password, with every key and certificate
    Pkcs12,
    /// The certificates of a store, a bundle or a signed message, in PEM
    Certs,
}

impl Convert {
    pub fn run(self) -> Result {
        self.check_options()?;
        let certificates = crate::certificates::load_all(&self.cert)?;
        match self.to {
            Format::Pkcs12 => return self.store(certificates),
            Format::Certs => return self.certificates(),
            _ => {}
        }
        let file = self.keys.file(&self.key, &certificates, Purpose::Any)?;
        let label = file.restriction();
        let is_private = self.to != Format::Spki && file.clone().into_signing_key().is_ok();
        // A store's MAC takes the password, even if its key is in the clear.
        let has_password = file.is_encrypted() || file.format() == KeyFormat::Pkcs12;
        if is_private && !has_password && !self.protection.encrypt {
            crate::password::refuse_unused(&self.keys.password)?;
        }
        if file.other_keys() > 0 {
            self.refuse_to_replace_input()?;
        }
        let (content, bytes) = match file.clone().into_signing_key() {
            Ok(key) if self.to != Format::Spki => (Content::PrivateKey, self.private(&key, label)?),
            Err(error) if matches!(self.to, Format::Pkcs8 | Format::Sec1) => {
                let failure = Failure::from(error).about(&self.key);
                return Err(failure.hint("a public key converts --to spki or --to raw"));
            }
            _ => (
                Content::PublicKey,
                self.public(&file.verifying_key(), label)?.into(),
            ),
        };
        self.output.write(content, &bytes)?;
        if matches!(self.to, Format::Sec1 | Format::Raw) {
            self.warn_of_lost_label(label);
        }
        // Reading has already warned of a second key in PKCS#8.
        let is_said = file.format() == KeyFormat::Pkcs8 && certificates.is_empty();
        if file.other_keys() > 0 && self.keys.entry.is_none() && !is_said {
            let (key, count) = (&self.key, file.other_keys() + 1);
            warn(format!(
                "{key}: only one of its {count} keys is written; --entry picks another"
            ));
        }
        if is_private && file.is_encrypted() && !self.protection.encrypt {
            warn("the private key is written with no password, as --encrypt was not given");
        }
        Ok(())
    }

    fn store(&self, certificates: Vec<Certificate>) -> Result {
        let mut store = self.keys.store(&self.key)?;
        let first = store.keys().first().map(|key| key.key().scheme());
        let Some(scheme) = first else {
            return store
                .select(None, &[], Purpose::Any)
                .map(drop)
                .about(&self.key);
        };
        let unclear = |error, cause| match error {
            Error::EntryRequired => Failure::unusable(cause).hint("pick one with --entry"),
            Error::ForeignCertificate => {
                Failure::unusable("no certificate of --cert is for any of its keys")
            }
            error => error.into(),
        };
        (store.certify(&certificates))
            .map_err(|error| unclear(error, "several of its entries have the key of --cert"))
            .about(&self.key)?;
        (self.name.iter().try_for_each(|name| store.rename(name)))
            .map_err(|error| unclear(error, "--name names one key, and the file has several"))
            .about(&self.key)?;
        let options = self.options(scheme)?;
        let password = self
            .protection
            .required(&self.keys.password, "--to pkcs12")?;
        let bytes = store
            .to_pkcs12(&options.password(&password))
            .about(&self.key)?;
        self.output.write(Content::PrivateKey, &bytes)
    }

    /// For a result that lacks keys of the file. A warning would come when they are gone.
    fn refuse_to_replace_input(&self) -> Result {
        if self.keys.entry.is_some() || !self.output.is_input() {
            return Ok(());
        }
        let failure =
            Failure::unusable("not all of its keys would be written, and it would be replaced");
        Err(failure
            .about(&self.key)
            .hint("give -o another name, or pick the key to keep with --entry"))
    }

    fn warn_of_lost_label(&self, label: Option<Restriction>) {
        if let Some(label) = label {
            warn(format!(
                "{}: the label that says \"for {label} alone\" is not written; --to pkcs8 keeps it",
                self.key
            ));
        }
    }

    fn certificates(&self) -> Result {
        let found = match self.key.read_or_stream(bincurve::limits::MAX_BUNDLE_LEN)? {
            Held::Message(mut file) => {
                let message = bincurve::cms::SignedData::read(&mut file, &mut std::io::sink());
                message
                    .about(&self.key)?
                    .map(|message| message.certificates().to_vec())
            }
            Held::Document(_) => {
                let message = "expected certificates, found a ZIP archive or a PDF";
                return Err(Failure::unusable(message).about(&self.key));
            }
            Held::Whole(data) => {
                let parse =
                    |options: &bincurve::LoadOptions| KeyStore::load_certificates(&data, options);
                (self.keys).open(&self.key, &data, parse, |found| found.as_ref().err())?
            }
        };
        let found = found.about(&self.key)?;
        if found.is_empty() {
            let failure = Failure::unusable("the file holds no certificate").about(&self.key);
            return Err(failure.hint("the CA that issued a key gives out its certificate"));
        }
        let pem: String = found.iter().map(Certificate::to_pem).collect();
        self.output.write(Content::PublicKey, pem.as_bytes())
    }

    /// Refuses an option that the format would have to ignore.
    fn check_options(&self) -> Result {
        let encrypt = self.protection.encrypt;
        if self.to != Format::Pkcs12 {
            self.protection.check()?;
        }
        let is_tuned = self.cipher.is_some() || self.rounds.is_some();
        let is_about_keys = self.explicit
            || self.byte_order.is_given()
            || self.point_form != PointForm::Uncompressed
            || self.keys.entry.is_some()
            || !self.cert.is_empty();
        let clash = match self.to {
            Format::Pkcs12 => return self.output.check(Content::PrivateKey),
            _ if self.name.is_some() => "--name needs --to pkcs12",
            _ if is_tuned && !(encrypt && self.to == Format::Pkcs8) => {
                "--cipher and --rounds need --to pkcs12, or --to pkcs8 with --encrypt"
            }
            Format::Certs if encrypt || self.der || is_about_keys => {
                "--to certs writes every certificate in PEM, and takes no option about keys or DER"
            }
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
        let mut options = options.byte_order(self.byte_order.get(scheme)?);
        if let Some(cipher) = self.cipher {
            options = options.cipher(cipher);
        }
        if let Some(rounds) = self.rounds {
            options = options.rounds(rounds);
        }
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

    fn private(&self, key: &SigningKey, label: Option<Restriction>) -> Result<Zeroizing<Vec<u8>>> {
        let format = match self.to {
            Format::Raw => return self.raw_scalar(&key.to_bytes()),
            Format::Sec1 => SecretFormat::Sec1,
            _ => SecretFormat::Pkcs8,
        };
        let options = self.options(key.scheme())?.restriction(label);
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

    fn public(&self, key: &VerifyingKey, label: Option<Restriction>) -> Result<Vec<u8>> {
        Ok(match self.to {
            // A SEC 1 point in every scheme, since a shorter form could not be told from a scalar.
            Format::Raw => output::hex_line(&key.to_point().to_bytes(self.point_form)).to_vec(),
            _ if self.der => key.to_der(&self.options(key.scheme())?.restriction(label))?,
            _ => key
                .to_pem(&self.options(key.scheme())?.restriction(label))?
                .into_bytes(),
        })
    }
}
