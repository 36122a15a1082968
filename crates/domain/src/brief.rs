//! Page one as data: items that point to claims. The publisher adds only labels and markers.

use serde::{Deserialize, Serialize};

use crate::{
    Ticker,
    claim::ClaimId,
    gap::GapId,
    moves::{Cause, Window},
    run::RunKind,
};

pub const PARTIAL_LINE: &str = "Partial brief: unresolved gaps remain.";
pub const GAP_LEDGER: &str = "Gap ledger";
pub const APPENDIX: &str = "Source appendix";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Section {
    /// The lines under the title.
    Header,
    Summary,
    Themes,
    Companies,
    Unexplained,
    Gaps,
    Questions,
}

impl Section {
    /// The sections of page one, in order. The appendix follows them.
    pub const ORDER: [Section; 6] =
        [Self::Summary, Self::Themes, Self::Companies, Self::Unexplained, Self::Gaps, Self::Questions];

    pub fn heading(self) -> &'static str {
        match self {
            Self::Header => "Header",
            Self::Summary => "Sector summary",
            Self::Themes => "Top themes",
            Self::Companies => "Company watch",
            Self::Unexplained => "Market moves without identified cause",
            Self::Gaps => "Source conflicts and data gaps",
            Self::Questions => "Outstanding analyst questions",
        }
    }
}

/// The headings of page one in order, each with its section. In a partial brief the gaps move up to [`GAP_LEDGER`],
/// and their usual heading only points there.
pub fn outline(kind: RunKind, partial: bool) -> Vec<(Section, &'static str)> {
    let mut outline = match kind {
        RunKind::Daily | RunKind::Manual => Section::ORDER.map(|section| (section, section.heading())).to_vec(),
        RunKind::Event => vec![
            (Section::Summary, "What changed"),
            (Section::Unexplained, "Why"),
            (Section::Companies, "Who matters"),
            (Section::Gaps, "Still unknown"),
            (Section::Questions, "Investigate next"),
        ],
    };
    if partial {
        outline.insert(1, (Section::Gaps, GAP_LEDGER));
    }
    outline
}

/// Most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Material,
    Unresolved,
    Minor,
    None,
}

impl Status {
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Material => "a verified item is over a threshold or bears on the thesis",
            Self::Unresolved => "a move lacks a cause of its own, sources conflict, or a check did not complete",
            Self::Minor => "something new was verified, below the thresholds",
            Self::None => "every required check completed and found nothing",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Material => "material update",
            Self::Unresolved => "unresolved",
            Self::Minor => "minor update",
            Self::None => "no material update",
        }
    }
}

/// A bullet, or in the header and the summary a run of sentences.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub section: Section,
    pub subject: Subject,
    pub sentences: Vec<Sentence>,
}

/// What an item is about, which gives its bold opening.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// No opening: header, summary and questions.
    Plain,
    /// "Export controls (NVDA, AMD; day 2)." `day` is 1 for a new theme.
    Theme { name: String, tickers: Vec<Ticker>, day: usize },
    /// "NVDA -6.9% Wed, material update." Several companies share a line as "Unresolved: A, B."
    Companies { status: Status, companies: Vec<Priced> },
    /// "MRVL -3.8% premarket, partial cause."
    Moves { window: Window, cause: Cause, companies: Vec<Priced> },
    /// "g1, new."
    Gap(GapId),
}

/// A company, shown as the claim that gives its ticker and price change, or else as its bare ticker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Priced {
    pub ticker: Ticker,
    pub price: Option<ClaimId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sentence {
    pub claim: ClaimId,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Fact,
    /// Opens with its label, such as "Named cause:".
    Cause(Cause),
    /// Opens with "Why it matters:".
    WhyItMatters,
}

impl Item {
    pub fn companies(&self) -> &[Priced] {
        match &self.subject {
            Subject::Companies { companies, .. } | Subject::Moves { companies, .. } => companies,
            _ => &[],
        }
    }

    /// Every claim that the item shows, in order.
    pub fn claims(&self) -> impl Iterator<Item = &ClaimId> + Clone {
        let prices = self.companies().iter().filter_map(|company| company.price.as_ref());
        prices.chain(self.sentences.iter().map(|sentence| &sentence.claim))
    }
}
