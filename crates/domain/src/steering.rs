//! What the analyst tells the loop, besides the rules.

use serde::{Deserialize, Serialize};

use crate::{Ticker, claim::ClaimId, evidence::Hash, gap::Gap};

/// A request in plain words, as it was understood.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Focus {
    pub text: String,
    /// The companies to check. Never empty: a focus that names none covers those that it touches, or all.
    pub tickers: Vec<Ticker>,
    pub themes: Vec<String>,
    /// What else it names, such as a person or an event, to be looked for in the news.
    pub terms: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    /// The claim that was wrong. Without one, something was missed.
    pub claim: Option<ClaimId>,
    pub tickers: Vec<Ticker>,
    /// In the analyst's words.
    pub note: String,
}

/// Something that happened between daily briefs, which the next one takes in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Memo {
    /// By a question of the analyst's, or by a focus or event run.
    GapOpened(Gap),
    GapClosed {
        key: String,
        note: String,
    },
    /// The hash of a passage that the analyst withdrew, which is never quoted again.
    Withdrawn(Hash),
    /// A line for the header, such as that an earlier brief was corrected.
    Notice(String),
}
