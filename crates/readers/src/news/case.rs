//! All that was said of one event, weighed as the cause of one move.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use chrono::TimeDelta;
use domain::{Time, evidence::Trust, source::NEWS_BACKGROUND};

use super::{
    News,
    causes::{Candidate, Objection, Scope},
    distinct,
    kinds::{Reach, Tone},
    query::CauseQuery,
    report::Report,
    testimony::{Bearing, Testimony},
};

/// News from the last hours of a session has not been traded on for a day.
const LAST_HOURS: TimeDelta = TimeDelta::hours(3);
/// A story that comes later than this after a move, and names no day, may be about any day.
const SAME_NEWS_DAY: TimeDelta = TimeDelta::hours(18);
/// An event that moves a stock is told by at least one in this many of the origins that write about the company.
const SHARE_OF_VOICE: usize = 4;

pub struct Case<'a> {
    news: &'a News,
    query: &'a CauseQuery,
    /// The weightiest sentence that nothing speaks against, if there is one.
    first: &'a Testimony<'a>,
    /// The sentences that stand or fall with `first`.
    alike: Vec<&'a Testimony<'a>>,
    /// Whether some sentence places the event after the move.
    is_placed_later: bool,
}

impl<'a> Case<'a> {
    /// `all` starts with its weightiest sentence of those with the least objection.
    pub fn new(news: &'a News, query: &'a CauseQuery, all: &'a [Testimony<'a>]) -> Option<Self> {
        let first = all.first()?;
        let alike = all.iter().filter(|testimony| testimony.objection == first.objection).collect();
        let is_placed_later = all.iter().any(|testimony| testimony.objection == Some(Objection::AfterTheMove));
        Some(Self { news, query, first, alike, is_placed_later })
    }

    /// `None` where nothing that was said can be quoted. Only a sentence that `may_lead` states the event.
    pub fn candidate(&self, may_lead: impl Fn(&Testimony) -> bool) -> Option<Candidate> {
        let quotable = self.quotable();
        let best = *quotable.iter().find(|testimony| may_lead(testimony))?;
        let origins = self.credible_origins();
        let backing = origins.iter().filter(|origin| **origin != best.report.origin).filter_map(|origin| {
            quotable.iter().find(|testimony| testimony.report.origin == *origin && testimony.report.is_credible())
        });
        let is_whole = self.first.scope == Scope::Company || self.query.ticker.is_none();
        Some(Candidate {
            quote: best.report.quote(best.statement),
            backing: backing.map(|testimony| testimony.report.quote(testimony.statement)).collect(),
            kind: best.event.kind,
            scope: self.first.scope.clone(),
            is_primary: self.any(|testimony| self.is_own_release(testimony)),
            objection: self.objection(),
            is_contrary: self.is_contrary(best),
            can_be_named: is_whole
                && self.is_confirmed()
                && self.any(|testimony| testimony.is_early)
                && self.first.event.is_major()
                && !self.is_denied(),
            rank: self.rank(),
            origins,
        })
    }

    fn any(&self, test: impl Fn(&Testimony) -> bool) -> bool {
        self.alike.iter().any(|testimony| test(testimony))
    }

    /// The origins, credible or not, that bear on the move.
    fn voices(&self) -> usize {
        let tied = self.alike.iter().filter(|testimony| testimony.bearing > Bearing::Witness);
        distinct(tied.map(|testimony| &testimony.report.origin)).len()
    }

    fn credible_origins(&self) -> Vec<String> {
        let credible = self.alike.iter().filter(|testimony| testimony.report.is_credible());
        distinct(credible.map(|testimony| testimony.report.origin.clone()))
    }

    /// Whether the company disclosed it, or two credible origins made it their story. A sentence in passing backs an
    /// event but does not confirm it.
    fn is_confirmed(&self) -> bool {
        let is_about_it = |testimony: &&&Testimony| {
            let Testimony { report, event, .. } = testimony;
            let in_headline =
                |actor| report.statements.iter().any(|other| other.is_headline && other.named.contains(actor));
            report.is_credible()
                && (event.actors.is_empty() || event.actors.iter().any(in_headline) || report.companies.len() == 1)
        };
        let origins = distinct(self.alike.iter().filter(is_about_it).map(|testimony| &testimony.report.origin));
        origins.len() >= 2 || self.any(|testimony| self.is_own_release(testimony))
    }

    fn is_own_release(&self, testimony: &Testimony) -> bool {
        testimony.report.issuer.is_some() && testimony.report.issuer == self.query.ticker
    }

    fn rank(&self) -> i32 {
        let fits = !self.is_contrary(self.first);
        let is_own_news = self.first.scope == Scope::Company && self.first.event.is_major();
        let is_likeliest =
            is_own_news && if self.query.is_shared() { fits && self.first.bearing >= Bearing::Story } else { true };
        self.first.weight() + 2 * self.voices().min(4) as i32 + 6 * i32::from(is_likeliest)
    }

    fn objection(&self) -> Option<Objection> {
        let found = [
            (self.came_later(), Objection::AfterTheMove),
            (self.was_traded_on(), Objection::AlreadyTradedOn),
            (self.is_slight(), Objection::TooSlight),
        ];
        self.first.objection.or(found.into_iter().find(|(holds, _)| *holds).map(|(_, objection)| objection))
    }

    /// A later article counts only if it ties the event to the move, and nothing shows that the event came later too.
    fn came_later(&self) -> bool {
        let looks_back = |testimony: &Testimony| {
            let is_prompt = testimony.report.published_at <= self.query.end + SAME_NEWS_DAY;
            let is_tied = testimony.bearing >= Bearing::Group || testimony.statement.explains;
            is_tied && (is_prompt || testimony.is_dated(self.query) || testimony.bearing == Bearing::Direct)
        };
        let is_timed = self.query.halfway_at.is_some();
        !self.any(|testimony| testimony.is_early) && (is_timed || self.is_placed_later || !self.any(looks_back))
    }

    /// Whether the event was as much in the news before the last close as it is now, so the stock has had its day.
    fn was_traded_on(&self) -> bool {
        let (event, start) = (self.first.event, self.query.start);
        let Some(actor) = event.actors.first() else { return false };
        let tells_it =
            |report: &&Report| report.news().any(|(_, told)| told.actors.contains(actor) && told.is_same_as(event));
        let voices_in = |times: Range<Time>| {
            let all = actor.ticker().into_iter().flat_map(|ticker| self.news.naming(ticker));
            let telling = all.filter(|report| times.contains(&report.published_at)).filter(tells_it);
            telling.map(|report| &report.origin).collect::<BTreeSet<_>>().len()
        };
        let is_old = voices_in(start - NEWS_BACKGROUND..start - LAST_HOURS)
            >= voices_in(start..self.query.end).max(self.voices());
        let is_reaffirmed = self.any(|testimony| {
            testimony.bearing == Bearing::Direct && testimony.report.is_credible() && testimony.is_dated(self.query)
        });
        is_old && !is_reaffirmed && !self.any(|testimony| self.is_own_release(testimony))
    }

    /// The looser its tie to the move, the weightier and the better sourced an event has to be.
    fn is_slight(&self) -> bool {
        let Testimony { event, report, statement, scope, .. } = self.first;
        let is_credible = self.any(|testimony| testimony.report.is_credible());
        let is_backed = is_credible || self.voices() >= 2;
        let is_enough = match self.first.bearing {
            Bearing::Direct => event.kind.is_some() || is_credible,
            Bearing::Group => event.weight() >= 3 || (is_credible && self.voices() >= 2),
            Bearing::Story => event.weight() >= 3 && (is_backed || report.is_news(statement)),
            Bearing::Own => self.explains_unaided(),
            Bearing::Neighbour | Bearing::Witness => {
                event.weight() >= 3 && is_backed && (statement.explains || self.voices() >= 2)
            }
        };
        // An unknown outlet will blame any move on last month's results, or on somebody else's good news.
        let is_stock_phrase = match scope {
            Scope::Company => event.is_earnings() && !self.query.is_large(),
            _ => self.is_contrary(self.first),
        };
        !is_enough || (is_stock_phrase && !is_backed)
    }

    /// Whether the company's own event can stand as the cause although no story says that it is.
    fn explains_unaided(&self) -> bool {
        let event = self.first.event;
        if self.any(|testimony| self.is_own_release(testimony)) {
            return event.is_major();
        }
        let fits = event.tone == Some(self.query.direction());
        let has_direction =
            fits || (!self.query.is_shared() && event.kind.is_some_and(|kind| kind.reach < Reach::Sector));
        // Companies announce good news every week, so it takes more to show that this piece mattered.
        let needed = if event.tone == Some(Tone::Bad) { Trust::Medium } else { Trust::High };
        let is_well_told =
            event.is_earnings() || self.voices() >= 2 || self.any(|testimony| testimony.report.trust >= needed);
        event.is_major() && has_direction && is_well_told && self.stands_out()
    }

    fn is_contrary(&self, testimony: &Testimony) -> bool {
        testimony.event.tone.is_some_and(|tone| tone != self.query.direction())
    }

    fn is_denied(&self) -> bool {
        let reports = self.query.ticker.iter().flat_map(|ticker| self.news.naming(ticker));
        let mut credible = reports.filter(|report| report.is_credible() && report.published_at >= self.query.start);
        credible.any(|report| self.any(|testimony| report.denial_of(testimony.event).is_some()))
    }

    fn stands_out(&self) -> bool {
        let all = self.query.ticker.iter().flat_map(|ticker| self.news.naming(ticker));
        let origins: BTreeSet<_> =
            all.filter(|report| report.published_at >= self.query.start).map(|report| &report.origin).collect();
        self.voices() * SHARE_OF_VOICE >= origins.len()
    }

    /// The sentences that could be quoted, best first: tied to the move, well put, and in the words that others use.
    fn quotable(&self) -> Vec<&'a Testimony<'a>> {
        let mut users: BTreeMap<u64, BTreeSet<&String>> = BTreeMap::new();
        for testimony in &self.alike {
            for term in testimony.event.terms.iter() {
                users.entry(term).or_default().insert(&testimony.report.origin);
            }
        }
        let is_explained = self.any(|testimony| testimony.bearing == Bearing::Direct && testimony.report.is_credible());
        let merit = |testimony: &Testimony| {
            let echoed = testimony.event.terms.iter().filter(|term| users.get(term).is_some_and(|all| all.len() > 1));
            let fit = testimony.event.tone.map_or(0, |tone| if tone == self.query.direction() { 2 } else { -3 });
            let merits = [
                // A release states the event, but a story that ties it to the move says which part of it mattered.
                (self.is_own_release(testimony) && !is_explained, 10),
                (testimony.report.is_credible(), 2),
                (
                    testimony.scope == Scope::Company
                        && testimony.statement.price.is_some()
                        && testimony.bearing < Bearing::Direct,
                    -3,
                ),
                (testimony.scope != Scope::Company && testimony.statement.explains, 6),
                // The brief gives the move itself, so a company's event is best told without it.
                (testimony.scope == Scope::Company && testimony.statement.price.is_none() && fit > 0, 4),
                (testimony.report.trust >= Trust::High, 1),
                (testimony.statement.named.contains(&self.query.subject()), 2),
            ];
            let points: i32 = merits.into_iter().filter(|(holds, _)| *holds).map(|(_, points)| points).sum();
            testimony
                .statement
                .polish
                .map(|polish| testimony.weight() + polish + echoed.take(4).count() as i32 + fit + points)
        };
        let mut quotable: Vec<_> =
            self.alike.iter().copied().filter(|testimony| testimony.statement.polish.is_some()).collect();
        quotable.sort_by_cached_key(|testimony| Reverse(merit(testimony)));
        quotable
    }
}
