//! Rust's side of `bench/jobs/table.py`.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant, SystemTime};
use std::{fs, io};

use bincurve::document::{Decrypt, Encrypt, Sign, Signer, Source, Validate};
use bincurve::pki::Trust;
use bincurve::{
    Certificate, Curve, KeyStore, LoadOptions, OsRandom, Scheme, SignOptions, SigningKey,
    VerifyingKey, gls254,
};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const TURN: Duration = Duration::from_millis(20);

/// The microseconds of one call.
fn turn<T>(mut call: impl FnMut() -> Result<T>) -> Result<f64> {
    let (start, mut count) = (Instant::now(), 0.0);
    while count == 0.0 || start.elapsed() < TURN {
        black_box(call()?);
        count += 1.0;
    }
    Ok(start.elapsed().as_secs_f64() * 1e6 / count)
}

fn time(job: &str, party: &str, name: &str, option: &str) -> Result<f64> {
    let read = |ending| fs::read(format!("{party}{ending}"));
    let (file, key) = (
        fs::read(name)?,
        SigningKey::load(&read(".key")?, &LoadOptions::new())?,
    );
    let (public, signature, own) = (
        key.verifying_key(),
        read(".sig")?,
        Certificate::load_all(&read(".pem")?)?,
    );
    let (options, now) = (SignOptions::new(), SystemTime::now().try_into()?);
    let (source, mut out) = (|| Source::bytes(&file).named(name), Vec::new());
    let fast = gls254::SecretKey::generate()?;
    match job {
        "keygen" => {
            let curve: Curve = option.parse()?;
            turn(|| Ok(SigningKey::generate(Scheme::for_curve(&curve), &curve)?))
        }
        "sign" => turn(|| Ok(key.sign(&file, &options)?)),
        "verify" => turn(|| Ok(public.verify(&file, &signature, &options)?)),
        "derive" => turn(|| Ok(key.as_ecdsa()?.derive(public.as_ecdsa()?)?)),
        "store" => turn(|| {
            Ok(KeyStore::load(
                &file,
                &LoadOptions::new().password(option.as_bytes()),
            )?)
        }),
        "sign-batch" => turn(|| Ok(SigningKey::sign_many(&[(&key, &file[..]); 512], &options))),
        "verify-batch" => {
            let items = [(&public, &file[..], &signature[..]); 512];
            turn(|| Ok(VerifyingKey::verify_many(&items, &options)))
        }
        "gls-sign" => turn(|| Ok(fast.sign(&b""[..]))),
        "gls-verify" => {
            let signature = fast.sign(&b""[..]);
            turn(|| Ok(fast.public_key().verify(&b""[..], &signature)?))
        }
        "sign-file" => turn(|| {
            // One that had signed this before would remember its signature.
            let signer = Signer::new(key.clone(), &own);
            let mut sign = Sign::new(&signer);
            sign.format = option.parse()?;
            out.clear();
            Ok(sign.run(&mut [source()], None, &mut out, now, None)?)
        }),
        "validate" => {
            let mut trust = Trust::new();
            trust.load_anchors(&read("-ca.pem")?)?;
            trust.load_crls(&read("-ca.crl")?)?;
            let mut validate = Validate::new(&trust);
            validate.extract = false;
            turn(|| {
                let validation = validate.run(source(), None, now, None)?;
                Ok((validation.report().is_valid().then_some(())).ok_or("it did not pass")?)
            })
        }
        "encrypt" => {
            let mut encrypt = Encrypt::new(&own);
            encrypt.cipher = Some(option.parse()?);
            turn(|| {
                out.clear();
                Ok(encrypt.run(source(), &mut out, now, &mut OsRandom)?)
            })
        }
        "decrypt" => {
            let store = key.into();
            turn(|| {
                out.clear();
                Ok(Decrypt::new(&store).run(source(), &mut out)?)
            })
        }
        _ => Err("unknown job".into()),
    }
}

fn main() -> Result {
    for line in io::stdin().lines() {
        let line = line?;
        let [job, party, name, option] = Vec::from_iter(line.split(' '))[..] else {
            return Err("a line is JOB PARTY FILE OPTION".into());
        };
        println!("{}", time(job, party, name, option)?);
    }
    Ok(())
}
