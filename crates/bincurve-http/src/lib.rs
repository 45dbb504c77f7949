//! An HTTP and HTTPS client for [`bincurve::pki`], with limits on time, size and redirects.
//!
//! It honours `HTTP_PROXY`, `HTTPS_PROXY`, `ALL_PROXY` and `NO_PROXY`, with HTTP and SOCKS proxies,
//! and trusts the system's TLS roots or those in `SSL_CERT_FILE`.

#![forbid(unsafe_code)]

mod address;
mod proxy;
#[cfg(feature = "tls")]
mod tls;

use std::io;
use std::time::{Duration, Instant};

use bincurve::pki::{Fetch, FetchPurpose, FetchRequest};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use ureq::config::Config;
use ureq::http::{Response, Uri, header};
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};
use ureq::{Agent, Body, Error};

const MAX_REDIRECTS: usize = 3;
/// A CRL may be large, so it gets this many timeouts in all.
const CRL_TIMEOUTS: u32 = 3;
/// One client waits for this many timeouts over all its requests.
const TOTAL_TIMEOUTS: u32 = 5;

/// A client for the requests of one document.
#[derive(Clone, Debug)]
pub struct Client {
    allow_private: bool,
    timeout: Duration,
    waited: Duration,
    refused: bool,
}

impl Default for Client {
    fn default() -> Self {
        Self::new()
    }
}

impl Client {
    /// How long one request may take, unless [`timeout`](Self::timeout) says otherwise.
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

    /// Refuses private addresses, and has the default timeout.
    pub fn new() -> Self {
        Self {
            allow_private: false,
            timeout: Self::DEFAULT_TIMEOUT,
            waited: Duration::ZERO,
            refused: false,
        }
    }

    /// Lets an address in a certificate be a loopback, private or link-local one. The caller's
    /// own address of a time-stamp server always may be.
    #[must_use]
    pub fn allow_private_addresses(mut self, allow: bool) -> Self {
        self.allow_private = allow;
        self
    }

    /// How long one request may take, up to a day. A CRL that keeps arriving may take three times
    /// as long, and all the requests of this client five times.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout.min(Duration::from_secs(86_400));
        self
    }

    /// Whether a request has been refused for its private address.
    pub fn refused_private_address(&self) -> bool {
        self.refused
    }

    fn follow(&self, request: &FetchRequest, deadline: Instant) -> Result<Vec<u8>, Error> {
        let mut uri = parse(request.url())?;
        for _ in 0..=MAX_REDIRECTS {
            let mut response = self.send(request, &uri, deadline)?;
            let status = response.status();
            if status.is_success() {
                let limit = request.max_len() as u64 + 1;
                return response.body_mut().with_config().limit(limit).read_to_vec();
            }
            let location = response.headers().get(header::LOCATION);
            match location.and_then(|location| str::from_utf8(location.as_bytes()).ok()) {
                Some(location) if status.is_redirection() => uri = redirect(&uri, location)?,
                _ => return Err(Error::StatusCode(status.as_u16())),
            }
        }
        Err(Error::TooManyRedirects)
    }

    /// One hop. ureq would follow redirects itself, but not with a POST's body, and behind a proxy
    /// not past our check of addresses.
    fn send(
        &self,
        request: &FetchRequest,
        uri: &Uri,
        deadline: Instant,
    ) -> Result<Response<Body>, Error> {
        let left = deadline.saturating_duration_since(Instant::now());
        if left.is_zero() {
            return Err(Error::Timeout(ureq::Timeout::Global));
        }
        let proxy = proxy::of(uri)?;
        let config = Config::builder()
            .user_agent(concat!("bincurve/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_global(Some(left))
            .timeout_connect(Some(self.timeout))
            .timeout_per_read(Some(self.timeout))
            .proxy(proxy.clone());
        #[cfg(feature = "tls")]
        let config = config.tls_config(tls::config(uri, proxy.as_ref()));
        let config = config.build();
        let guarded = !self.allow_private && request.is_from_certificate();
        let agent = match (guarded, proxy) {
            (true, None) => Agent::with_parts(config, DefaultConnector::new(), PublicOnly),
            (true, Some(_)) => {
                // The proxy may well be private, and may know names that we cannot look up.
                let (after, reason) = (left.min(self.timeout).into(), ureq::Timeout::Resolve);
                let mut timeout = NextTimeout::default();
                (timeout.after, timeout.reason) = (after, reason);
                match PublicOnly.resolve(uri, &config, timeout) {
                    Err(error) if is_refusal(&error) => return Err(error),
                    _ => config.new_agent(),
                }
            }
            (false, _) => config.new_agent(),
        };
        match request.body().zip(request.content_type()) {
            Some((body, kind)) => agent.post(uri).content_type(kind).send(body),
            None => agent.get(uri).call(),
        }
    }
}

impl Fetch for Client {
    fn fetch(&mut self, request: &FetchRequest) -> Result<Vec<u8>, String> {
        let own = match request.purpose() {
            FetchPurpose::Crl => self.timeout * CRL_TIMEOUTS,
            _ => self.timeout,
        };
        let left = (self.timeout * TOTAL_TIMEOUTS).saturating_sub(self.waited);
        let start = Instant::now();
        let answer = self.follow(request, start + own.min(left));
        self.waited += start.elapsed();
        answer.map_err(|error| {
            self.refused |= is_refusal(&error);
            match error {
                Error::Timeout(_) => "it timed out".into(),
                Error::StatusCode(status) => format!("HTTP status {status}"),
                Error::BodyExceedsLimit(_) => {
                    format!(
                        "the answer is over the limit of {} bytes",
                        request.max_len()
                    )
                }
                Error::Io(error) => error.to_string(),
                error => error.to_string(),
            }
        })
    }
}

fn parse(url: &str) -> Result<Uri, Error> {
    // Certificates have addresses with spaces and Cyrillic letters, which browsers escape too.
    const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');
    let url = utf8_percent_encode(url.trim(), ESCAPED).to_string();
    let is_http = |uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https"));
    (url.parse().ok().filter(is_http))
        .ok_or_else(|| Error::BadUri("it is not an HTTP or HTTPS address".into()))
}

/// Where a `Location` header leads.
fn redirect(from: &Uri, location: &str) -> Result<Uri, Error> {
    let scheme = from.scheme_str().unwrap_or_default();
    let host = from.authority().map_or("", |host| host.as_str());
    let folder = from.path().rsplit_once('/').unwrap_or_default().0;
    let first_segment = location.split(['/', '?']).next().unwrap_or_default();
    parse(&match location.as_bytes() {
        _ if first_segment.contains(':') => location.into(),
        [b'/', b'/', ..] => format!("{scheme}:{location}"),
        [b'/', ..] => format!("{scheme}://{host}{location}"),
        _ => format!("{scheme}://{host}{folder}/{location}"),
    })
}

/// Looks names up, and refuses any that has a private address. The connection is made to the very
/// addresses that were checked.
#[derive(Debug)]
struct PublicOnly;

#[derive(Debug)]
struct Refusal;

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("its address is a private one, and was refused")
    }
}

impl std::error::Error for Refusal {}

fn is_refusal(error: &Error) -> bool {
    matches!(error, Error::Io(error) if error.get_ref().is_some_and(|inner| inner.is::<Refusal>()))
}

impl Resolver for PublicOnly {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, Error> {
        let found = DefaultResolver::default().resolve(uri, config, timeout)?;
        match found.iter().all(|socket| address::is_public(socket.ip())) {
            true => Ok(found),
            false => Err(Error::Io(io::Error::other(Refusal))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{parse, redirect};

    #[test]
    fn redirects_stay_on_http() {
        let from = parse("http://ca.example:81/lists/a.crl").unwrap();
        for (location, expected) in [
            ("https://b.example/x", Some("https://b.example/x")),
            ("//b.example/x", Some("http://b.example/x")),
            ("/x?at=1:2", Some("http://ca.example:81/x?at=1:2")),
            ("b.crl", Some("http://ca.example:81/lists/b.crl")),
            (
                "/My CA%20Ї.crl",
                Some("http://ca.example:81/My%20CA%20%D0%87.crl"),
            ),
            ("ftp://b.example/x", None),
        ] {
            let found = redirect(&from, location).ok().map(|uri| uri.to_string());
            assert_eq!(found.as_deref(), expected);
        }
    }
}
