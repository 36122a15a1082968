use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// A listing's symbol in upper case. It holds no separator, so it is safe in a file name or a URL path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Ticker(String);

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a ticker; write up to 15 letters, digits, dots or dashes, such as \"BRK.B\"")]
pub struct NotATicker(String);

impl Ticker {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// "A, B, C".
    pub fn list<'a>(tickers: impl IntoIterator<Item = &'a Ticker>) -> String {
        tickers.into_iter().map(Ticker::as_str).collect::<Vec<_>>().join(", ")
    }
}

impl FromStr for Ticker {
    type Err = NotATicker;

    fn from_str(text: &str) -> Result<Self, NotATicker> {
        let symbol = text.trim();
        let allowed = symbol.chars().all(|c| c.is_ascii_alphanumeric() || ".-^=".contains(c));
        if allowed && symbol.len() <= 15 && symbol.contains(|c: char| c.is_ascii_alphanumeric()) {
            Ok(Self(symbol.to_ascii_uppercase()))
        } else {
            Err(NotATicker(text.to_owned()))
        }
    }
}

impl TryFrom<String> for Ticker {
    type Error = NotATicker;

    fn try_from(text: String) -> Result<Self, NotATicker> {
        text.parse()
    }
}

impl fmt::Display for Ticker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
