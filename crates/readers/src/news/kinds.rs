//! The kinds of event, as `rules/words/news-events.toml` lists them.

use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kind {
    /// Such as "results" or "rating change".
    pub name: String,
    /// From 1 to 5.
    pub weight: i32,
    #[serde(default)]
    pub is_broker_note: bool,
    pub(super) reach: Reach,
    pub(super) tone: Option<Tone>,
    pub(super) occasion: Option<String>,
    pub(super) phrases: Vec<String>,
}

/// Whom an event belongs to, narrowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Reach {
    Company,
    Parties,
    Sector,
    Market,
}

/// Which way a price went, or would be expected to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Tone {
    Good,
    Bad,
}

#[derive(Deserialize)]
struct File {
    kind: Vec<Kind>,
}

pub(super) static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(|| {
    let file = toml::from_str::<File>(include_str!("../../../../rules/words/news-events.toml"));
    file.expect("the built-in kinds of event are valid").kind
});

impl Kind {
    /// Whether it is worth a line in the brief.
    pub fn is_notable(&self) -> bool {
        self.weight >= 3
    }

    /// Whether it can explain a move that no story ties to it.
    pub fn is_major(&self) -> bool {
        self.weight >= 4
    }

    /// Whether it comes with a company's results, of which there is one set a day and which can move a stock either way.
    pub fn is_earnings(&self) -> bool {
        self.occasion() == "earnings"
    }

    /// The same for kinds that come as one event, as results and guidance do.
    pub(super) fn occasion(&self) -> &str {
        self.occasion.as_deref().unwrap_or(&self.name)
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
