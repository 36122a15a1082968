//! Credible origins that contradict each other about one event.

use domain::{
    Ticker,
    quantity::{self, Quantity, Unit},
};

use super::{
    News,
    cues::Mark,
    names::Party,
    report::{Quote, Report},
    statement::Statement,
    wording::Terms,
};

/// Only a company's latest statements are compared, each with each.
const MOST_COMPARED: usize = 150;

#[derive(Clone, Debug)]
pub struct Conflict {
    pub companies: Vec<Ticker>,
    /// The assertion and its denial, or two figures with the earlier first.
    pub sides: [Quote; 2],
    pub is_denial: bool,
    /// Whether the event is of a kind that moves prices.
    pub is_major: bool,
}

struct Side<'a> {
    report: &'a Report,
    statement: &'a Statement,
    terms: Terms,
    amounts: Vec<Quantity>,
}

impl News {
    /// At most one for each company.
    pub fn conflicts(&self) -> Vec<Conflict> {
        let mut conflicts: Vec<Conflict> = Vec::new();
        for (ticker, found) in self.universe.tickers().filter_map(|ticker| Some((ticker, self.conflict(ticker)?))) {
            match conflicts.iter_mut().find(|known| known.sides[1].passage() == found.sides[1].passage()) {
                Some(known) => known.companies.push(ticker.clone()),
                None => conflicts.push(found),
            }
        }
        conflicts
    }

    fn conflict(&self, ticker: &Ticker) -> Option<Conflict> {
        let company = Party::Covered(ticker.clone());
        let reports = self.naming(ticker).filter(|report| report.is_credible() && !report.is_commentary);
        let statements: Vec<_> = reports
            .flat_map(|report| report.statements.iter().map(move |statement| (report, statement)))
            .filter(|(_, statement)| {
                statement.polish.is_some() && (statement.fact().is_some() || statement.is(Mark::Denial))
            })
            .filter(|(report, statement)| statement.named.contains(&company) || report.companies == [ticker.clone()])
            .collect();
        let latest = &statements[statements.len().saturating_sub(MOST_COMPARED)..];
        let sides: Vec<Side> = latest.iter().map(|(report, statement)| Side::new(report, statement)).collect();
        let pairs = sides.iter().flat_map(|first| sides.iter().map(move |second| (first, second)));
        let mut live = pairs.filter(|(first, second)| {
            first.report.origin != second.report.origin
                && first.report.published_at.max(second.report.published_at) >= self.since
        });
        let (first, second) = live.find(|(first, second)| second.denies(first) || second.differs_from(first))?;
        Some(Conflict {
            companies: vec![ticker.clone()],
            sides: [first, second].map(|side| side.report.quote(side.statement)),
            is_denial: second.statement.is(Mark::Denial),
            is_major: first.statement.fact().and_then(|event| event.kind).is_some_and(|kind| kind.is_major()),
        })
    }
}

impl<'a> Side<'a> {
    fn new(report: &'a Report, statement: &'a Statement) -> Self {
        let text = &report.evidence.text[statement.span.clone()];
        let is_amount = |figure: &Quantity| matches!(figure.unit, Unit::Money(_)) && figure.is_scaled;
        let terms = statement.event.as_ref().map_or_else(|| Terms::of([text]), |event| event.terms.clone());
        Self { report, statement, terms, amounts: quantity::find(text).into_iter().filter(is_amount).collect() }
    }

    fn denies(&self, other: &Self) -> bool {
        let is_asserted =
            other.statement.fact().is_some() && !other.report.statements.iter().any(|any| any.is(Mark::Denial));
        let occasion = |side: &Self| side.statement.event.as_ref().map(|event| event.occasion());
        let needed = if occasion(self) == occasion(other) { 2 } else { 3 };
        self.statement.is(Mark::Denial) && is_asserted && self.terms.shared_with(&other.terms) >= needed
    }

    /// Whether both give one amount for the same thing, in nearly the same words, and they cannot both be right.
    fn differs_from(&self, other: &Self) -> bool {
        let (Some(ours), Some(theirs)) = (self.statement.fact(), other.statement.fact()) else { return false };
        let ([amount], [other_amount]) = (&self.amounts[..], &other.amounts[..]) else { return false };
        let (shared, fewest) =
            (self.terms.shared_with(&other.terms), self.terms.iter().count().min(other.terms.iter().count()));
        let is_same_thing =
            ours.kind == theirs.kind && ours.actors == theirs.actors && shared >= 2 && shared * 10 >= fewest * 6;
        let is_plain = self.statement.price.is_none() && other.statement.price.is_none();
        is_same_thing && is_plain && amount.unit == other_amount.unit && !amount.agrees_with(other_amount)
    }
}
