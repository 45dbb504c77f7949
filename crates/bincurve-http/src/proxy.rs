//! Which proxy a request goes through, by the variables that curl reads.

use std::io;

use ureq::http::Uri;
use ureq::{Error, Proxy};

/// The variable's name and its value, in lower case or else in upper. An empty one is not set.
fn variable(name: &str) -> Option<(String, String)> {
    [name.into(), name.to_uppercase()]
        .into_iter()
        .find_map(|name: String| {
            let value = std::env::var_os(&name)?.to_string_lossy().trim().to_owned();
            (!value.is_empty()).then_some((name, value))
        })
}

/// The scheme's own variable comes before `ALL_PROXY`. One that cannot be used is an error, since
/// whoever set it does not want the request to go straight.
pub(crate) fn of(uri: &Uri) -> Result<Option<Proxy>, Error> {
    let own = format!("{}_proxy", uri.scheme_str().unwrap_or_default());
    let Some((name, value)) = variable(&own).or_else(|| variable("all_proxy")) else {
        return Ok(None);
    };
    if is_exempt(uri)? {
        return Ok(None);
    }
    // The value may have a password in it.
    let unusable = |_| io::Error::other(format!("{name} is not the address of a proxy"));
    Ok(Some(Proxy::new(&value).map_err(unusable)?))
}

/// Whether `NO_PROXY` names the host. ureq matches hosts only on behalf of some proxy.
fn is_exempt(uri: &Uri) -> Result<bool, Error> {
    let (_, list) = variable("no_proxy").unwrap_or_default();
    let hosts = list
        .split(',')
        .map(str::trim)
        .filter(|host| !host.is_empty());
    let any = Proxy::builder(ureq::ProxyProtocol::Http);
    Ok((hosts.fold(any, |any, host| any.no_proxy(host)).build()?).is_no_proxy(uri))
}
