//! A test PKI, whose files are named after their owners. Days count from the present.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use bincurve::dstu::ByteOrder;
use bincurve::x509::{CertificateBuilder, CrlBuilder, Reason};
use bincurve::{
    Certificate, Curve, Hash, LoadOptions, OsRandom, SaveOptions, Scheme, SecretFormat,
};
use bincurve::{SignOptions, SignatureFormat, SigningKey, Time};
use bincurve_testkit::cades::{self, Party};
use bincurve_testkit::server::{Reply, Server};
use bincurve_testkit::{Value, hex, to_hex};

use crate::common::Scratch;

#[derive(Clone, Copy, PartialEq)]
pub enum Maker {
    OpenSsl,
    Dstu,
}

/// An extension's OID, whether it is critical, and its value in hex.
pub type Extension<'a> = (&'a str, bool, &'a str);

pub const CA: Extension = ("2.5.29.19", true, "30030101ff");
pub const SIGNS_AS_CA: Extension = ("2.5.29.15", true, "03020106");
pub const SIGNS: Extension = ("2.5.29.15", true, "030206c0");
pub const STAMPS: Extension = ("2.5.29.37", true, "300a06082b06010505070308");
pub const ANSWERS: Extension = ("2.5.29.37", false, "300a06082b06010505070309");
pub const UNKNOWN: Extension = ("1.3.6.1.4.1.32473.1", true, "0500");

/// A certificate, the day of its revocation, and the reason.
pub type Revoked<'a> = (&'a str, i64, Reason);

type Routes = BTreeMap<String, Arc<dyn Fn(&Authority, &[u8]) -> Reply + Send + Sync>>;

pub struct Authority {
    pub dir: Scratch,
    pub maker: Maker,
    now: Time,
    serial: AtomicU32,
    routes: Mutex<Routes>,
}

/// `root` issues `ca` and `tsa`, and `ca` issues `user`, who expires on day 20, and `other`.
/// `root.crl` and `ca.crl` are empty and last 30 days, and `bes` is the user's signature.
pub struct Pki {
    authority: Arc<Authority>,
    pub server: Server,
}

impl std::ops::Deref for Pki {
    type Target = Authority;

    fn deref(&self) -> &Authority {
        &self.authority
    }
}

impl Pki {
    pub fn new(maker: Maker) -> Self {
        let authority = Arc::new(Authority {
            dir: Scratch::new(),
            maker,
            now: Time::try_from(SystemTime::now()).unwrap(),
            serial: AtomicU32::new(0x1000),
            routes: Mutex::default(),
        });
        let served = authority.clone();
        let server = Server::start(move |target, body| {
            let route = served.routes.lock().unwrap().get(target).cloned();
            route.map_or(Reply::Status(404), |route| route(&served, body))
        });
        let pki = Self { authority, server };
        pki.dir.write("doc", "a document\n");
        pki.issue("root", "root", [-100, 900], &[CA, SIGNS_AS_CA]);
        pki.issue("ca", "root", [-100, 800], &[CA, SIGNS_AS_CA]);
        pki.issue("tsa", "root", [-100, 400], &[SIGNS, STAMPS]);
        pki.issue("user", "ca", [-10, 20], &[SIGNS]);
        pki.issue("other", "ca", [-10, 700], &[SIGNS]);
        pki.list("root.crl", "root", [-1, 30], &[], &[]);
        pki.list("ca.crl", "ca", [-1, 30], &[], &[]);
        pki.sign("bes", "user");
        pki
    }

    /// Makes a certificate with a new key. Its subject is `name` up to any `+`.
    pub fn issue(&self, name: &str, issuer: &str, days: [i64; 2], extensions: &[Extension]) {
        let (scheme, curve) = match self.maker {
            Maker::OpenSsl => (Scheme::Ecdsa, "K-283"),
            Maker::Dstu => (Scheme::Dstu4145, "dstu4145-m257-pb"),
        };
        let key = SigningKey::generate(scheme, &curve.parse::<Curve>().unwrap()).unwrap();
        self.dir.write(
            &format!("{name}.key"),
            &*key
                .to_pem(SecretFormat::Pkcs8, &SaveOptions::new())
                .unwrap(),
        );
        self.certify(name, issuer, days, extensions);
    }

    /// Makes another certificate for the key of `owner`.
    pub fn reissue(
        &self,
        name: &str,
        owner: &str,
        issuer: &str,
        days: [i64; 2],
        extensions: &[Extension],
    ) {
        self.dir.write(
            &format!("{name}.key"),
            self.dir.read(&format!("{owner}.key")),
        );
        self.certify(name, issuer, days, extensions);
    }

    /// As [`reissue`](Self::reissue), for the key in `NAME.key`.
    pub fn certify(&self, name: &str, issuer: &str, days: [i64; 2], extensions: &[Extension]) {
        let subject = name.split('+').next().unwrap();
        let serial = self.serial.fetch_add(1, Ordering::SeqCst);
        let place = |file: &str| format!("{}/{issuer}{file}", self.server.url());
        let uri = |file| cades::element(0x86, &[place(file).as_bytes()]);
        let wrap = |tags: &[u8], inner| {
            tags.iter()
                .fold(inner, |inner: Vec<u8>, &tag| cades::element(tag, &[&inner]))
        };
        let access = [
            ("06082b06010505073001", "/ocsp"),
            ("06082b06010505073002", ".cer"),
        ];
        let access = access.map(|(method, file)| cades::element(0x30, &[&hex(method), &uri(file)]));
        let access = to_hex(&cades::element(0x30, &[&access.concat()]));
        let points = to_hex(&wrap(&[0xa0, 0xa0, 0x30, 0x30], uri(".crl")));
        let addresses = [
            ("1.3.6.1.5.5.7.1.1", false, &access[..]),
            ("2.5.29.31", false, &points),
        ];
        let extensions = [extensions, &addresses].concat();

        if self.maker == Maker::Dstu {
            let (subject, key) = (format!("CN={subject}").parse().unwrap(), self.key(name));
            let builder = CertificateBuilder::new(
                &subject,
                &key.verifying_key(),
                self.day(days[0])..=self.day(days[1]),
            );
            let builder = builder.without_extension(CA.0).without_extension(SIGNS.0);
            let builder = (extensions.iter()).fold(builder, |builder, (oid, critical, value)| {
                builder.extension(oid, *critical, &hex(value))
            });
            let issuer_name = format!("CN={}", issuer.split('+').next().unwrap())
                .parse()
                .unwrap();
            let made = builder.serial_number(&serial.to_be_bytes()[2..]).sign_as(
                &issuer_name,
                &self.key(issuer),
                &mut OsRandom,
            );
            return self.dir.write(name, made.unwrap().to_pem());
        }
        self.configure(
            &[],
            &extensions,
            "subjectKeyIdentifier=hash\nauthorityKeyIdentifier=keyid\n",
        );
        self.dir.write("serial", format!("{serial:04x}"));
        self.dir.openssl(&format!(
            "req -new -config config -key {name}.key -subj /CN={subject} -out request"
        ));
        let signer = if name == issuer {
            "-selfsign".into()
        } else {
            format!("-cert {issuer}")
        };
        let [start, end] = days.map(|day| self.asn1(day));
        self.dir.openssl(&format!(
            "ca -config config -batch -notext {signer} -keyfile {issuer}.key -extensions more \
             -startdate {start} -enddate {end} -in request -out {name}"
        ));
    }

    /// Answers requests for `target` with `route`.
    pub fn serve(
        &self,
        target: &str,
        route: impl Fn(&Authority, &[u8]) -> Reply + Send + Sync + 'static,
    ) {
        self.routes
            .lock()
            .unwrap()
            .insert(target.into(), Arc::new(route));
    }

    /// Validates a message under `root`, with `ca` as a candidate.
    #[track_caller]
    pub fn check(&self, line: &str, expected: &str) -> Value {
        super::expect(
            &self.dir,
            &format!("verify-cms {line} --trust root --certs ca"),
            expected,
        )
    }
}

impl Authority {
    pub fn day(&self, day: i64) -> Time {
        self.now.plus_days(day)
    }

    fn asn1(&self, day: i64) -> String {
        self.day(day).to_string().replace(['-', ':', 'T'], "")
    }

    pub fn key(&self, name: &str) -> SigningKey {
        SigningKey::load(&self.dir.read(&format!("{name}.key")), &LoadOptions::new()).unwrap()
    }

    pub fn certificate(&self, name: &str) -> Certificate {
        Certificate::load(&self.dir.read(name)).unwrap()
    }

    fn party<T>(&self, name: &str, job: impl FnOnce(Party) -> T) -> T {
        let (key, certificate) = (self.key(name), self.certificate(name));
        let options = SignOptions::new()
            .format(SignatureFormat::Raw)
            .byte_order(ByteOrder::Little);
        job(Party {
            certificate: certificate.as_der(),
            digest: gost,
            sign: &|message| key.sign(message, &options).unwrap().to_vec(),
        })
    }

    /// Writes OpenSSL's configuration and its database.
    fn configure(
        &self,
        entries: &[(&str, Option<(i64, Reason)>)],
        extensions: &[Extension],
        more: &str,
    ) {
        let row = |(name, revoked): &(&str, Option<(i64, Reason)>)| {
            let revoked = revoked.map(|(day, reason)| {
                let reason = match reason {
                    Reason::Hold => "certificateHold",
                    Reason::RemoveFromCrl => "removeFromCRL",
                    Reason::Superseded => "superseded",
                    _ => "keyCompromise",
                };
                format!("{},{reason}", &self.asn1(day)[2..])
            });
            let (state, serial) = (
                revoked.as_ref().map_or('V', |_| 'R'),
                to_hex(self.certificate(name).serial_number()),
            );
            format!(
                "{state}\t491231000000Z\t{}\t{}\tunknown\t/CN={name}\n",
                revoked.unwrap_or_default(),
                serial.to_uppercase()
            )
        };
        self.dir
            .write("index", entries.iter().map(row).collect::<String>());
        let line = |(oid, critical, value): &Extension| {
            format!(
                "{oid}={}DER:{value}\n",
                if *critical { "critical," } else { "" }
            )
        };
        let extensions: String = extensions.iter().map(line).collect();
        self.dir.write("config", format!(
            "[req]\ndistinguished_name=policy\n[policy]\ncommonName=supplied\n\
             [ca]\ndefault_ca=own\n[tsa]\ndefault_tsa=own\n\
             [own]\ndatabase=index\nserial=serial\nnew_certs_dir=.\ndefault_md=sha256\npolicy=policy\n\
             unique_subject=no\nsigner_digest=sha256\ndefault_policy=1.3.6.1.4.1.32473.2\n\
             digests=sha256\ness_cert_id_alg=sha256\n[more]\n{more}{extensions}"
        ));
    }

    /// Makes a CRL that `signer` signs, under its own subject.
    pub fn list(
        &self,
        name: &str,
        signer: &str,
        days: [i64; 2],
        revoked: &[Revoked],
        extensions: &[Extension],
    ) {
        if self.maker == Maker::Dstu {
            let mut builder = CrlBuilder::new(self.day(days[0]), Some(self.day(days[1])));
            for (name, day, reason) in revoked {
                builder = builder.revoke(
                    self.certificate(name).serial_number(),
                    self.day(*day),
                    Some(*reason),
                );
            }
            for (oid, critical, value) in extensions {
                builder = builder.extension(oid, *critical, &hex(value));
            }
            let made = builder.sign_as(self.certificate(signer).subject(), &self.key(signer));
            return self.dir.write(name, made.unwrap().as_der());
        }
        let entries = revoked
            .iter()
            .map(|&(name, day, reason)| (name, Some((day, reason))));
        self.configure(
            &entries.collect::<Vec<_>>(),
            extensions,
            "authorityKeyIdentifier=keyid\n",
        );
        let [this, next] = days.map(|day| self.asn1(day));
        self.dir.openssl(&format!(
            "ca -config config -gencrl -cert {signer} -keyfile {signer}.key -crlexts more \
             -crl_lastupdate {this} -crl_nextupdate {next} -out {name}"
        ));
    }

    /// The answer, which lasts 30 days, that `signer` gives to a request about `subject`.
    pub fn answer(
        &self,
        request: &[u8],
        [signer, issuer, subject]: [&str; 3],
        revoked: Option<i64>,
    ) -> Vec<u8> {
        if self.maker == Maker::Dstu {
            let dates = [&self.asn1(0)[..], &self.asn1(30)];
            return self.party(signer, |party| {
                party.answer(request, dates, |_| revoked.map(|day| self.asn1(day)))
            });
        }
        self.configure(
            &[(subject, revoked.map(|day| (day, Reason::KeyCompromise)))],
            &[],
            "",
        );
        self.dir.write("request", request);
        self.dir.openssl(&format!(
            "ocsp -index index -CA {issuer} -rsigner {signer} -rkey {signer}.key -ndays 30 -reqin request -respout reply"
        ));
        self.dir.read("reply")
    }

    /// Saves an answer about `user`.
    pub fn save_answer(&self, name: &str, signer: &str, revoked: Option<i64>) {
        let request = match self.maker {
            Maker::Dstu => cades::status_request(
                self.certificate("user").as_der(),
                self.certificate("ca").as_der(),
                gost,
            ),
            Maker::OpenSsl => {
                self.dir
                    .openssl("ocsp -issuer ca -cert user -reqout request");
                self.dir.read("request")
            }
        };
        self.dir
            .write(name, self.answer(&request, [signer, "ca", "user"], revoked));
    }

    /// The token that `signer` gives for a request, whether or not it is a time-stamp server.
    pub fn token(&self, request: &[u8], signer: &str) -> Vec<u8> {
        if self.maker == Maker::Dstu {
            return self.party(signer, |party| party.token(request, &self.asn1(0)));
        }
        self.configure(&[], &[], "");
        self.dir.write("request", request);
        let server = if signer.starts_with("tsa") {
            signer
        } else {
            "tsa"
        };
        self.dir.openssl(&format!(
            "ts -reply -config config -queryfile request -signer {server} -inkey {server}.key -token_out -out token"
        ));
        if server != signer {
            // `openssl ts` signs only with a server's certificate.
            self.dir
                .openssl("cms -verify -noverify -inform DER -in token -out info");
            self.dir.openssl(&format!("{SIGN} -econtent_type 1.2.840.113549.1.9.16.1.4 -in info -signer {signer} -inkey {signer}.key -out token"));
        }
        self.dir.read("token")
    }

    /// A token over `data`.
    pub fn stamp(&self, data: &[u8], signer: &str) -> Vec<u8> {
        let request = match self.maker {
            Maker::Dstu => cades::stamp_request(&gost(data)),
            Maker::OpenSsl => {
                self.dir.write("data", data);
                self.dir.openssl("ts -query -data data -sha256 -cert")
            }
        };
        self.token(&request, signer)
    }

    /// Signs `doc`.
    pub fn sign(&self, name: &str, signer: &str) {
        match self.maker {
            Maker::Dstu => self.dir.write(
                name,
                self.party(signer, |party| {
                    party.message(cades::DATA, &self.dir.read("doc"))
                }),
            ),
            Maker::OpenSsl => drop(self.dir.openssl(&format!(
                "{SIGN} -in doc -signer {signer} -inkey {signer}.key -out {name}"
            ))),
        }
    }

    /// Saves `message` as `name`, with one more time-stamp.
    pub fn add_stamp(&self, name: &str, message: &str, signer: &str) {
        let message = self.dir.read(message);
        let token = self.stamp(cades::signature(&message), signer);
        self.dir.write(
            name,
            cades::with_unsigned(&message, cades::TIME_STAMP, &token),
        );
    }

    /// A countersignature over `data`. OpenSSL's program cannot make one.
    pub fn countersign(&self, data: &[u8], signer: &str) -> Vec<u8> {
        self.party(signer, |party| party.signer_info(None, data))
    }
}

const SIGN: &str = "cms -sign -cades -binary -nodetach -outform DER";

fn gost(data: &[u8]) -> Vec<u8> {
    Hash::Gost34311.digest(data).unwrap().to_vec()
}
