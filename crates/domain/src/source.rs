//! What the loop asks of the outside world, and what comes back. Requests and answers are plain data for the journal.

use std::sync::Arc;

use async_trait::async_trait;
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::{
    Ticker, Time,
    evidence::{Clearance, Hash},
    prices::Prices,
};

/// Stories from this long before a window show which of its events are old.
pub const NEWS_BACKGROUND: chrono::TimeDelta = chrono::TimeDelta::days(4);

#[async_trait]
pub trait Source: Send + Sync {
    fn info(&self) -> SourceInfo;
    /// Whether it can answer such a request. No I/O: this only plans the scan.
    fn serves(&self, request: &Request) -> bool;
    /// `as_of` only bounds the work: the caller hides whatever is later, with [`Answer::visible_at`].
    async fn fetch(&self, request: &Request, as_of: Time) -> Result<Answer, SourceError>;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceInfo {
    /// As it is cited, and unique among a run's sources: "Yahoo Finance chart".
    pub name: String,
    /// A supplementary source adds to a check but can neither complete nor fail it.
    pub supplementary: bool,
    pub clearance: Clearance,
    /// For prices, the feed and its delay: "consolidated, 15 minutes delayed".
    pub delay: Option<String>,
}

/// A kind of source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Need {
    Prices,
    Premarket,
    Filings,
    News,
    Transcripts,
    Calendar,
    Estimates,
    Notes,
}

impl Need {
    pub const ALL: [Need; 8] = [
        Self::Prices,
        Self::Premarket,
        Self::Filings,
        Self::News,
        Self::Transcripts,
        Self::Calendar,
        Self::Estimates,
        Self::Notes,
    ];

    /// No company is quiet unless these were checked, and a brief without one is partial.
    pub fn is_required(self) -> bool {
        matches!(self, Self::Prices | Self::Filings | Self::News)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Prices => "prices",
            Self::Premarket => "premarket prices",
            Self::Filings => "filings",
            Self::News => "news",
            Self::Transcripts => "transcripts",
            Self::Calendar => "calendar",
            Self::Estimates => "estimates",
            Self::Notes => "notes",
        }
    }
}

/// Prices and trades come from the first source that answers; everything else from all that serve it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// Daily bars, with splits and dividends.
    Prices {
        symbol: Ticker,
        from: NaiveDate,
    },
    /// Intraday prices, extended hours included, as far back towards `since` as the feed goes.
    Trades {
        symbol: Ticker,
        since: Time,
    },
    /// Full submissions that were accepted after `since`, or became public after it.
    Filings {
        ticker: Ticker,
        since: Time,
    },
    /// The latest submission of this form accepted before `before`; for an 8-K, the latest with `item`.
    PriorFiling {
        ticker: Ticker,
        form: String,
        item: Option<String>,
        before: Time,
    },
    /// One company's stories, or with no ticker all that the source has. A source serves one of the two.
    /// It also gives those that it has from [`NEWS_BACKGROUND`] before `since`, but is complete without them.
    News {
        ticker: Option<Ticker>,
        since: Time,
    },
    /// The body of a story that a feed linked to, as one story whose summary is the body.
    Article {
        url: String,
    },
    /// Calls and presentations public after `since`, and if there is one, the one before it too.
    Transcripts {
        ticker: Ticker,
        since: Time,
    },
    Events {
        from: NaiveDate,
        to: NaiveDate,
    },
    Estimates,
    /// `known` holds the stamps of notes already indexed, which come back with their stamp and no bytes.
    Notes {
        known: Vec<String>,
    },
}

impl Request {
    pub fn need(&self) -> Need {
        match self {
            Self::Prices { .. } => Need::Prices,
            Self::Trades { .. } => Need::Premarket,
            Self::Filings { .. } | Self::PriorFiling { .. } => Need::Filings,
            Self::News { .. } | Self::Article { .. } => Need::News,
            Self::Transcripts { .. } => Need::Transcripts,
            Self::Events { .. } => Need::Calendar,
            Self::Estimates => Need::Estimates,
            Self::Notes { .. } => Need::Notes,
        }
    }

    /// `None` for a request that covers every company.
    pub fn ticker(&self) -> Option<&Ticker> {
        match self {
            Self::Prices { symbol: ticker, .. }
            | Self::Trades { symbol: ticker, .. }
            | Self::Filings { ticker, .. }
            | Self::PriorFiling { ticker, .. }
            | Self::Transcripts { ticker, .. } => Some(ticker),
            Self::News { ticker, .. } => ticker.as_ref(),
            Self::Article { .. } | Self::Events { .. } | Self::Estimates | Self::Notes { .. } => None,
        }
    }
}

/// An answer with nothing in it confirms that there is nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Answer {
    pub prices: Option<Prices>,
    pub stories: Vec<Story>,
    pub files: Vec<File>,
    pub events: Vec<Event>,
    /// Why the answer may be missing something, which makes the check incomplete.
    pub incomplete: Vec<Problem>,
    /// Single items that could not be read, such as one bad line. Each becomes a gap; the check still completes.
    pub skipped: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Story {
    pub title: String,
    /// Plain text.
    pub summary: String,
    /// Where the feed names the outlet. Otherwise the host of `url` does.
    pub publisher: Option<String>,
    pub url: String,
    /// `None` is unknown, never now. A bare date is the end of that day.
    pub published_at: Option<Time>,
    /// The vendor's tags, which are only hints.
    pub tickers: Vec<Ticker>,
    /// Set when it comes from that company's own channel.
    pub issuer: Option<Ticker>,
}

/// A submission, transcript, note or sheet, unread.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct File {
    /// With its extension.
    pub name: String,
    /// Holds a filing's accession number; ends in a local file's name.
    pub url: String,
    pub ticker: Option<Ticker>,
    pub published_at: Option<Time>,
    /// Changes when a local file does.
    pub stamp: Option<String>,
    pub content: Content,
}

/// Bytes that serialise as their hash alone, so that the journal stores them once.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Content {
    pub hash: Hash,
    #[serde(skip)]
    pub bytes: Arc<[u8]>,
}

impl Content {
    pub fn new(bytes: impl Into<Arc<[u8]>>) -> Self {
        let bytes = bytes.into();
        Self { hash: Hash::of(&[&bytes]), bytes }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub kind: EventKind,
    pub tickers: Vec<Ticker>,
    pub title: String,
    /// A date stays a date: midnight UTC is not the evening before.
    pub date: NaiveDate,
    pub timing: Timing,
    /// Confirmed by the company, rather than estimated by a vendor.
    pub confirmed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    Earnings,
    InvestorDay,
    AnalystDay,
    Product,
    Conference,
    Lockup,
    Regulatory,
    Dividend,
    Split,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Timing {
    Unknown,
    BeforeOpen,
    AfterClose,
    At(Time),
}

/// A cause and its fix, in words fit for the brief: no secret, no URL with a key, and none of the server's own text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{cause}. {fix}.")]
pub struct Problem {
    /// Without a full stop: "prices/NVDA.csv line 4 has no close".
    pub cause: String,
    /// An instruction, without a full stop: "Add a close, or remove the line".
    pub fix: String,
}

impl Problem {
    pub fn new(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { cause: cause.into(), fix: fix.into() }
    }
}

/// A request that failed, after any retries.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum SourceError {
    #[error("{0}")]
    Failed(Problem),
    /// The plan or the registry does not license it.
    #[error("{0}")]
    Unlicensed(Problem),
}

impl SourceError {
    pub fn problem(&self) -> &Problem {
        let (Self::Failed(problem) | Self::Unlicensed(problem)) = self;
        problem
    }
}

impl From<Problem> for SourceError {
    fn from(problem: Problem) -> Self {
        Self::Failed(problem)
    }
}

impl Answer {
    /// The answer as it stood at `as_of`. This is the one place that hides the future.
    pub fn visible_at(mut self, as_of: Time) -> Self {
        if let Some(prices) = &mut self.prices {
            prices.settle(as_of);
        }
        self.stories.retain(|story| story.published_at.is_none_or(|time| time <= as_of));
        self.files.retain(|file| file.published_at.is_none_or(|time| time <= as_of));
        self
    }

    /// A feed that lacks the close of `day` has not answered, whatever else it sent.
    pub fn require_close(&mut self, day: NaiveDate) {
        let mut bars = self.prices.iter().flat_map(|prices| &prices.bars);
        if self.incomplete.is_empty() && !bars.any(|bar| bar.date == day && !bar.close.is_zero()) {
            let fix =
                "If the market was shut, add that day to `closures` in rules/standard.toml; otherwise check the feed";
            self.incomplete.push(Problem::new(format!("it has no close for {}", day.format("%a %-d %b")), fix));
        }
    }

    pub fn outcome(&self) -> Outcome {
        let priced = self.prices.as_ref().is_some_and(|prices| !prices.bars.is_empty() || !prices.trades.is_empty());
        if !self.incomplete.is_empty() {
            Outcome::Incomplete
        } else if priced || !self.stories.is_empty() || !self.files.is_empty() || !self.events.is_empty() {
            Outcome::Found
        } else {
            Outcome::None
        }
    }
}

/// How one check of one source for one company ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub need: Need,
    pub source: String,
    pub supplementary: bool,
    pub outcome: Outcome,
    pub problem: Option<Problem>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Found,
    None,
    Incomplete,
    Failed,
}

impl Outcome {
    pub fn label(self) -> &'static str {
        match self {
            Self::Found => "found",
            Self::None => "none",
            Self::Incomplete => "incomplete",
            Self::Failed => "failed",
        }
    }

    pub fn is_complete(self) -> bool {
        matches!(self, Self::Found | Self::None)
    }
}
