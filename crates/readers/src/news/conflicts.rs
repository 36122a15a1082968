//! Credible origins that contradict each other about one event.

use domain::{Ticker, quantity::Quantity};

use super::{
    News,
    event::Event,
    names::Party,
    report::{Quote, Report},
    statement::{Statement, amounts},
};

/// Only a company's latest assertions are compared, each with each.
const MOST_COMPARED: usize = 100;

#[derive(Clone, Debug)]
pub struct Conflict {
    pub companies: Vec<Ticker>,
    /// The assertion and its denial, or two amounts with the earlier first.
    pub sides: [Quote; 2],
    pub is_denial: bool,
    /// Whether the event is of a kind that moves prices.
    pub is_major: bool,
}

struct Assertion<'a> {
    report: &'a Report,
    statement: &'a Statement,
    event: &'a Event,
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
        let reports = || self.naming(ticker).rev().filter(|report| report.is_credible() && !report.is_commentary);
        let company = Party::Covered(ticker.clone());
        let assertions: Vec<Assertion> = (reports().filter(|report| !report.has_denial()))
            .flat_map(|report| report.news().map(move |(statement, event)| (report, statement, event)))
            .filter(|(_, statement, event)| {
                statement.polish.is_some() && (event.actors.contains(&company) || statement.named.contains(&company))
            })
            .take(MOST_COMPARED)
            .map(|(report, statement, event)| Assertion {
                amounts: amounts(report.quote(statement).text()),
                report,
                statement,
                event,
            })
            .collect();
        let denials: Vec<&Report> = reports().filter(|report| report.has_denial()).take(MOST_COMPARED).collect();
        // The later side makes the conflict, so it has to be new.
        let opposes = |report: &Report, first: &Assertion| {
            report.origin != first.report.origin && report.published_at >= self.since
        };
        assertions.iter().rev().find_map(|first| {
            let denial = denials.iter().filter(|report| opposes(report, first)).find_map(|report| {
                report
                    .denial_of(first.event)
                    .filter(|denial| denial.polish.is_some())
                    .map(|denial| report.quote(denial))
            });
            let is_denial = denial.is_some();
            let second = denial.or_else(|| {
                let other =
                    assertions.iter().find(|second| opposes(second.report, first) && second.differs_from(first))?;
                Some(other.report.quote(other.statement))
            })?;
            let sides = [first.report.quote(first.statement), second];
            Some(Conflict { companies: vec![ticker.clone()], sides, is_denial, is_major: first.event.is_major() })
        })
    }
}

impl Assertion<'_> {
    /// Whether both give one amount for the same event, in nearly the same words, and they cannot both be right.
    /// Figures from results are left out, since those that differ are mostly for other periods or on other bases.
    fn differs_from(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.event, other.event);
        let ([amount], [other_amount]) = (&self.amounts[..], &other.amounts[..]) else { return false };
        let shared = ours.terms.shared_with(&theirs.terms);
        let is_alike = shared >= 2 && shared * 2 >= ours.terms.iter().count().min(theirs.terms.iter().count());
        let is_same_event = ours.kind == theirs.kind
            && ours.actors.iter().all(|actor| theirs.actors.contains(actor))
            && !ours.is_earnings()
            && is_alike;
        is_same_event && amount.unit == other_amount.unit && self.rules_out(other_amount) && other.rules_out(amount)
    }

    /// An amount in a sentence about a price may be market value, and one elsewhere in the story is no contradiction.
    fn rules_out(&self, amount: &Quantity) -> bool {
        self.statement.price.is_none() && !amounts(&self.report.evidence.text).iter().any(|own| own.agrees_with(amount))
    }
}
