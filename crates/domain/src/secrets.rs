//! Keys, tokens and webhook addresses by variable name. They are never part of the rules, so no run stores them.

use std::collections::BTreeMap;

use secrecy::SecretString;

#[derive(Clone, Debug, Default)]
pub struct Secrets(BTreeMap<String, SecretString>);

impl Secrets {
    pub fn get(&self, name: &str) -> Option<&SecretString> {
        self.0.get(name)
    }
}

/// A later value replaces an earlier one, and an empty one counts as unset.
impl<N: Into<String>, V: AsRef<str>> FromIterator<(N, V)> for Secrets {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(pairs: I) -> Self {
        let set = pairs.into_iter().filter(|(_, value)| !value.as_ref().trim().is_empty());
        Self(set.map(|(name, value)| (name.into(), value.as_ref().trim().into())).collect())
    }
}
