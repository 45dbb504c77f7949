//! HTTPS, with the system's roots.

use std::sync::Arc;

use ureq::Proxy;
use ureq::http::Uri;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

/// Reading the roots takes milliseconds, so it is done only for a request that needs them.
pub(crate) fn config(uri: &Uri, proxy: Option<&Proxy>) -> TlsConfig {
    let mut hops = proxy.map(Proxy::uri).into_iter().chain([uri]);
    if !hops.any(|hop| hop.scheme_str() == Some("https")) {
        return TlsConfig::default();
    }
    let roots = rustls_native_certs::load_native_certs().certs;
    let roots = (roots.iter()).map(|root| Certificate::from_der(root).to_owned());
    #[allow(
        deprecated,
        reason = "it has no post-quantum key exchange, but builds far faster"
    )]
    let provider = rustls::crypto::ring::default_provider();
    TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(provider))
        .root_certs(RootCerts::from(roots))
        .build()
}
