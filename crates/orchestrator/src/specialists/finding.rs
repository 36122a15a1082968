//! The one structured result of a specialist.

use std::sync::Arc;

use domain::{
    Ticker,
    brief::Role,
    claim::{Claim, ClaimId},
    evidence::Evidence,
    gap::Gap,
    lead::{Lead, Materiality},
    moves::{Cause, Window},
    run::{SetAside, Stop},
};

use super::Candidate;
use crate::{
    priority::Factor,
    workbook::{Place, Point},
};

/// Nothing in it is trusted: each claim still has to pass the gate, and what rests on one that fails is dropped.
#[derive(Default)]
pub struct Finding {
    /// For the run's trace.
    pub summary: String,
    /// What it fetched.
    pub evidence: Vec<Arc<Evidence>>,
    /// Each after those that it cites.
    pub claims: Vec<Claim>,
    pub points: Vec<Point>,
    /// The points that no cut may remove, as others would mislead without them.
    pub pinned: Vec<ClaimId>,
    pub gaps: Vec<Gap>,
    /// The keys of gaps that it closes, each with a sentence that says so.
    pub closes: Vec<(String, String)>,
    pub rulings: Vec<Ruling>,
    /// For the next specialist on this lead.
    pub candidates: Vec<Candidate>,
    pub set_aside: Vec<SetAside>,
    pub stop: Option<Stop>,
    /// For the appendix.
    pub remarks: Vec<String>,
    /// The lead's, where they have changed.
    pub tickers: Option<Vec<Ticker>>,
    pub materiality: Option<Materiality>,
    /// Further reasons for its priority.
    pub factors: Vec<Factor>,
    /// Further leads to open.
    pub leads: Vec<(Lead, Vec<Factor>)>,
    /// The skill to hand the lead to. Without one the lead closes.
    pub next: Option<String>,
}

/// The cause of one flagged move.
pub struct Ruling {
    pub ticker: Ticker,
    pub window: Window,
    pub cause: Cause,
    pub claims: Vec<ClaimId>,
}

impl Finding {
    pub fn new(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..Self::default() }
    }

    /// Takes in what another finding says and rules.
    pub fn absorb(&mut self, other: Finding) {
        self.claims.extend(other.claims);
        self.points.extend(other.points);
        self.pinned.extend(other.pinned);
        self.gaps.extend(other.gaps);
        self.closes.extend(other.closes);
        self.rulings.extend(other.rulings);
    }

    pub fn add(&mut self, claim: Claim) -> ClaimId {
        let id = claim.id.clone();
        self.claims.push(claim);
        id
    }

    /// Adds a claim and offers it for a place on the page.
    pub fn say(&mut self, place: Place, claim: Claim, materiality: Materiality) -> ClaimId {
        self.offer(place, claim, Role::Fact, materiality)
    }

    pub fn say_why(&mut self, place: Place, claim: Claim) {
        self.offer(place, claim, Role::WhyItMatters, Materiality::Routine);
    }

    /// A question about what the claim `about` says.
    pub fn ask(
        &mut self,
        tickers: &[Ticker],
        question: impl Into<String>,
        about: Vec<ClaimId>,
        materiality: Materiality,
    ) {
        self.say(Place::Question, Claim::uncertainty(tickers, question, Vec::new(), about), materiality);
    }

    fn offer(&mut self, place: Place, claim: Claim, role: Role, materiality: Materiality) -> ClaimId {
        let claim = self.add(claim);
        self.points.push(Point { place, claim: claim.clone(), role, materiality, lead: None });
        claim
    }
}
