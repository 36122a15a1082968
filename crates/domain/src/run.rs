//! The record of one run: its three ledgers, its page and how it got there. With its evidence it renders the brief.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::{
    Ticker, Time,
    brief::{Item, Section, Status},
    claim::{ClaimId, ClaimRow},
    evidence::EvidenceId,
    gap::{Gap, GapId},
    lead::{Lead, LeadId},
    moves::Move,
    source::{Check, Need},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// Such as "2027-03-10" for a daily brief and "2027-03-10-1405" for any other.
    pub id: String,
    pub kind: RunKind,
    /// The universe's name.
    pub title: String,
    pub as_of: Time,
    /// Whether the morning is made up, as the demo's is.
    pub invented: bool,
    /// Lines under the title, such as "Late" or how a focus was understood.
    pub notices: Vec<String>,
    /// The header's data-quality flags, such as "5 of 6 feeds current".
    pub quality: Vec<String>,
    /// Empty when the critic and the auditor passed it.
    pub stops: Vec<Stop>,
    pub companies: Vec<CompanyReport>,
    pub moves: Vec<Move>,
    /// Page one, in order.
    pub items: Vec<Item>,
    pub leads: Vec<Lead>,
    pub claims: BTreeMap<ClaimId, ClaimRow>,
    pub gaps: Vec<Gap>,
    pub set_aside: Vec<SetAside>,
    /// What the critic and the auditor failed in each revision cycle. A passed run's last cycle is empty.
    pub cycles: Vec<Vec<Failure>>,
    /// Lines for the appendix, such as a lesson that fired.
    pub remarks: Vec<String>,
    pub usage: Usage,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunKind {
    Daily,
    #[default]
    Manual,
    Event,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompanyReport {
    pub ticker: Ticker,
    pub name: String,
    pub status: Status,
    pub checks: Vec<Check>,
    pub prices: Option<EvidenceId>,
}

/// Why a brief is partial.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stop {
    pub reason: StopReason,
    /// For the reader, such as "SEC filings unavailable".
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StopReason {
    Cutoff,
    ToolBudget,
    TokenBudget,
    CostBudget,
    RevisionLimit,
    NoProgress,
    FeedDown,
    Contradiction,
    LicenceBlock,
    ModelFailed,
}

/// A story or filing that was left off the page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetAside {
    pub url: String,
    /// Empty where the source may not be shown.
    pub title: String,
    pub tickers: Vec<Ticker>,
    /// A singular noun for counting, such as "reprint" or "law-firm notice".
    pub kind: String,
    /// The rule or fact that decided it.
    pub why: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub criterion: Criterion,
    pub section: Section,
    pub target: Target,
    pub problem: String,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Criterion {
    Coverage,
    Evidence,
    Materiality,
    CausalityDiscipline,
    AnalystUtility,
    Format,
    /// One of the analyst's own, by name.
    Added(String),
}

impl Criterion {
    pub fn label(&self) -> String {
        let label = match self {
            Self::Coverage => "coverage",
            Self::Evidence => "evidence",
            Self::Materiality => "materiality",
            Self::CausalityDiscipline => "causality discipline",
            Self::AnalystUtility => "analyst utility",
            Self::Format => "format",
            Self::Added(name) => name,
        };
        label.to_owned()
    }
}

/// The claim at fault, or the item that is missing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Claim(ClaimId),
    Company(Ticker),
    Lead(LeadId),
    Theme(String),
    Page,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Gather,
    Rewrite,
    Remove,
    Escalate,
    MarkUnresolved,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub tool_calls: u64,
    /// By role, such as "writer". Empty when no model was called.
    pub models: BTreeMap<String, ModelUsage>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModelUsage {
    pub calls: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub usd: Decimal,
}

impl CompanyReport {
    /// Whether this kind of source is configured, and yet no check of it completed.
    pub fn lacks(&self, need: Need) -> bool {
        let mut checks = self.checks.iter().filter(|check| check.need == need && !check.supplementary).peekable();
        checks.peek().is_some() && !checks.any(|check| check.outcome.is_complete())
    }

    /// Whether it has earned the right to be called quiet.
    pub fn is_checked(&self) -> bool {
        let mut required =
            self.checks.iter().filter(|check| check.need.is_required() && !check.supplementary).peekable();
        required.peek().is_some() && required.all(|check| !self.lacks(check.need))
    }
}

impl Usage {
    pub fn total(&self) -> ModelUsage {
        self.models.values().fold(ModelUsage::default(), |sum, role| sum.plus(*role))
    }
}

impl ModelUsage {
    pub fn tokens(self) -> u64 {
        self.input_tokens.saturating_add(self.output_tokens)
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            calls: self.calls + other.calls,
            input_tokens: self.input_tokens.saturating_add(other.input_tokens),
            output_tokens: self.output_tokens.saturating_add(other.output_tokens),
            usd: self.usd.saturating_add(other.usd),
        }
    }
}

/// What stands between a brief's id and the number of its corrected version.
pub const VERSION: &str = "-v";

pub fn is_correction(id: &str) -> bool {
    id.contains(VERSION)
}

impl Run {
    /// A run that has found nothing yet.
    pub fn new(id: impl Into<String>, kind: RunKind, title: impl Into<String>, as_of: Time) -> Self {
        Self {
            id: id.into(),
            kind,
            title: title.into(),
            as_of,
            invented: false,
            notices: Vec::new(),
            quality: Vec::new(),
            stops: Vec::new(),
            companies: Vec::new(),
            moves: Vec::new(),
            items: Vec::new(),
            leads: Vec::new(),
            claims: BTreeMap::new(),
            gaps: Vec::new(),
            set_aside: Vec::new(),
            cycles: Vec::new(),
            remarks: Vec::new(),
            usage: Usage::default(),
        }
    }

    pub fn is_partial(&self) -> bool {
        !self.stops.is_empty()
    }

    pub fn section(&self, section: Section) -> impl Iterator<Item = &Item> + Clone {
        self.items.iter().filter(move |item| item.section == section)
    }

    pub fn gap(&self, id: GapId) -> Option<&Gap> {
        self.gaps.iter().find(|gap| gap.id == id)
    }
}
