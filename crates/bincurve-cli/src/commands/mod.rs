//! One file for each command. Each has its arguments in a struct, and a method `run`.

mod cbke;
mod completions;
mod convert;
mod curves;
mod decrypt;
mod derive;
mod digest;
mod ecqv;
mod encrypt;
mod extend;
mod inspect;
mod keygen;
mod make_cert;
mod make_crl;
mod make_request;
mod mqv;
mod mul;
mod pubkey;
mod sign;
mod sign_asic;
mod sign_cms;
mod sign_pdf;
mod sign_xml;
mod speed;
mod validate;
mod verify;
mod verify_cert;
mod verify_cms;

use crate::failure::Result;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    Curves(curves::Curves),
    Keygen(keygen::Keygen),
    Pubkey(pubkey::Pubkey),
    Sign(sign::Sign),
    Verify(verify::Verify),
    Derive(derive::Derive),
    Mul(mul::Mul),
    Convert(convert::Convert),
    Inspect(inspect::Inspect),
    MakeRequest(make_request::MakeRequest),
    MakeCert(make_cert::MakeCert),
    MakeCrl(make_crl::MakeCrl),
    VerifyCert(verify_cert::VerifyCert),
    Validate(validate::Validate),
    VerifyCms(verify_cms::VerifyCms),
    SignCms(sign_cms::SignCms),
    SignAsic(sign_asic::SignAsic),
    SignXml(sign_xml::SignXml),
    Extend(extend::Extend),
    SignPdf(sign_pdf::SignPdf),
    Encrypt(encrypt::Encrypt),
    Decrypt(decrypt::Decrypt),
    Digest(digest::Digest),
    Ecqv(ecqv::Ecqv),
    Mqv(mqv::Mqv),
    Cbke(cbke::Cbke),
    Speed(speed::Speed),
    #[cfg(feature = "lab")]
    Lab(crate::lab::Lab),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> Result {
        match self {
            Self::Curves(command) => command.run(),
            Self::Keygen(command) => command.run(),
            Self::Pubkey(command) => command.run(),
            Self::Sign(command) => command.run(),
            Self::Verify(command) => command.run(),
            Self::Derive(command) => command.run(),
            Self::Mul(command) => command.run(),
            Self::Convert(command) => command.run(),
            Self::Inspect(command) => command.run(),
            Self::MakeRequest(command) => command.run(),
            Self::MakeCert(command) => command.run(),
            Self::MakeCrl(command) => command.run(),
            Self::VerifyCert(command) => command.run(),
            Self::VerifyCms(command) => command.run(),
            Self::SignCms(command) => command.run(),
            Self::SignAsic(command) => command.run(),
            Self::SignXml(command) => command.run(),
            Self::Extend(command) => command.run(),
            Self::Encrypt(command) => command.run(),
            Self::Decrypt(command) => command.run(),
            Self::Digest(command) => command.run(),
            Self::Validate(command) => command.run(),
            Self::SignPdf(command) => command.run(),
            Self::Ecqv(command) => command.run(),
            Self::Mqv(command) => command.run(),
            Self::Cbke(command) => command.run(),
            Self::Speed(command) => command.run(),
            #[cfg(feature = "lab")]
            Self::Lab(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
