//! The events that could explain a move, ranked, each with who backs it and what speaks against it.

use std::cmp::Reverse;

use domain::{Ticker, evidence::EvidenceKind, moves::Cause};

use super::{
    News, case::Case, event::Event, kinds::Kind, names::Party, query::CauseQuery, report::Quote, sentence::Sentence,
    statement::amounts, testimony::Testimony,
};

/// Only this many of the weightiest sentences are compared with each other.
const MOST_TESTIMONY: usize = 200;
/// What a company's own filing adds to the rank of an event.
const FILING_RANK: i32 = 12;

#[derive(Clone, Debug)]
pub struct Candidate {
    /// The passage that best states the event. A filing's own, if one tells of it.
    pub quote: Quote,
    /// The best passage of each other independent, credible origin, best first.
    pub backing: Vec<Quote>,
    /// The independent, credible origins of the event, that of `quote` included.
    pub origins: Vec<String>,
    pub kind: Option<&'static Kind>,
    pub scope: Scope,
    /// Whether the company itself disclosed it.
    pub is_primary: bool,
    pub objection: Option<Objection>,
    /// Whether `quote` reads as good news beside a fall, or as bad news beside a rise.
    pub is_contrary: bool,
    /// Whether it could be the whole cause of the move asked about, is confirmed, and is known to have come first.
    pub(super) can_be_named: bool,
    pub(super) rank: i32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scope {
    Company,
    /// A read-through from this ticker or watched company.
    Peer(String),
    Sector,
    Macro,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Objection {
    /// Too slight an event, or too thinly sourced, to explain a move that no story ties to it.
    TooSlight,
    PointsTheOtherWay,
    AlreadyTradedOn,
    AfterTheMove,
}

impl Objection {
    pub fn label(self) -> &'static str {
        match self {
            Self::TooSlight => "too slight to explain the move",
            Self::PointsTheOtherWay => "points the other way",
            Self::AlreadyTradedOn => "already traded on",
            Self::AfterTheMove => "came after the move",
        }
    }
}

impl Candidate {
    pub fn strength(&self) -> Cause {
        match self.objection {
            Some(_) => Cause::None,
            None if self.can_be_named && (self.is_primary || !self.quote.is_hedged) => Cause::Named,
            None => Cause::Partial,
        }
    }
}

impl News {
    /// Best first; those with an objection come last. A story that only restates the move gives no candidate.
    pub fn causes(&self, query: &CauseQuery) -> Vec<Candidate> {
        let events = self.testimony(query);
        let mut told: Vec<(Candidate, Option<&Event>)> = (events.iter())
            .filter_map(|all| {
                Some((Case::new(self, query, all)?.candidate(|_| true)?, all.first().map(|first| first.event)))
            })
            .collect();
        if let Some(ticker) = &query.ticker {
            query.filings.iter().for_each(|filing| add_filing(&mut told, query, ticker, filing));
        }
        let mut candidates: Vec<_> = told.into_iter().map(|(candidate, _)| candidate).collect();
        candidates.sort_by_key(|candidate| (candidate.objection, Reverse(candidate.rank)));
        candidates
    }

    /// The cause of an earlier day's move: a notable event of the company's own, in a new, credible passage that
    /// identifies that move.
    pub fn belated_cause(&self, query: &CauseQuery) -> Option<Candidate> {
        let looks_back = |testimony: &Testimony| {
            testimony.report.published_at >= self.since && testimony.report.is_credible() && testimony.identifies(query)
        };
        let events = self.testimony(query);
        let candidates = events.iter().filter_map(|all| Case::new(self, query, all)?.candidate(looks_back));
        candidates
            .filter(|found| found.scope == Scope::Company && found.kind.is_some_and(Kind::is_notable))
            .filter(|found| found.objection.is_none() && !found.is_contrary)
            .min_by_key(|found| Reverse(found.rank))
    }

    /// The sentences that bear on the move, by event.
    fn testimony(&self, query: &CauseQuery) -> Vec<Vec<Testimony<'_>>> {
        let reports = &self.reports[self.reports.partition_point(|report| report.published_at < query.start)..];
        let statements =
            reports.iter().flat_map(|report| report.statements.iter().map(move |statement| (report, statement)));
        let mut heard: Vec<_> = statements
            .filter_map(|(report, statement)| Testimony::hear(&self.universe, query, report, statement))
            .collect();
        heard.sort_by_key(|testimony| (testimony.objection, Reverse(testimony.weight())));
        let mut events: Vec<Vec<Testimony>> = Vec::new();
        for testimony in heard.into_iter().take(MOST_TESTIMONY) {
            let is_same = |other: &Testimony| other.scope == testimony.scope && other.event.is_same_as(testimony.event);
            match events.iter_mut().find(|event| event.iter().take(3).any(is_same)) {
                Some(event) => event.push(testimony),
                None => events.push(vec![testimony]),
            }
        }
        for event in &mut events {
            let tied = event.first().filter(|first| first.objection.is_none());
            event.extend(tied.map(|first| first.witnesses(self, query)).unwrap_or_default());
        }
        events
    }
}

/// Makes a filing the first source of the event that it tells of, or else a candidate of its own.
fn add_filing(told: &mut Vec<(Candidate, Option<&Event>)>, query: &CauseQuery, ticker: &Ticker, filing: &Quote) {
    let filer = Party::Covered(ticker.clone());
    let event = Sentence::new(&filing.evidence.text, filing.span.clone(), false, &[], Some(&filer)).own_event();
    let timing = match filing.evidence.from.published_at {
        Some(published) if published < query.start => Some(Objection::AlreadyTradedOn),
        Some(published) if published <= query.deadline() => None,
        _ => Some(Objection::AfterTheMove),
    };
    let sums = amounts(filing.text());
    let same = told.iter_mut().find(|(candidate, told)| {
        let has_its_sum =
            amounts(candidate.quote.text()).iter().any(|sum| sums.iter().any(|filed| filed.agrees_with(sum)));
        candidate.scope == Scope::Company
            && (has_its_sum || told.zip(event.as_ref()).is_some_and(|(told, event)| told.is_same_as(event)))
    });
    let kind = event.and_then(|event| event.kind);
    let is_other_way = kind.and_then(|kind| kind.tone).is_some_and(|tone| tone != query.direction());
    let mut filed = Candidate {
        quote: filing.clone(),
        backing: Vec::new(),
        origins: vec![ticker.to_string()],
        kind,
        scope: Scope::Company,
        is_primary: true,
        is_contrary: false,
        objection: timing.or(is_other_way.then_some(Objection::PointsTheOtherWay)),
        // What is quoted from a call is its guidance.
        can_be_named: kind.is_some_and(Kind::is_major) || filing.evidence.from.kind == EvidenceKind::Transcript,
        rank: FILING_RANK + kind.map_or(0, |kind| 2 * kind.weight),
    };
    match same {
        Some((press, _)) if timing.is_none() => {
            if press.objection.is_none() {
                filed.objection = None;
                filed.rank = filed.rank.max(press.rank + FILING_RANK);
                filed.origins.extend(press.origins.iter().filter(|origin| *origin != ticker.as_str()).cloned());
                filed.backing = std::iter::once(&press.quote).chain(&press.backing).cloned().collect();
            }
            *press = filed;
        }
        // The press may have had it first. If not, the filing dates the event.
        Some((press, _)) if !press.can_be_named => press.objection = timing,
        Some(_) => {}
        None => told.push((filed, None)),
    }
}
