//! Invented stories about invented companies. The session is Tuesday 9 March 2027.

mod causes;
mod digest;
mod stories;

use std::{collections::BTreeMap, sync::Arc};

use domain::{
    Ticker, Time,
    evidence::{Evidence, EvidenceKind, Provenance},
    files::DeskFiles,
    rules::Rules,
    time,
};

use super::{News, NewsReader, Reason};

const CHIPS: &str = r#"
name = "Chips"
sector_words = ["chip", "chips", "chipmaker*"]
company = [
  { ticker = "KVRA", name = "Kavira", aliases = ["Kestrel Labs"] },
  { ticker = "OSMN", name = "Osmund" },
  { ticker = "HELM", name = "Helm", aliases = ["Helm Holdings"], ambiguous = ["Helm"], false_matches = ["Helm Records"] },
]
watched = [{ name = "Halvex" }]
link = [{ from = "OSMN", relation = "supplier", to = ["KVRA"] }]
theme = [{ name = "Capex", phrases = ["capital spending"], matters = "Orders could move." }]
"#;

const REGISTRY: &str = r#"publishers = [
  { name = "Meridell Wire", trust = "high" },
  { name = "Corvane Journal", trust = "high" },
  { name = "Fabline Daily", trust = "medium" },
  { name = "Pressflow", wire = true },
  { name = "Ostrander Securities", access = "unlicensed" },
  { name = "Muckfeed", access = "blocked" },
]"#;

const WIRE: &str = "Meridell Wire";
const JOURNAL: &str = "Corvane Journal";
const TRADE: &str = "Fabline Daily";
const BLOG: &str = "Tickerloom";

struct Feed {
    rules: Rules,
    stories: Vec<Arc<Evidence>>,
}

impl Feed {
    fn new() -> Self {
        Self::of(CHIPS)
    }

    fn of(universe: &str) -> Self {
        let mut files = DeskFiles::default();
        files.insert("rules/universe.toml", universe);
        files.insert("rules/registry.toml", REGISTRY);
        files.insert("rules/standard.toml", "[news]\nfalse_positives = [\"charity golf\"]");
        Self { rules: Rules::load(&files).unwrap(), stories: Vec::new() }
    }

    /// `text` is a headline, a line break and a summary. An empty `when` leaves it undated.
    fn story(mut self, when: &str, publisher: &str, text: &str) -> Self {
        let from = Provenance {
            kind: EvidenceKind::News,
            issuer: None,
            title: text.lines().next().unwrap_or_default().into(),
            publisher: publisher.into(),
            url: format!("https://example.com/{}", self.stories.len()),
            published_at: (!when.is_empty()).then(|| at(when)),
            first_seen: at("10 05:30"),
            trust: self.rules.registry.publisher(Some(publisher), "").trust,
            clearance: Default::default(),
        };
        self.stories.push(Arc::new(Evidence::new(from, text.into())));
        self
    }

    fn reader(&self) -> NewsReader {
        NewsReader::new(&self.rules)
    }

    fn read(&self) -> News {
        self.reader().read(&self.stories, at("08 16:00"), &BTreeMap::new())
    }

    fn set_aside(&self) -> Vec<Reason> {
        self.read().set_aside.into_iter().map(|aside| aside.reason).collect()
    }
}

/// A day of March 2027 and a New York time: "09 14:30".
fn at(when: &str) -> Time {
    let (day, clock) = when.split_once(' ').unwrap();
    time::at(format!("2027-03-{day}").parse().unwrap(), clock.parse().unwrap())
}

fn ticker(symbol: &str) -> Ticker {
    symbol.parse().unwrap()
}
