//! What the library asks of the network. The caller makes every connection.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::{Hash, Random, Result, limits};

/// What a [`FetchRequest`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FetchPurpose {
    /// A time-stamp, from an address that the caller gave or that is in the signer's certificate.
    TimeStamp,
    /// An OCSP answer, from an address in a certificate.
    Ocsp,
    /// A CRL, from an address in a certificate.
    Crl,
    /// An issuer's certificate, from an address in a certificate that nobody has vouched for.
    Issuer,
}

impl FetchPurpose {
    /// `time-stamp`, `ocsp`, `crl` or `issuer`.
    pub fn name(self) -> &'static str {
        match self {
            Self::TimeStamp => "time-stamp",
            Self::Ocsp => "ocsp",
            Self::Crl => "crl",
            Self::Issuer => "issuer",
        }
    }
}

/// One HTTP request.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FetchRequest {
    purpose: FetchPurpose,
    url: String,
    body: Option<Vec<u8>>,
    is_from_certificate: bool,
}

impl FetchRequest {
    /// A POST if there is a body, and otherwise a GET.
    pub fn new(purpose: FetchPurpose, url: &str, body: Option<Vec<u8>>) -> Self {
        Self {
            purpose,
            url: url.into(),
            body,
            is_from_certificate: purpose != FetchPurpose::TimeStamp,
        }
    }

    pub(crate) fn named_by_certificate(mut self, is_so: bool) -> Self {
        self.is_from_certificate = is_so;
        self
    }

    /// Whether the address comes from a certificate, and so should not be a private one. Only that
    /// of a time-stamp server may be the caller's own.
    pub fn is_from_certificate(&self) -> bool {
        self.is_from_certificate
    }

    /// What it is for.
    pub fn purpose(&self) -> FetchPurpose {
        self.purpose
    }

    /// The address. If it comes from a certificate, it is a stranger's text.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// What to POST. With none, the request is a GET.
    pub fn body(&self) -> Option<&[u8]> {
        self.body.as_deref()
    }

    /// The media type of the body.
    pub fn content_type(&self) -> Option<&'static str> {
        match self.purpose {
            FetchPurpose::TimeStamp => Some("application/timestamp-query"),
            FetchPurpose::Ocsp => Some("application/ocsp-request"),
            FetchPurpose::Crl | FetchPurpose::Issuer => None,
        }
    }

    /// The longest answer that will be accepted, in bytes. Stop reading there.
    pub fn max_len(&self) -> usize {
        match self.purpose {
            FetchPurpose::Crl => limits::MAX_FETCHED_CRL_LEN,
            FetchPurpose::TimeStamp | FetchPurpose::Ocsp | FetchPurpose::Issuer => {
                limits::MAX_FILE_LEN
            }
        }
    }
}

impl fmt::Debug for FetchRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Request").field("purpose", &self.purpose))
            .field("url", &without_credentials(&self.url))
            .finish_non_exhaustive()
    }
}

/// An address that may be shown: without its user's name and password.
pub(crate) fn without_credentials(url: &str) -> String {
    let (scheme, rest) = url.split_at(url.find("://").map_or(0, |at| at + 3));
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    // A password with a slash in it ends the authority early, and leaves a port that is none.
    let port = (authority.rsplit(']').next()).and_then(|host| host.rsplit_once(':'));
    let is_cut = port.is_some_and(|(_, port)| port.parse::<u16>().is_err());
    let end = if is_cut { rest } else { authority }.rfind('@');
    [scheme, &rest[end.map_or(0, |at| at + 1)..]].concat()
}

/// An HTTP client. A closure is one.
///
/// It must limit time, size and redirects. It should refuse private addresses, after redirects and
/// name look-up too, in every request that [is from a certificate](FetchRequest::is_from_certificate).
/// The `bincurve-http` crate does all this.
pub trait Fetch {
    /// The body of a successful response, or in a few words why there is none.
    fn fetch(&mut self, request: &FetchRequest) -> Result<Vec<u8>, String>;
}

impl<F: FnMut(&FetchRequest) -> Result<Vec<u8>, String>> Fetch for F {
    fn fetch(&mut self, request: &FetchRequest) -> Result<Vec<u8>, String> {
        self(request)
    }
}

/// A client and a source of nonces. Make a new one for each document.
pub struct Network<'a> {
    client: &'a mut dyn Fetch,
    seed: [u8; 32],
    nonces: u64,
}

impl<'a> Network<'a> {
    /// Fails only if `random` does.
    pub fn new(client: &'a mut dyn Fetch, random: &mut dyn Random) -> Result<Self> {
        Ok(Self::seeded(client, seed(random)?))
    }

    fn seeded(client: &'a mut dyn Fetch, seed: [u8; 32]) -> Self {
        Self {
            client,
            seed,
            nonces: 0,
        }
    }

    /// Nonces follow from the seed, so that a replay asks the same questions.
    pub(crate) fn nonce(&mut self) -> Result<Vec<u8>> {
        self.nonces += 1;
        let digest = Hash::Sha256.digest(&[&self.seed[..], &self.nonces.to_be_bytes()].concat())?;
        Ok(digest[..16].to_vec())
    }

    pub(crate) fn fetch(&mut self, request: &FetchRequest) -> Result<Vec<u8>, String> {
        if !is_http(&request.url) {
            return Err("the address is not an HTTP or HTTPS one".into());
        }
        let answer = self.client.fetch(request)?;
        match answer.len() <= request.max_len() {
            true => Ok(answer),
            false => Err("the answer is over the limit of size".into()),
        }
    }
}

impl fmt::Debug for Network<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network").finish_non_exhaustive()
    }
}

fn seed(random: &mut dyn Random) -> Result<[u8; 32]> {
    let mut seed = [0; 32];
    random.fill(&mut seed).map(|()| seed)
}

pub(crate) fn is_http(url: &str) -> bool {
    let scheme = url.split_once("://").unwrap_or_default().0;
    scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https")
}

/// Lets a caller whose client is asynchronous do the fetching, between runs of the same job.
///
/// ```
/// # use bincurve::pki::{Message, Replay, Report, FetchRequest, Trust};
/// # async fn get(_: &FetchRequest) -> Result<Vec<u8>, String> { Err("offline".into()) }
/// # async fn check(trust: &Trust, message: &Message, now: bincurve::Time) -> bincurve::Result<Report> {
/// let mut replay = Replay::new(&mut bincurve::OsRandom)?;
/// loop {
///     match replay.run(|network| trust.verify_cms(message, now, Some(network))) {
///         Ok(report) => return Ok(report),
///         Err(request) => {
///             let answer = get(&request).await;
///             replay.answer(request, answer);
///         }
///     }
/// }
/// # }
/// ```
pub struct Replay {
    seed: [u8; 32],
    answers: Vec<(FetchRequest, Result<Vec<u8>, String>)>,
}

impl Replay {
    /// Fails only if `random` does.
    pub fn new(random: &mut dyn Random) -> Result<Self> {
        let (seed, answers) = (seed(random)?, Vec::new());
        Ok(Self { seed, answers })
    }

    /// Runs `job` with the answers so far. If it asked anything else, its result is dropped for the
    /// first such request. Each run must start from the same inputs, the time included.
    pub fn run<T>(&mut self, job: impl FnOnce(&mut Network) -> T) -> Result<T, FetchRequest> {
        let mut pending = None;
        let mut client = |request: &FetchRequest| {
            if let Some((_, answer)) = self.answers.iter().find(|(asked, _)| asked == request) {
                return answer.clone();
            }
            pending.get_or_insert_with(|| request.clone());
            Err("it has not been asked yet".into())
        };
        let result = job(&mut Network::seeded(&mut client, self.seed));
        pending.map_or(Ok(result), Err)
    }

    /// Records the body of the response, or why there is none.
    pub fn answer(&mut self, request: FetchRequest, answer: Result<Vec<u8>, String>) {
        self.answers.push((request, answer));
    }
}

impl fmt::Debug for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_password_is_shown() {
        for (url, shown) in [
            ("http://ann:pw@tsa.example:81/a", "http://tsa.example:81/a"),
            ("https://ann:p@ss@tsa.example", "https://tsa.example"),
            ("http://ann:p/w#x@tsa.example/a", "http://tsa.example/a"),
            ("ann:pw@tsa.example", "tsa.example"),
            ("http://tsa.example:81/a@b", "http://tsa.example:81/a@b"),
            ("http://[::1]/a@b", "http://[::1]/a@b"),
        ] {
            assert_eq!(super::without_credentials(url), shown);
        }
    }
}
