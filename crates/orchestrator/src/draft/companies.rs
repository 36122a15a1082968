//! Company watch: every ticker once, with a status that code assigns.

use std::cmp::Reverse;

use domain::{
    Ticker,
    brief::{Item, Priced, Role, Section, Sentence, Status, Subject},
    claim::Claim,
    gap::GapKind,
    lead::{LeadStatus, Materiality},
    moves::{Cause, Move},
    run::CompanyReport,
};
use rust_decimal::Decimal;

use super::{Draft, unknowns::move_key};
use crate::workbook::Place;

impl Draft<'_> {
    pub(super) fn assign_statuses(&mut self) {
        let statuses: Vec<Status> = self.book.run.companies.iter().map(|report| self.status(report)).collect();
        self.book.run.companies.iter_mut().zip(statuses).for_each(|(report, status)| report.status = status);
    }

    fn status(&self, report: &CompanyReport) -> Status {
        let (run, ticker) = (&self.book.run, &report.ticker);
        let best = self.points(&Place::Company(ticker.clone())).first().map(|point| point.materiality);
        let has_gap = |moved: &Move| run.gaps.iter().any(|gap| gap.is_open() && gap.key == move_key(moved));
        let mut own_leads = run.leads.iter().filter(|lead| lead.tickers.contains(ticker));
        let is_unresolved = !report.is_checked()
            || self.book.unresolved.contains(ticker)
            || self.moves(ticker).iter().any(|moved| moved.cause == Cause::None || has_gap(moved))
            || own_leads.any(|lead| lead.status == LeadStatus::Unresolved)
            || self.live_conflicts(ticker).next().is_some();
        match best {
            Some(Materiality::Material) => Status::Material,
            _ if is_unresolved => Status::Unresolved,
            Some(Materiality::Minor) => Status::Minor,
            _ => Status::None,
        }
    }

    pub(super) fn moves(&self, ticker: &Ticker) -> Vec<Move> {
        self.book.run.moves.iter().rev().filter(|moved| moved.ticker == *ticker).cloned().collect()
    }

    fn live_conflicts(&self, ticker: &Ticker) -> impl Iterator<Item = &domain::gap::Gap> {
        let live = self.book.run.gaps.iter().filter(|gap| gap.kind == GapKind::SourceConflict && self.is_current(gap));
        live.filter(move |gap| gap.tickers.contains(ticker))
    }

    /// By status, then by the priority of what was found, then by the size of the move.
    pub(super) fn ranked(&self) -> Vec<(Ticker, Status)> {
        let mut ranked: Vec<_> =
            self.book.run.companies.iter().map(|report| (report.ticker.clone(), report.status)).collect();
        ranked.sort_by_cached_key(|(ticker, status)| {
            let points = self.points(&Place::Company(ticker.clone()));
            let weighty = points.iter().filter(|point| point.materiality == Materiality::Material);
            let moves = self.moves(ticker);
            let cause = moves.iter().map(|moved| moved.cause).max().filter(|_| *status == Status::Material);
            let size = moves.iter().map(|moved| moved.percent.abs()).max().unwrap_or(Decimal::ZERO);
            (*status, Reverse((cause == Some(Cause::Named), weighty.map(|point| self.priority(point)).max(), size)))
        });
        ranked
    }

    pub(super) fn companies(&mut self) -> Vec<Item> {
        let ranked = self.ranked();
        let item = |(ticker, status): (Ticker, Status)| {
            let price = self.market.price(&ticker, &self.book.evidence).and_then(|claim| self.book.add_claim(claim));
            let sentences = self.company_sentences(&ticker);
            let subject = Subject::Companies { status, companies: vec![Priced { ticker, price }] };
            Item { section: Section::Companies, subject, sentences }
        };
        ranked.into_iter().map(item).collect()
    }

    /// The cause of each move, then what else was found.
    fn company_sentences(&mut self, ticker: &Ticker) -> Vec<Sentence> {
        let moves = self.moves(ticker);
        let mut sentences = Vec::new();
        for moved in moves.iter().filter(|moved| moved.cause != Cause::None) {
            if moves.len() > 1 {
                let which = self.market.movers(moved.window, &[(ticker.clone(), moved.percent)], &self.book.evidence);
                sentences.extend(self.write(which, Role::Fact));
            }
            for (index, claim) in moved.claims.iter().enumerate() {
                let is_quote = self.book.claim(claim).is_some_and(|claim| !claim.receipt.passages().is_empty());
                sentences.extend(match index {
                    0 => self.once_or_point(claim, Role::Cause(moved.cause)),
                    _ if is_quote => self.once(claim, Role::Fact),
                    _ => Some(Sentence { claim: claim.clone(), role: Role::Fact }),
                });
            }
        }
        let gives_cause = |claim| moves.iter().any(|moved| moved.claims.contains(claim));
        let points = self.points(&Place::Company(ticker.clone()));
        let others: Vec<_> = points.iter().filter(|point| !gives_cause(&point.claim)).collect();
        sentences.extend(others.iter().filter_map(|point| self.once(&point.claim, point.role)));
        if let Some(best) =
            others.first().filter(|best| sentences.is_empty() && best.materiality > Materiality::Routine)
        {
            sentences.extend(self.once_or_point(&best.claim, best.role));
        }
        let conflicts: Vec<_> = self.live_conflicts(ticker).map(|gap| gap.id).collect();
        if !conflicts.is_empty() {
            sentences
                .extend(self.write(Claim::uncertainty(&[], "Sources conflict.", conflicts, Vec::new()), Role::Fact));
        }
        if sentences.is_empty() {
            sentences.extend(self.unchecked(ticker).and_then(|claim| self.write(claim, Role::Fact)));
        }
        sentences
    }
}
