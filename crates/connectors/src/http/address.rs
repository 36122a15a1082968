//! Keeps links and redirects that come from outside away from this machine and its network.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

/// Refuses a name as it is resolved, so the address that was checked is the one connected to.
pub struct PublicOnly;

#[derive(Debug, thiserror::Error)]
#[error("not a public address")]
pub struct Private;

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let found: Vec<_> = tokio::net::lookup_host((name.as_str(), 0)).await?.collect();
            if found.iter().all(|address| is_public(address.ip())) || is_proxy(name.as_str()) {
                Ok(Box::new(found.into_iter()) as Addrs)
            } else {
                Err(Private.into())
            }
        })
    }
}

/// Whether the rules list its host, or its host and port.
pub fn is_listed(url: &Url, hosts: &[String]) -> bool {
    let host = url.host_str().unwrap_or_default();
    let with_port = format!("{host}:{}", url.port_or_known_default().unwrap_or_default());
    hosts.iter().any(|listed| listed.eq_ignore_ascii_case(host) || listed.eq_ignore_ascii_case(&with_port))
}

/// What can be told without resolving it.
pub fn may_be_public(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
        && url.host().is_some_and(|host| match host {
            Host::Domain(name) => name.trim_end_matches('.').contains('.') && !is_proxy(name),
            Host::Ipv4(address) => is_public(address.into()),
            Host::Ipv6(address) => is_public(address.into()),
        })
}

/// A firm's proxy is on its own network, and requests have to go through it.
fn is_proxy(name: &str) -> bool {
    let variables = ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"];
    let mut proxies = variables.into_iter().flat_map(std::env::var);
    proxies.any(|proxy| proxy.split(['/', '@', ':']).any(|part| part.eq_ignore_ascii_case(name)))
}

fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => {
            let reserved =
                matches!(address.octets(), [0 | 224.., ..] | [100, 64..128, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]);
            !(reserved || address.is_private() || address.is_loopback() || address.is_link_local())
        }
        IpAddr::V6(address) => match address.segments() {
            // A network with only IPv6 reaches IPv4 hosts through this prefix.
            [0x64, 0xff9b, ..] => is_public(embedded(address).into()),
            [first, ..] => (0x2000..0x4000).contains(&first) && first != 0x2002,
        },
    }
}

fn embedded(address: Ipv6Addr) -> Ipv4Addr {
    let [.., a, b, c, d] = address.octets();
    Ipv4Addr::new(a, b, c, d)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_public_web_address_passes_however_it_is_spelled() {
        let passes = |url: &str| may_be_public(&url.parse().unwrap());
        for host in ["2130706433", "0x7f.1", "10.1.2.3", "169.254.0.9", "100.64.0.1", "0.0.0.0", "intranet", "[::1]"] {
            assert!(!passes(&format!("http://{host}/")), "{host}");
        }
        for host in ["[::ffff:192.168.0.1]", "[fd00::1]", "[fe80::1]", "[64:ff9b::10.0.0.1]"] {
            assert!(!passes(&format!("http://{host}/")), "{host}");
        }
        assert!(!passes("file:///notes.txt"));
        assert!(passes("https://news.example/a") && passes("http://203.0.114.1/"));
    }

    #[tokio::test]
    async fn a_name_that_resolves_to_this_machine_is_refused() {
        assert!(PublicOnly.resolve("localhost".parse().unwrap()).await.err().unwrap().is::<Private>());
    }
}
