//! The events that could explain a move, ranked, each with who backs it and what speaks against it.

use std::{cmp::Reverse, collections::BTreeMap};

use chrono::TimeDelta;
use domain::{Ticker, Time, moves::Cause};
use rust_decimal::Decimal;

use super::{
    News, distinct,
    kinds::Kind,
    names::Party,
    passages::Piece,
    report::{Quote, Report},
    statement::{Event, Statement},
    testimony::{Bearing, Testimony},
};

/// An event first told this long before a window is not expected to be told again as news.
const MEMORY: TimeDelta = TimeDelta::days(5);
/// Only this many of the weightiest sentences are compared with each other.
const MOST_TESTIMONY: usize = 200;

#[derive(Clone, Debug)]
pub struct CauseQuery {
    /// `None` asks about the whole sector.
    pub ticker: Option<Ticker>,
    pub percent: Decimal,
    /// The close before the move.
    pub start: Time,
    pub end: Time,
    pub halfway_at: Option<Time>,
    pub with_sector: bool,
    /// The sector fund's move over the same window.
    pub sector_percent: Option<Decimal>,
    /// The other covered companies' moves over the same window.
    pub peers: Vec<(Ticker, Decimal)>,
    /// The key passage of each of the company's own filings since `start` that is not routine.
    pub filings: Vec<Quote>,
}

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
    /// Whether it could be the whole cause of the move asked about, and is known to have come first.
    can_be_named: bool,
    rank: i32,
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
        let is_confirmed = self.is_primary || (self.origins.len() >= 2 && !self.quote.is_hedged);
        match self.objection {
            Some(_) => Cause::None,
            None if self.can_be_named && is_confirmed => Cause::Named,
            None => Cause::Partial,
        }
    }
}

impl News {
    /// Best first; those with an objection come last. A story that only restates the move gives no candidate.
    pub fn causes(&self, query: &CauseQuery) -> Vec<Candidate> {
        let heard =
            self.reports.iter().filter(|report| report.published_at >= query.start - MEMORY).flat_map(|report| {
                report
                    .facts()
                    .filter_map(move |(statement, event)| Testimony::hear(self, query, report, statement, event))
            });
        let mut heard: Vec<Testimony> =
            heard.filter(|testimony| testimony.report.published_at >= query.start).collect();
        heard.sort_by_key(|testimony| (testimony.objection, Reverse(testimony.weight())));
        heard.truncate(MOST_TESTIMONY);
        let mut events: Vec<Vec<Testimony>> = Vec::new();
        for testimony in heard {
            let is_same = |first: &Testimony| first.scope == testimony.scope && first.event.is_same_as(testimony.event);
            match events.iter_mut().find(|event| event.iter().take(3).any(is_same)) {
                Some(event) => event.push(testimony),
                None => events.push(vec![testimony]),
            }
        }
        let mut candidates: Vec<_> =
            events.iter().filter_map(|event| Some((self.candidate(query, event)?, Some(event[0].event)))).collect();
        query.filings.iter().for_each(|filing| add_filing(&mut candidates, query, filing));
        let mut candidates: Vec<_> = candidates.into_iter().map(|(candidate, _)| candidate).collect();
        candidates.sort_by_key(|candidate| (candidate.objection, Reverse(candidate.rank)));
        candidates
    }

    /// `all` is what was said of one event, weightiest first.
    fn candidate(&self, query: &CauseQuery, all: &[Testimony]) -> Option<Candidate> {
        let first = all.first()?;
        let sound: Vec<&Testimony> = all.iter().filter(|testimony| testimony.objection == first.objection).collect();
        let mut quotable: Vec<&Testimony> =
            sound.iter().copied().filter(|testimony| testimony.statement.polish.is_some()).collect();
        let agreement = agreement(&sound);
        quotable.sort_by_cached_key(|testimony| Reverse(merit(testimony, query, &agreement)));
        let best = *quotable.first()?;
        let voices = distinct(sound.iter().map(|testimony| &testimony.report.origin)).len();
        let credible = sound.iter().filter(|testimony| testimony.report.is_credible());
        let origins = distinct(credible.map(|testimony| testimony.report.origin.clone()));
        let backing = origins.iter().filter(|origin| **origin != best.report.origin).filter_map(|origin| {
            quotable.iter().find(|testimony| testimony.report.origin == *origin && testimony.report.is_credible())
        });
        let is_primary =
            sound.iter().any(|testimony| testimony.report.issuer.is_some() && testimony.report.issuer == query.ticker);
        let is_early = sound.iter().any(|testimony| testimony.is_early);
        let is_tied =
            sound.iter().any(|testimony| testimony.bearing == Bearing::Direct || testimony.bearing == Bearing::Group);
        let is_major = first.event.kind.is_some_and(Kind::is_major);
        let is_supported = !origins.is_empty() || voices >= 2;
        let is_slight = match first.bearing {
            _ if first.event.kind.is_none() => voices < 2,
            Bearing::Direct | Bearing::Group => false,
            Bearing::Story => {
                first.event.weight() < 3 || !(is_supported || first.report.is_news(first.statement, first.event))
            }
            Bearing::Own | Bearing::Neighbour => !(is_major && is_supported),
        };
        let came_later = !is_early
            && (query.halfway_at.is_some()
                || !(is_tied || first.bearing == Bearing::Story)
                || all.iter().any(|other| other.objection == Some(Objection::AfterTheMove)));
        let objection = first.objection.or(came_later.then_some(Objection::AfterTheMove));
        let objection = objection.or_else(|| self.was_traded_on(query, first).then_some(Objection::AlreadyTradedOn));
        Some(Candidate {
            quote: best.report.quote(best.statement),
            backing: backing.map(|testimony| testimony.report.quote(testimony.statement)).collect(),
            kind: best.event.kind,
            scope: first.scope.clone(),
            is_primary,
            objection: objection.or(is_slight.then_some(Objection::TooSlight)),
            can_be_named: is_early && is_major && (first.scope == Scope::Company || query.ticker.is_none()),
            rank: first.weight() + 2 * voices.min(5) as i32 + 3 * i32::from(first.scope == Scope::Company && is_major),
            origins,
        })
    }

    /// Whether the company's event was news before the last session, so that the stock has had a day to react.
    fn was_traded_on(&self, query: &CauseQuery, testimony: &Testimony) -> bool {
        let Some(actor) = testimony.event.actors.first() else { return false };
        let is_earlier =
            |report: &&Report| (query.start - MEMORY..query.start - TimeDelta::hours(3)).contains(&report.published_at);
        let tells_it = |report: &&Report| {
            report.news().any(|(_, event)| event.actors.contains(actor) && event.is_same_as(testimony.event))
        };
        let earlier =
            actor.ticker().into_iter().flat_map(|ticker| self.naming(ticker)).filter(is_earlier).filter(tells_it);
        let needed = if testimony.bearing == Bearing::Direct { usize::MAX } else { 1 };
        earlier.count() >= needed
    }
}

/// For each term, the number of origins that use it of the event.
fn agreement(all: &[&Testimony]) -> BTreeMap<u64, i32> {
    let used: std::collections::BTreeSet<_> = all
        .iter()
        .flat_map(|testimony| testimony.event.terms.iter().map(|term| (term, &testimony.report.origin)))
        .collect();
    used.into_iter().fold(BTreeMap::new(), |mut counts, (term, _)| {
        *counts.entry(term).or_default() += 1;
        counts
    })
}

/// How good a sentence is as the one that the analyst reads.
fn merit(testimony: &Testimony, query: &CauseQuery, agreement: &BTreeMap<u64, i32>) -> i32 {
    let echoed =
        testimony.event.terms.iter().filter(|term| agreement.get(term).is_some_and(|origins| *origins > 1)).count();
    let tone = testimony.event.tone.map_or(0, |tone| if tone == query.direction() { 2 } else { -3 });
    let is_own = testimony.report.issuer.is_some() && testimony.report.issuer == query.ticker;
    testimony.weight()
        + testimony.statement.polish.unwrap_or_default()
        + echoed.min(4) as i32
        + tone
        + 6 * i32::from(is_own)
        + i32::from(testimony.report.trust >= domain::evidence::Trust::High)
}

/// Makes a filing the first source of the event that it tells of, or a candidate of its own.
fn add_filing(candidates: &mut Vec<(Candidate, Option<&Event>)>, query: &CauseQuery, filing: &Quote) {
    let (Some(ticker), Some(published)) = (&query.ticker, filing.evidence.from.published_at) else { return };
    let piece = Piece { span: 0..filing.text().len(), is_headline: false, is_whole: true };
    let event = Statement::read(filing.text(), &piece, &[], Some(&Party::Covered(ticker.clone()))).event;
    let kind = event.as_ref().and_then(|event| event.kind);
    let timing = match published {
        _ if published < query.start => Some(Objection::AlreadyTradedOn),
        _ if published > query.halfway_at.unwrap_or(query.end) => Some(Objection::AfterTheMove),
        _ => None,
    };
    let told = candidates.iter_mut().find(|(candidate, told)| {
        candidate.scope == Scope::Company
            && told.zip(event.as_ref()).is_some_and(|(told, event)| told.is_same_as(event))
    });
    match (told, timing) {
        (Some((candidate, _)), None) => {
            candidate.backing.insert(0, std::mem::replace(&mut candidate.quote, filing.clone()));
            candidate.origins.insert(0, ticker.to_string());
            (candidate.is_primary, candidate.can_be_named, candidate.objection) = (true, true, None);
            candidate.rank += FILING_RANK;
        }
        _ => {
            let is_other_way = kind.and_then(|kind| kind.tone).is_some_and(|tone| tone != query.direction());
            let candidate = Candidate {
                quote: filing.clone(),
                backing: Vec::new(),
                origins: vec![ticker.to_string()],
                kind,
                scope: Scope::Company,
                is_primary: true,
                objection: timing.or(is_other_way.then_some(Objection::PointsTheOtherWay)),
                can_be_named: kind.is_some_and(Kind::is_major),
                rank: FILING_RANK + kind.map_or(0, |kind| 3 * kind.weight),
            };
            candidates.push((candidate, None));
        }
    }
}

const FILING_RANK: i32 = 10;
