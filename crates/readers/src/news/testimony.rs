//! What one sentence has to say about one move: how directly it bears on it, and whether it came in time.

use chrono::{NaiveDate, TimeDelta};
use domain::{
    calendar,
    quantity::{self, Unit},
    rules::universe::Universe,
    time,
};

use super::{
    News,
    causes::{Objection, Scope},
    cues::Mark,
    event::Event,
    kinds::{Reach, Tone},
    names::Party,
    price::PriceMove,
    query::CauseQuery,
    report::Report,
    statement::Statement,
};

/// For this long after a close, a story that names no day is about that day's session.
const EVENING: TimeDelta = TimeDelta::hours(10);
/// A story that names more covered companies is a roundup, whose sentences have little to do with each other.
const ROUNDUP_NAMES: usize = 3;
/// After this long, a day word may as well mean a later session.
const WEEK: TimeDelta = TimeDelta::days(7);
const MOST_WITNESSES: usize = 20;

pub struct Testimony<'a> {
    pub report: &'a Report,
    pub statement: &'a Statement,
    pub event: &'a Event,
    pub scope: Scope,
    pub bearing: Bearing,
    pub objection: Option<Objection>,
    /// Whether it was public before the move.
    pub is_early: bool,
}

/// How a sentence is tied to the move, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bearing {
    /// It only confirms another company's event, which some other sentence ties to the move.
    Witness,
    /// It is about a peer that moved the same way.
    Neighbour,
    /// It is the company's own event, which the story does not tie to the move.
    Own,
    /// It explains the like move of the sector or the market.
    Group,
    /// Its story tells of the move in another sentence.
    Story,
    /// It gives the event as the reason for this move.
    Direct,
}

impl<'a> Testimony<'a> {
    /// `None` where the sentence has no bearing on the move.
    pub fn hear(universe: &Universe, query: &CauseQuery, report: &'a Report, statement: &'a Statement) -> Option<Self> {
        let event = statement.fact()?;
        let scope = scope(&query.subject(), event);
        let is_early = report.published_at <= query.deadline();
        let mut heard = Self { report, statement, event, scope, bearing: Bearing::Own, objection: None, is_early };
        heard.bearing = heard.bearing(universe, query)?;
        heard.objection = heard.timing(query).or(heard.points_away(query).then_some(Objection::PointsTheOtherWay));
        Some(heard)
    }

    /// Other stories of this sentence's event, where that is a covered peer's.
    pub fn witnesses(&self, news: &'a News, query: &CauseQuery) -> Vec<Self> {
        let Some(peer) = self.event.actors.first().filter(|_| self.scope != Scope::Company) else { return Vec::new() };
        let reports = peer.ticker().into_iter().flat_map(|ticker| news.naming(ticker));
        let in_time = reports.filter(|report| (query.start..=query.deadline()).contains(&report.published_at));
        let told = in_time.flat_map(|report| report.news().map(move |(statement, event)| (report, statement, event)));
        let same = told.filter(|(.., event)| event.actors.contains(peer) && event.is_same_as(self.event));
        let witness = |(report, statement, event)| Self {
            report,
            statement,
            event,
            scope: self.scope.clone(),
            bearing: Bearing::Witness,
            objection: None,
            is_early: true,
        };
        same.take(MOST_WITNESSES).map(witness).collect()
    }

    /// How much it counts towards its event being the cause.
    pub fn weight(&self) -> i32 {
        let bearing = match self.bearing {
            Bearing::Witness => -4,
            Bearing::Neighbour => 2,
            Bearing::Own => 4,
            Bearing::Group => 6,
            Bearing::Story => 7,
            Bearing::Direct => 10,
        };
        let standing = 2 * i32::from(self.report.is_credible()) - 2 * i32::from(self.report.is_commentary);
        bearing + self.event.weight() + standing
    }

    /// Whether it, or its story's account of the price, names the day of the move.
    pub fn is_dated(&self, query: &CauseQuery) -> bool {
        let day = time::date_of(query.end);
        self.moved_on().map_or(self.statement.dates.contains(&day), |moved_on| moved_on == day)
    }

    /// Whether this very sentence is about that move and no other: it names the day, within a week, or the size.
    pub fn identifies(&self, query: &CauseQuery) -> bool {
        let day = time::date_of(query.end);
        let names_day = self.statement.dates.contains(&day) && time::date_of(self.report.published_at) - day < WEEK;
        let tells_move = self
            .statement
            .price
            .as_ref()
            .is_some_and(|price| is_asked_about(price, query) && price.direction == query.direction());
        let names_size = quantity::find(self.report.quote(self.statement).text()).iter().any(|figure| {
            figure.unit == Unit::Percent
                && [query.percent, -query.percent].into_iter().any(|size| figure.is_rounding_of(size))
        });
        self.moved_on().is_none_or(|moved_on| moved_on == day) && (names_day || (tells_move && names_size))
    }

    /// The price move that this very sentence explains.
    fn explained(&self) -> Option<&PriceMove> {
        self.statement.price.as_ref().filter(|_| self.statement.explains)
    }

    /// Which way its story says that the price in question went, each time it says so.
    fn directions_told(&self, query: &CauseQuery) -> Vec<Tone> {
        let told = self.report.statements.iter().filter_map(|statement| statement.price.as_ref());
        told.filter(|price| is_asked_about(price, query)).map(|price| price.direction).collect()
    }

    fn bearing(&self, universe: &Universe, query: &CauseQuery) -> Option<Bearing> {
        let (report, is_own) = (self.report, self.scope == Scope::Company);
        let is_news = report.is_news(self.statement);
        let agrees = |price: &PriceMove| price.direction == query.direction();
        let is_on_the_point = is_news || (!report.is_commentary && report.named.len() <= ROUNDUP_NAMES);
        let is_in_story = is_on_the_point && self.directions_told(query).contains(&query.direction());
        let mut headlines = report.statements.iter().filter(|statement| statement.is_headline);
        let is_its_subject =
            headlines.any(|headline| headline.price.as_ref().is_some_and(|price| is_asked_about(price, query)));
        match self.explained() {
            Some(price) if is_asked_about(price, query) => Some(Bearing::Direct),
            _ if is_in_story && is_own => Some(Bearing::Story),
            None if is_in_story && is_its_subject && self.statement.price.is_none() && is_news => Some(Bearing::Story),
            Some(price) if is_in_story && agrees(price) && (!price.is_of_group() || query.is_shared()) => {
                Some(Bearing::Story)
            }
            _ if !is_news => None,
            _ if is_own => Some(Bearing::Own),
            Some(price) if !agrees(price) => None,
            Some(price) if price.is_of_group() && query.is_shared() => Some(Bearing::Group),
            _ => self.carries_over(universe, query).then_some(Bearing::Neighbour),
        }
    }

    /// Whether an event that no story ties to the company could still have carried over to it.
    fn carries_over(&self, universe: &Universe, query: &CauseQuery) -> bool {
        let Some(actor) = self.event.actors.first() else {
            let explains_peer =
                self.explained().is_some_and(|price| price.of.iter().any(|peer| query.moved_with(peer)));
            return explains_peer
                && query.is_shared()
                && self.event.kind.is_some_and(|kind| kind.reach >= Reach::Sector);
        };
        let subject = query.subject();
        let is_link = |from: &Party, to: &Party| {
            universe
                .links
                .iter()
                .any(|link| link.from == from.name() && to.ticker().is_some_and(|to| link.to.contains(to)))
        };
        let is_related = is_link(actor, &subject) || is_link(&subject, actor);
        let is_named_with = self.report.statements.iter().any(|statement| statement.named.contains(&subject));
        let has_moved = actor.ticker().is_none() || query.moved_with(actor);
        let tells_of_group = self
            .report
            .statements
            .iter()
            .any(|statement| statement.price.as_ref().is_some_and(|price| price.of.contains(&Party::Sector)));
        let is_led =
            query.was_led_by(actor) && (is_related || (query.is_shared() && (tells_of_group || is_named_with)));
        (is_related && is_named_with && has_moved && self.event.tone.is_some()) || (is_led && self.event.is_earnings())
    }

    fn points_away(&self, query: &CauseQuery) -> bool {
        let direction = query.direction();
        let is_tied = self.explained().is_some() && self.bearing != Bearing::Own;
        match self.event.tone {
            _ if self.bearing == Bearing::Direct
                && self.explained().is_some_and(|price| price.direction != direction) =>
            {
                true
            }
            _ if self.bearing == Bearing::Own && !self.directions_told(query).is_empty() => true,
            // Good results can still disappoint, and so can a deal, if the press says that it did.
            _ if self.event.is_earnings() && (is_tied || self.scope == Scope::Company) => false,
            Some(Tone::Good) if is_tied && !self.statement.is(Mark::Relief) => false,
            tone => tone.is_some_and(|tone| tone != direction),
        }
    }

    /// The day of the price move that this sentence tells of, or else its story.
    fn moved_on(&self) -> Option<NaiveDate> {
        std::iter::once(self.statement).chain(&self.report.statements).find_map(|statement| statement.moved_on)
    }

    /// Whether its own time and its day words place it before or after the move.
    fn timing(&self, query: &CauseQuery) -> Option<Objection> {
        let (first_day, last_day) = (time::date_of(query.start), time::date_of(query.end));
        let (published, dates) = (self.report.published_at, &self.statement.dates);
        let is_outside_hours = self.report.statements.iter().any(|other| other.is(Mark::OutsideHours));
        let is_of_earlier_session =
            self.moved_on().is_some_and(|day| day < first_day || (day == first_day && !is_outside_hours));
        if is_of_earlier_session || dates.iter().max().is_some_and(|latest| *latest < first_day) {
            return Some(Objection::AlreadyTradedOn);
        }
        if published > query.end {
            let is_of_later_day = self.moved_on().or(dates.iter().min().copied()).is_some_and(|day| day > last_day);
            let looks_back =
                self.is_dated(query) && !self.statement.is(Mark::OutsideHours) && published > query.end + EVENING;
            return (is_of_later_day || (is_outside_hours && !looks_back)).then_some(Objection::AfterTheMove);
        }
        // An evening story about the market, or about a stock that had just moved this way, looks back on the session.
        let is_evening =
            published < calendar::open(last_day) - EVENING / 2 && !is_outside_hours && !self.is_dated(query);
        let mut prices = self.report.statements.iter().filter_map(|statement| statement.price.as_ref());
        let looks_back = prices.any(|price| price.is_market_wide) || (self.statement.explains && query.continues());
        (is_evening && looks_back).then_some(Objection::AlreadyTradedOn)
    }
}

fn is_asked_about(price: &PriceMove, query: &CauseQuery) -> bool {
    price.of.iter().any(|party| party.ticker() == query.ticker.as_ref() && !matches!(party, Party::Watched(_)))
}

fn scope(subject: &Party, event: &Event) -> Scope {
    match event.actors.first() {
        _ if event.actors.contains(subject) => Scope::Company,
        Some(actor) => Scope::Peer(actor.name().to_owned()),
        None if event.kind.is_some_and(|kind| kind.reach == Reach::Market) => Scope::Macro,
        None => Scope::Sector,
    }
}
