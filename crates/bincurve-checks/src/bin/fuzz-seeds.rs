//! Writes well-formed inputs for each fuzz target, into `DIRECTORY/TARGET`.
//!
//! Usage: `fuzz-seeds DIRECTORY`. Each target documents the bytes that go before its data.

use std::{env, fs};

use bincurve::dstu::{self, ByteOrder};
use bincurve::x509::{CrlBuilder, Reason};
use bincurve::{Curve, Hash, PointForm, SaveOptions, SecretFormat, Standing, Time, hex, zigbee};
use bincurve_checks::{Seeded, der, encryptions, openssl};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const SEQUENCE: u8 = 0x30;
const SET: u8 = 0x31;
/// The options of `key_files` that allow custom curves and give the password.
const OPEN: [u8; 2] = [3, 0];
const MESSAGE: &[u8] = b"message\n";

struct Corpus(usize);

impl Corpus {
    fn add(&mut self, target: &str, prefix: &[u8], data: &[u8]) -> Result {
        self.0 += 1;
        fs::create_dir_all(target)?;
        let path = format!("{target}/seed-{}", self.0);
        Ok(fs::write(path, [prefix, data].concat())?)
    }

    fn key_file(&mut self, file: &[u8]) -> Result {
        self.add("key_files", &OPEN, file)
    }

    /// DER, in the armours that need no label.
    fn armoured(&mut self, target: &str, prefix: &[u8], der: &[u8]) -> Result {
        let base64 = openssl("base64", der);
        let utf16: Vec<u8> = base64.iter().flat_map(|&byte| [byte, 0]).collect();
        [der, &hex::encode(der), &base64, &utf16]
            .into_iter()
            .try_for_each(|file| self.add(target, prefix, file))
    }
}

fn main() -> Result {
    let directory = env::args().nth(1).ok_or("usage: fuzz-seeds DIRECTORY")?;
    fs::create_dir_all(&directory)?;
    env::set_current_dir(directory)?;
    let (corpus, rng) = (&mut Corpus(0), &mut Seeded::new(1));
    for (index, curve) in (0..).zip(Curve::all()) {
        each_curve(corpus, rng, index, &curve)?;
        if curve.standing() == Standing::Dstu && [163, 257].contains(&curve.degree()) {
            dstu_files(corpus, rng, index, &curve)?;
        }
    }
    openssl_files(corpus, rng)?;
    zigbee_files(corpus, rng)?;
    stores(corpus)?;
    trust(corpus)?;
    paths(corpus)?;
    text(corpus)
}

/// After `openssl_files`, which leaves `key.pem`.
fn stores(corpus: &mut Corpus) -> Result {
    let certificate = openssl("req -x509 -key key.pem -subj /CN=a", b"");
    let both = [fs::read("key.pem")?, certificate].concat();
    fs::write("both.pem", both)?;
    for options in [
        "-keypbe NONE -certpbe NONE",
        "-certpbe aes-128-cbc",
        "-legacy",
    ] {
        let export = "pkcs12 -export -in both.pem -name a -nomac -noiter -passout pass:password";
        corpus.add("stores", &[], &openssl(&format!("{export} {options}"), b""))?;
    }
    // A JKS with one empty certificate, and a Key-6.dat of one block. Neither has a right MAC.
    let jks = [
        b"feedfeed0000000200000001000000020001610000000000000000000158000000023000".as_slice(),
        &[b'0'; 40],
    ];
    corpus.add("stores", &[], &hex::decode(&jks.concat())?)?;
    let iit = b"30243018060c2b06010401819746010101023008040400000000040004080000000000000000";
    corpus.add("stores", &[], &hex::decode(iit)?)
}

fn paths(corpus: &mut Corpus) -> Result {
    for extensions in [
        // A permitted DNS name and an excluded network, and a name within the first.
        "02 3016 a006 3004 8202 612e a10c 300a 8708 0a000000ff000000 08 3005 8203 622e61",
        // A policy that is mapped and required, and the one that it is mapped to.
        "04 3005 3003 06012a 05 3008 3006 06012a 06012b 06 3003 800100 07 020100 0c 3005 3003 06012b",
        // A point for some reasons, and an indirect list for it.
        "0b 300d 300b a005 a003 860161 81020560 01 300a a005 a003 860161 8401ff",
    ] {
        corpus.add(
            "paths",
            &[],
            &hex::decode(extensions.replace(' ', "").as_bytes())?,
        )?;
    }
    for key in [
        "rsa:1024",
        "rsa-pss -pkeyopt rsa_keygen_bits:1024 -pkeyopt rsa_pss_keygen_md:sha256",
        "ec -pkeyopt ec_paramgen_curve:P-256",
        "ec -pkeyopt ec_paramgen_curve:P-521",
    ] {
        let line =
            format!("req -x509 -nodes -keyout other.key -subj /CN=a -outform DER -newkey {key}");
        corpus.add("paths", &[255], &openssl(&line, b""))?;
    }
    Ok(())
}

/// After `openssl_files`, which leaves `key.pem`.
fn trust(corpus: &mut Corpus) -> Result {
    use bincurve_testkit::cades;

    let usage = "-addext extendedKeyUsage=critical,timeStamping";
    openssl(
        &format!("req -x509 -key key.pem -subj /CN=root {usage} -out tsa.pem"),
        b"",
    );
    let config = "[tsa]\ndefault_tsa=tsa\nserial=serial\nsigner_digest=sha256\ndigests=sha256\ndefault_policy=1.2.3\n";
    fs::write("tsa.cnf", config)?;
    fs::write("index", "")?;
    let signer = "-signer tsa.pem -inkey key.pem";
    let message = openssl(
        &format!("cms -sign -cades -nodetach -outform DER {signer}"),
        b"a",
    );
    fs::write(
        "query",
        openssl("ts -query -sha256", cades::signature(&message)),
    )?;
    let reply = openssl(
        &format!("ts -reply -config tsa.cnf -queryfile query {signer}"),
        b"",
    );
    openssl("ocsp -issuer tsa.pem -cert tsa.pem -reqout question", b"");
    openssl(
        "ocsp -index index -CA tsa.pem -rsigner tsa.pem -rkey key.pem -reqin question -respout answer",
        b"",
    );
    let answer = fs::read("answer")?;
    let basic = cades::content(cades::last(&answer, 3)).to_vec();
    let values = [0x30, 0xa1, 0x30]
        .iter()
        .fold(basic, |inner, &tag| cades::element(tag, &[&inner]));
    let message = cades::with_unsigned(&message, cades::TIME_STAMP, cades::last(&reply, 1));
    let message = cades::with_unsigned(&message, "1.2.840.113549.1.9.16.2.24", &values);
    for seed in [
        message,
        reply,
        answer,
        fs::read("query")?,
        fs::read("question")?,
    ] {
        corpus.add("trust", &[], &seed)?;
    }
    Ok(())
}

fn each_curve(corpus: &mut Corpus, rng: &mut Seeded, index: u8, curve: &Curve) -> Result {
    let key = rng.key(curve);
    let forms = [
        PointForm::Uncompressed,
        PointForm::Compressed,
        PointForm::Hybrid,
    ];
    let form = forms[usize::from(index % 3)];
    let point = key.public_key().to_bytes(form);
    let options = SaveOptions::new().point_form(form);
    let options = options.explicit_parameters(index.is_multiple_of(2));
    match index % 5 {
        0 => corpus.key_file(&key.to_der(SecretFormat::Pkcs8, &options)?)?,
        1 => corpus.key_file(&key.to_der(SecretFormat::Sec1, &options)?)?,
        2 => corpus.key_file(&key.public_key().to_der(&options)?)?,
        3 => corpus.add("key_files", &[4, index], &hex::encode(&key.to_bytes()))?,
        _ => corpus.add("key_files", &[4, index], &point)?,
    }
    let signature = key.sign(Hash::Sha256, MESSAGE)?;
    corpus.add("messages", &[1, index], &signature.to_der())?;
    corpus.add("messages", &[1, index], &signature.to_raw(curve)?)?;
    corpus.add("messages", &[2, index], &point)?;
    let operands = rng.0.bytes(2 * curve.field_len());
    [0, 128, 224]
        .into_iter()
        .try_for_each(|operation| corpus.add("backends", &[operation, index], &operands))
}

fn openssl_files(corpus: &mut Corpus, rng: &mut Seeded) -> Result {
    let key = rng.key(&Curve::K163);
    let pem = key.to_pem(SecretFormat::Pkcs8, &SaveOptions::new())?;
    fs::write("key.pem", &pem)?;
    let names = "-subj /C=UA/O=é/CN=a+OU=b -utf8 -addext subjectKeyIdentifier=hash";
    let certificate = openssl(&format!("req -x509 -key key.pem {names}"), b"");
    fs::write("certificate.pem", &certificate)?;
    corpus.key_file(&[&pem[..], &certificate].concat())?;
    corpus.key_file(&openssl("x509 -outform DER", &certificate))?;
    let crl = CrlBuilder::new(Time::MIN, Some(Time::MAX)).delta_of(1);
    let crl = crl.revoke(&[1], Time::MAX, Some(Reason::Hold));
    let crl = crl.sign_as(&"CN=a".parse()?, &key.clone().into())?.to_pem();
    for seed in [
        openssl(
            "crl2pkcs7 -certfile certificate.pem -outform DER",
            crl.as_bytes(),
        ),
        openssl("req -new -key key.pem -subj /CN=a -outform DER", b""),
        br"C=UA, O=a\, b+CN=c".to_vec(),
        b"2024-02-29T12:00:00.5+02:00".to_vec(),
    ] {
        corpus.add("certificates", &[], &seed)?;
    }
    for arguments in [
        "ecparam -name sect113r1 -genkey",
        "ecparam -name sect113r1 -genkey -param_enc explicit -outform DER",
        "ecparam -name c2pnb176v1 -param_enc explicit -outform DER",
        "ecparam -name prime256v1 -genkey -noout -outform DER",
        "req -new -key key.pem -subj /CN=a -outform DER",
    ] {
        corpus.key_file(&openssl(arguments, b""))?;
    }
    for arguments in encryptions() {
        corpus.key_file(&openssl(&arguments, &pem))?;
        corpus.key_file(&openssl(&format!("{arguments} -outform DER"), &pem))?;
    }
    let sec1 = key.to_der(SecretFormat::Sec1, &SaveOptions::new())?;
    corpus.armoured("key_files", &OPEN, &sec1)?;
    let signature = key.sign(Hash::Sha256, MESSAGE)?.to_der();
    corpus.armoured("key_files", &OPEN, &signature)?;
    corpus.armoured("messages", &[1, 0], &signature)?;
    for arguments in [
        "-outform DER -binary",
        "-outform DER -nodetach -noattr -keyid",
        "-outform DER -nodetach -stream",
        "-outform DER -nocerts -md sha1",
        "-outform PEM -nodetach",
        "-outform SMIME",
        "-outform SMIME -nodetach",
    ] {
        let sign = format!("cms -sign -signer certificate.pem -inkey key.pem {arguments}");
        corpus.add("messages", &[0, 0], &openssl(&sign, MESSAGE))?;
    }
    Ok(fs::remove_file("certificate.pem")?)
}

/// OpenSSL has no DSTU 4145, so its certificate and its message are put together here.
fn dstu_files(corpus: &mut Corpus, rng: &mut Seeded, index: u8, curve: &Curve) -> Result {
    let key = dstu::SecretKey::generate_with(curve, rng)?;
    let public = key.public_key();
    let base = dstu::with_base_point(curve, &public.x(), &public.y())?;
    for key in [&key, &dstu::SecretKey::generate_with(&base, rng)?] {
        for order in [ByteOrder::Little, ByteOrder::Big] {
            let options = SaveOptions::new().byte_order(order);
            corpus.key_file(&key.to_der(&options)?)?;
            corpus.key_file(
                &key.public_key()
                    .to_der(&options.explicit_parameters(true))?,
            )?;
        }
    }
    let mut sign = |message: &[u8]| {
        let signature = key.sign_with(Hash::Gost34311, message, rng)?;
        signature.to_der(curve, ByteOrder::Little)
    };
    let oid = |hex| der(6, &[&bincurve_testkit::hex(hex)]);
    let scheme = der(SEQUENCE, &[&oid("2a86240201010101030101")]);
    let hash = der(SEQUENCE, &[&oid("2a862402010101010201")]);
    let attribute = der(SEQUENCE, &[&oid("550403"), &der(0x0c, &[b"a"])]);
    let name = der(SEQUENCE, &[&der(SET, &[&attribute])]);
    let time = der(0x17, &[b"260101000000Z"]);
    let (one, validity) = ([2, 1, 1], der(SEQUENCE, &[&time, &time]));
    let spki = public.to_der(&SaveOptions::new())?;
    let tbs = der(SEQUENCE, &[&one, &scheme, &name, &validity, &name, &spki]);
    let certificate = der(SEQUENCE, &[&tbs, &scheme, &der(3, &[&[0], &sign(&tbs)?])]);
    corpus.key_file(&certificate)?;

    let signature = sign(MESSAGE)?;
    corpus.add("key_files", &[4, index], &signature)?;
    corpus.add("messages", &[1, index], &signature)?;
    corpus.add("messages", &[2, index], &public.to_bytes(ByteOrder::Big))?;
    let issuer = der(SEQUENCE, &[&name, &one]);
    let signer = der(SEQUENCE, &[&one, &issuer, &hash, &scheme, &signature]);
    let body: [&[u8]; 5] = [
        &one,
        &der(SET, &[&hash]),
        &der(SEQUENCE, &[&oid("2a864886f70d010701")]),
        &der(0xa0, &[&certificate]),
        &der(SET, &[&signer]),
    ];
    let content = der(0xa0, &[&der(SEQUENCE, &body)]);
    let message = der(SEQUENCE, &[&oid("2a864886f70d010702"), &content]);
    corpus.add("messages", &[0, 0], &message)
}

fn zigbee_files(corpus: &mut Corpus, rng: &mut Seeded) -> Result {
    for (curve, fields) in bincurve_checks::zigbee_suites() {
        let (ca, request) = (rng.key(&curve), rng.key(&curve));
        let (certificate, _) = zigbee::Certificate::issue(&ca, request.public_key(), &fields, rng)?;
        corpus.add("messages", &[3, 0], certificate.as_bytes())?;
        corpus.key_file(certificate.as_bytes())?;
    }
    Ok(())
}

fn text(corpus: &mut Corpus) -> Result {
    for text in [
        "-0x1f",
        "12345",
        "0a:1B\n",
        "K-163",
        "1.3.132.0.1",
        "sha-256",
        "7,1,0",
    ] {
        corpus.add("messages", &[4, 0], text.as_bytes())?;
    }
    corpus.add("backends", &[255, 4], &[0xa5; 42])?;
    let curve: Curve = "sect113r1".parse()?;
    let [a, b, n] = [curve.a(), curve.b(), curve.order()];
    let (x, y) = (curve.generator_x(), curve.generator_y());
    let binary = format!(
        r#"{{"poly":[113,9,0],"a":"{a:x}","b":"{b:x}","gx":"{x:x}","gy":"{y:x}","n":"{n:x}","h":"2"}}"#
    );
    let prime =
        r#"{"p":"2^4+1","n":1,"a":2,"b":[2],"generator":{"x":["5"],"y":["1"]},"order":"19"}"#;
    for (method, text) in (0..).zip(
        [
            &format!("{binary}\n12345\n04{x:x}{y:x}"),
            &format!("{prime}\n7\n"),
            &format!("sect113r1\n0x1f\n02{x:x}"),
            "K-163\n000401\n",
            "oef-32-5\n99\n",
            "sect113r1\ncoordinates xz; assume c = sqrt(b); X3 = (X1^2 + c Z1^2)^2; Z3 = X1²*Z1^2/1\n",
            "7,1,0\n1f\n0x2a",
            "167,6,0\n1f\n",
            "p=7,n=3,omega=2\n0,1\n6,0x2,1",
            "p=2^28-57,n=7,omega=2\n5,4\n",
        ]
        .repeat(7),
    ) {
        corpus.add("lab", &[method], text.as_bytes())?;
    }
    Ok(())
}
