//! A flagged move and what explains it.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::{Ticker, Time, claim::ClaimId, measure::Interval};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Window {
    /// The last regular session.
    Session,
    /// From its close to now.
    Overnight,
}

/// Weakest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    #[default]
    None,
    Partial,
    Named,
}

impl Cause {
    pub fn label(self) -> &'static str {
        match self {
            Self::None => "no identified cause",
            Self::Partial => "partial cause",
            Self::Named => "named cause",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move {
    pub ticker: Ticker,
    pub window: Window,
    pub interval: Interval,
    pub percent: Decimal,
    /// `None` where the history is too short.
    pub sigma: Option<Decimal>,
    pub split: Option<Split>,
    /// Whether it is mostly the sector's move, and so part of that one lead.
    pub with_sector: bool,
    /// When half of the move was done, where intraday prices show it. A cause must be public before then.
    pub halfway_at: Option<Time>,
    pub cause: Cause,
    /// The claims that give the cause.
    pub claims: Vec<ClaimId>,
}

/// Percentage points that sum to the move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Split {
    pub market: Decimal,
    pub factor: Decimal,
    pub sector: Decimal,
    pub own: Decimal,
}

/// The Source Adjudicator's ruling on one candidate cause or one side of a conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Supported,
    PartialContext,
    NotUsable,
    Unresolved,
}

impl Verdict {
    pub fn label(self) -> &'static str {
        match self {
            Self::Supported => "supported",
            Self::PartialContext => "partial context",
            Self::NotUsable => "not usable",
            Self::Unresolved => "unresolved",
        }
    }
}
