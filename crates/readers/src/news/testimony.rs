//! What one sentence has to say about one move: how directly it bears on it, and whether it came in time.

use chrono::{Datelike, TimeDelta};
use domain::{calendar, time};

use super::{
    News,
    causes::{CauseQuery, Objection, Scope},
    cues::Mark,
    kinds::{Reach, Tone},
    names::Party,
    report::Report,
    statement::{Event, PriceMove, Statement},
};

pub struct Testimony<'a> {
    pub report: &'a Report,
    pub statement: &'a Statement,
    pub event: &'a Event,
    pub bearing: Bearing,
    pub scope: Scope,
    pub objection: Option<Objection>,
    /// Whether it was public before the move.
    pub is_early: bool,
}

/// How a sentence is tied to the move, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bearing {
    /// An event at a linked company, or one that explains a peer's like move.
    Neighbour,
    /// It explains the like move of the sector or the market.
    Group,
    /// The company's own event, which the story does not tie to the move.
    Own,
    /// Its story tells of the move in another sentence.
    Story,
    /// It gives the event as the reason for this move.
    Direct,
}

impl<'a> Testimony<'a> {
    pub fn hear(
        news: &News,
        query: &CauseQuery,
        report: &'a Report,
        statement: &'a Statement,
        event: &'a Event,
    ) -> Option<Self> {
        let subject = query.subject();
        let scope = scope(&subject, event);
        let price = statement.price.as_ref().filter(|_| statement.explains);
        let is_ours =
            |price: &PriceMove| price.of.contains(&subject) || (subject == Party::Sector && price.is_market_wide);
        let agrees = |price: &PriceMove| price.direction == query.direction();
        let told = || report.statements.iter().filter_map(|other| other.price.as_ref()).filter(|price| is_ours(price));
        let is_news = report.is_news(statement, event);
        let is_group = |price: &PriceMove| price.of.contains(&Party::Sector) || price.is_market_wide;
        let bearing = match price {
            Some(price) if is_ours(price) => Bearing::Direct,
            _ if told().any(agrees)
                && (is_news || (!report.is_commentary && report.named.len() < 4))
                && (scope == Scope::Company || price.is_none_or(agrees)) =>
            {
                Bearing::Story
            }
            _ if !is_news => return None,
            _ if scope == Scope::Company => Bearing::Own,
            Some(price) if agrees(price) && is_group(price) && query.is_shared() => Bearing::Group,
            _ if is_neighbour(news, query, event, price) => Bearing::Neighbour,
            _ => return None,
        };
        let is_two_sided =
            event.kind.is_some_and(|kind| kind.tone.is_none() && kind.reach == Reach::Company && kind.weight == 5);
        let is_other_way = match (bearing, price) {
            (Bearing::Direct, Some(price)) => !agrees(price),
            (Bearing::Own, _) if told().next().is_some() => true,
            (Bearing::Story, _) if is_news && is_two_sided => false,
            (Bearing::Own, _) if is_two_sided => false,
            (Bearing::Group, _) | (Bearing::Neighbour, Some(_)) => false,
            _ => event.tone.is_some_and(|tone| tone != query.direction()),
        };
        let is_early = report.published_at <= query.halfway_at.unwrap_or(query.end);
        let objection = timing(query, report, statement).or(is_other_way.then_some(Objection::PointsTheOtherWay));
        Some(Self { report, statement, event, bearing, scope, objection, is_early })
    }

    /// How much it counts towards its event being the cause.
    pub fn weight(&self) -> i32 {
        let bearing = match self.bearing {
            Bearing::Neighbour => 2,
            Bearing::Group => 5,
            Bearing::Own => 6,
            Bearing::Story => 7,
            Bearing::Direct => 10,
        };
        bearing + self.event.weight() + 2 * i32::from(self.report.is_credible())
            - 2 * i32::from(self.report.is_commentary)
    }
}

fn scope(subject: &Party, event: &Event) -> Scope {
    match event.actors.first() {
        _ if event.actors.contains(subject) => Scope::Company,
        Some(actor) => Scope::Peer(actor.name().to_owned()),
        None if event.kind.is_some_and(|kind| kind.reach == Reach::Market) => Scope::Macro,
        None => Scope::Sector,
    }
}

/// Whether an event that no story ties to the company could still have carried over to it.
fn is_neighbour(news: &News, query: &CauseQuery, event: &Event, price: Option<&PriceMove>) -> bool {
    let is_major = event.kind.is_some_and(|kind| kind.is_major());
    let moved_alike = |party: &Party| party.ticker().is_some_and(|peer| query.moved_alike(peer));
    let explains_peer =
        price.is_some_and(|price| price.direction == query.direction() && price.of.iter().any(moved_alike));
    let is_linked = |actor: &Party| {
        query.ticker.as_ref().is_some_and(|ticker| {
            news.universe.links.iter().any(|link| {
                (link.from == actor.name() && link.to.contains(ticker))
                    || (link.from == ticker.as_str() && actor.ticker().is_some_and(|peer| link.to.contains(peer)))
            })
        })
    };
    let led = |actor: &Party| actor.ticker().is_some_and(|peer| query.was_led_by(peer));
    match event.actors.first() {
        None => explains_peer && query.is_shared(),
        Some(actor) => is_major && led(actor) && (is_linked(actor) || query.is_shared()),
    }
}

/// Whether the sentence's own time and day words place it before or after the move's window.
fn timing(query: &CauseQuery, report: &Report, statement: &Statement) -> Option<Objection> {
    let (first_day, last_day) = (time::date_of(query.start), time::date_of(query.end));
    let published = time::date_of(report.published_at);
    let is_outside_hours = report.statements.iter().any(|other| other.is(Mark::OutsideHours));
    // A weekday is the latest such day up to the story's own.
    let date = |day: &chrono::Weekday| published - TimeDelta::days(published.weekday().days_since(*day).into());
    let with_days = std::iter::once(statement)
        .chain(report.statements.iter().filter(|other| other.price.is_some()))
        .find(|other| !other.days.is_empty());
    let dates: Vec<_> = with_days.iter().flat_map(|other| &other.days).map(date).collect();
    let all = |test: &dyn Fn(&chrono::NaiveDate) -> bool| !dates.is_empty() && dates.iter().all(test);
    if report.published_at > query.end {
        let is_about_the_day = dates.contains(&last_day) && !statement.is(Mark::OutsideHours);
        let is_next_morning = report.published_at >= calendar::close(last_day) + TimeDelta::hours(12);
        return (all(&|date| *date > last_day) || (is_outside_hours && !(is_about_the_day && is_next_morning)))
            .then_some(Objection::AfterTheMove);
    }
    let tells_of_price = report.statements.iter().any(|other| other.price.is_some());
    let is_last_session = tells_of_price && !is_outside_hours && all(&|date| *date <= first_day) && statement.explains;
    (report.published_at < query.start || is_last_session || all(&|date| *date < first_day))
        .then_some(Objection::AlreadyTradedOn)
}

impl CauseQuery {
    pub(super) fn direction(&self) -> Tone {
        if self.percent.is_sign_negative() { Tone::Bad } else { Tone::Good }
    }

    fn subject(&self) -> Party {
        self.ticker.clone().map_or(Party::Sector, Party::Covered)
    }

    /// Whether the sector went the same way, far enough for its news to be part of the story.
    fn is_shared(&self) -> bool {
        let share = self.sector_percent.and_then(|sector| sector.checked_div(self.percent));
        let is_large = self.sector_percent.is_some_and(|sector| sector.abs() >= rust_decimal::dec!(1.5));
        self.ticker.is_none()
            || self.with_sector
            || (is_large && share.is_some_and(|share| share >= rust_decimal::dec!(0.2)))
    }

    fn share_of(&self, peer: &domain::Ticker) -> Option<rust_decimal::Decimal> {
        self.peers.iter().find(|(ticker, _)| ticker == peer).and_then(|(_, percent)| percent.checked_div(self.percent))
    }

    fn moved_alike(&self, peer: &domain::Ticker) -> bool {
        self.share_of(peer).is_some_and(|share| share >= rust_decimal::dec!(0.3))
    }

    /// Whether a peer moved the same way and about as far, as the source of a read-through would.
    fn was_led_by(&self, peer: &domain::Ticker) -> bool {
        self.share_of(peer).is_some_and(|share| share >= rust_decimal::dec!(0.7))
    }
}
