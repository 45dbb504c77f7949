use bincurve::zigbee::{Device, Role};
use bincurve::{Error, Zeroizing, hex};
use clap::{Args, ValueEnum};

use crate::failure::{About, Failure, Result, warn};
use crate::input::Input;
use crate::keys::KeyOptions;
use crate::{output, zigbee};

/// Play one side of Zigbee's key establishment: print the link key, MACU and MACV
#[derive(Args)]
#[command(after_help = "Certificates are binary or hex, and give the curve, so keys may be raw.")]
pub struct Cbke {
    /// Your side of the exchange
    #[arg(long, ignore_case = true)]
    role: Side,
    /// The file of the authority's public key
    #[arg(long, value_name = "KEY")]
    ca: Input,
    /// The file of your certificate
    #[arg(long)]
    cert: Input,
    /// The file of your certificate's private key
    #[arg(long)]
    key: Input,
    /// The file of your ephemeral private key
    #[arg(long, value_name = "KEY")]
    ephemeral: Input,
    /// The file of the other device's certificate
    #[arg(long, value_name = "CERT")]
    peer_cert: Input,
    /// The file of the other device's ephemeral public key
    #[arg(long, value_name = "KEY")]
    peer_ephemeral: Input,
    /// The tag that the other device sent. If it is wrong, print nothing and exit with status 1
    #[arg(long, value_name = "HEX", value_parser = zigbee::hex_array::<16>)]
    peer_mac: Option<[u8; 16]>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    keys: KeyOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    /// U, which sends MACU
    Initiator,
    /// V, which sends MACV
    Responder,
}

impl Cbke {
    fn device(&self) -> Result<Device> {
        let certificate = zigbee::certificate(&self.cert)?;
        let curve = certificate.curve();
        self.keys.check_curve(curve).about(&self.cert)?;
        let ca = self.keys.peer(&self.ca, curve)?;
        let key = self.keys.secret_on(&self.key, curve)?;
        Device::new(ca, certificate, key).map_err(|error| match error {
            Error::CertificateMismatch => (Failure::from(error).about(&self.key))
                .hint("--key, --cert and --ca must be those of one device"),
            error => Failure::from(error).about(&self.cert),
        })
    }

    pub fn run(self) -> Result {
        let device = self.device()?;
        let curve = device.certificate().curve();
        let peer = zigbee::certificate(&self.peer_cert)?;
        let ephemeral = self.keys.secret_on(&self.ephemeral, curve)?;
        let peer_ephemeral = self.keys.peer(&self.peer_ephemeral, curve)?;
        let role = match self.role {
            Side::Initiator => Role::Initiator,
            Side::Responder => Role::Responder,
        };
        let agreement = device.establish(role, &ephemeral, &peer, &peer_ephemeral);
        let agreement = agreement.about(&self.peer_cert)?;

        let link_key = match &self.peer_mac {
            Some(tag) => agreement.confirm(tag).map_err(|_| {
                Failure::invalid("the other device's tag is wrong, so it is not authenticated")
                    .hint("check --role, and that both devices have one authority")
            })?,
            None => {
                warn("the link key is unconfirmed until --peer-mac checks the other device's tag");
                agreement.unconfirmed_link_key()
            }
        };
        let (ours, theirs) = (agreement.tag(), agreement.expected_tag());
        let [mac_u, mac_v]: [&[u8]; 2] = match role {
            Role::Initiator => [&ours, &theirs],
            Role::Responder => [&theirs, &ours],
        };
        // Put together by hand, as formatting would branch on the key's digits and leave copies.
        let confirmed = self.peer_mac.is_some();
        let json_end = format!("\",\n  \"confirmed\": {confirmed}\n}}\n");
        let around = match self.json {
            true => [
                "{\n  \"link_key\": \"",
                "\",\n  \"mac_u\": \"",
                "\",\n  \"mac_v\": \"",
                &json_end,
            ],
            false => ["link key:  ", "\nMACU:      ", "\nMACV:      ", "\n"],
        };
        let mut text = Zeroizing::new(Vec::with_capacity(256));
        for (before, value) in around.iter().zip([&link_key[..], mac_u, mac_v, &[]]) {
            text.extend(before.as_bytes());
            text.extend(hex::encode(value).iter());
        }
        output::print(text)
    }
}
