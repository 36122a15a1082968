//! The source registry: how far each publisher is trusted, and whether it may be used at all.

use serde::Deserialize;
use url::Url;

use crate::evidence::{Clearance, Trust};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Registry {
    #[serde(rename = "publishers")]
    entries: Vec<Publisher>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Publisher {
    /// As it is cited.
    pub name: String,
    #[serde(default)]
    pub aliases: Vec<String>,
    #[serde(default)]
    pub domains: Vec<String>,
    #[serde(default)]
    pub trust: Trust,
    #[serde(default)]
    pub access: Access,
    #[serde(default)]
    pub clearance: Clearance,
    /// A press wire carries other people's releases, which are primary only for the company that issued them.
    #[serde(default)]
    pub wire: bool,
}

/// Most open first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    #[default]
    Allowed,
    /// What a feed supplies may be used; the article is not opened.
    Paywalled,
    /// Its existence may be noted; its content reaches no model and no brief.
    Unlicensed,
    Blocked,
}

impl Registry {
    pub fn publishers(&self) -> &[Publisher] {
        &self.entries
    }

    /// The entry for a story: by the outlet that the feed names, or else by the link's domain. A ban on either holds.
    pub fn lookup(&self, named: Option<&str>, url: &str) -> Option<&Publisher> {
        let host = host(url);
        let by_host = self.entries.iter().filter(|entry| host.as_deref().is_some_and(|host| entry.owns(host)));
        let Some(named) = named else { return by_host.max_by_key(|entry| entry.access) };
        let by_name = self.entries.iter().filter(|entry| entry.is_called(named));
        by_host.filter(|entry| entry.access >= Access::Unlicensed).chain(by_name).max_by_key(|entry| entry.access)
    }

    /// Like [`Self::lookup`], with an unknown publisher as a low-trust entry under its own name.
    pub fn publisher(&self, named: Option<&str>, url: &str) -> Publisher {
        self.lookup(named, url).cloned().unwrap_or_else(|| {
            let name = named.map(crate::text::one_line).or_else(|| host(url));
            Publisher { name: name.unwrap_or_else(|| "An unnamed outlet".into()), ..Publisher::default() }
        })
    }
}

impl Publisher {
    /// The exact domain or a subdomain of it; a name inside some other host does not count.
    fn owns(&self, host: &str) -> bool {
        self.domains.iter().any(|domain| {
            let domain = domain.trim_start_matches("www.").to_ascii_lowercase();
            host.strip_suffix(&domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        })
    }

    fn is_called(&self, name: &str) -> bool {
        fn letters(text: &str) -> impl Iterator<Item = char> {
            text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
        }
        let mut names = std::iter::once(&self.name).chain(&self.aliases).chain(&self.domains);
        let name = name.trim_start_matches("www.");
        names.any(|known| match known.strip_suffix('*') {
            Some(start) => name.starts_with(start),
            None => letters(known).eq(letters(name)),
        })
    }
}

fn host(url: &str) -> Option<String> {
    Some(Url::parse(url).ok()?.host_str()?.trim_start_matches("www.").trim_end_matches('.').to_owned())
}
