//! Rounds: take the best open leads, allot their budgets in lead order, run their specialists side by side, and apply
//! the results in lead order. So a run is parallel and still deterministic.

use std::cmp::Reverse;

use domain::{
    lead::{LeadId, LeadStatus, SpecialistResult},
    number::counted,
    run::Stop,
};
use futures::future::join_all;

use crate::{
    budget::Allowance,
    morning::Look,
    outside,
    skills::Skill,
    specialists::{Assignment, Finding},
    workbook::Point,
};

/// How many specialists one lead may pass through, so that none can hand it back and forth for ever.
const DEEPEST: usize = 4;

impl<'a> Look<'a> {
    /// Runs rounds until no lead is open or the budget is spent. The procedures go first and the models start from their
    /// findings, so there is a page to publish whatever the models then do.
    ///
    /// Past the deadline every outside call is cancelled at once, so what is left is arithmetic on what was gathered.
    pub async fn investigate(&mut self) {
        loop {
            let chosen = self.choose();
            if chosen.is_empty() {
                if self.judge().await {
                    self.book.rescore();
                    continue;
                }
                break;
            }
            self.round += 1;
            (self.context.progress)(&format!("Round {}: {}", self.round, counted(chosen.len(), "lead")));
            let look = &*self;
            let work = chosen.into_iter().map(|(id, skill, allowance)| async move {
                let mut assignment = Assignment::new(look, look.book.lead(id), skill, allowance);
                let finding = assignment.carry_out().await;
                (id, skill, finding, assignment.allowance)
            });
            for (id, skill, finding, allowance) in join_all(work).await {
                self.budget.settle(allowance);
                self.apply(id, &skill.title, finding);
            }
            self.book.rescore();
        }
        for lead in self.book.run.leads.iter_mut().filter(|lead| lead.status == LeadStatus::Open) {
            lead.status = if lead.next.is_some() { LeadStatus::Unresolved } else { LeadStatus::Closed };
        }
        self.note_limits();
    }

    /// Copies the budget's and the deadline's verdicts into the run.
    pub fn note_limits(&mut self) {
        self.book.run.usage = self.budget.usage().clone();
        if let Some(stop) = self.budget.stop() {
            self.book.stop(stop.reason, &stop.detail);
        }
        if self.context.outside.was_cut_off() {
            self.cut_off();
        }
    }

    pub fn cut_off(&mut self) {
        let Stop { reason, detail } = outside::cutoff();
        self.book.stop(reason, detail);
    }

    fn choose(&mut self) -> Vec<(LeadId, &'a Skill, Allowance)> {
        let handbook = self.context.handbook;
        let open =
            self.book.run.leads.iter().filter(|lead| lead.status == LeadStatus::Open && lead.results.len() < DEEPEST);
        let mut open: Vec<_> =
            open.filter_map(|lead| Some((lead, handbook.skills.get(lead.next.as_ref()?)?))).collect();
        open.sort_by_key(|(lead, _)| (Reverse(lead.priority()), lead.id));
        let best = open.into_iter().take(handbook.rules.standard.budget.leads_per_round);
        best.map_while(|(lead, skill)| Some((lead.id, skill, self.budget.allot(skill.tool_calls)?))).collect()
    }

    pub fn apply(&mut self, id: LeadId, specialist: &str, finding: Finding) {
        let book = &mut self.book;
        finding.evidence.into_iter().for_each(|evidence| drop(book.evidence.add(evidence)));
        let claims: Vec<_> = finding.claims.into_iter().filter_map(|claim| book.add_claim(claim)).collect();
        finding.points.into_iter().for_each(|point| book.add_point(Point { lead: Some(id), ..point }));
        book.pinned.extend(finding.pinned);
        let gaps: Vec<_> = finding.gaps.into_iter().map(|gap| book.raise(gap)).collect();
        finding.closes.iter().for_each(|(key, how)| book.close(key, how));
        for ruling in finding.rulings {
            // The first claim states the cause; the rest only back it.
            let is_stated = ruling.claims.first().is_some_and(|claim| book.claim(claim).is_some());
            let claims: Vec<_> = ruling.claims.into_iter().filter(|claim| book.claim(claim).is_some()).collect();
            let moved = book
                .run
                .moves
                .iter_mut()
                .find(|moved| (&moved.ticker, moved.window) == (&ruling.ticker, ruling.window));
            if let Some(moved) = moved.filter(|_| is_stated) {
                (moved.cause, moved.claims) = (ruling.cause, claims);
            }
        }
        book.candidates.insert(id, finding.candidates);
        finding.remarks.into_iter().for_each(|remark| book.remark(remark));
        book.run.set_aside.extend(finding.set_aside);
        finding.stop.into_iter().for_each(|stop| book.stop(stop.reason, stop.detail));
        for (mut lead, factors) in finding.leads {
            lead.parent = Some(id);
            book.open(lead, factors);
        }
        let lead = book.lead_mut(id);
        let weights = &self.context.handbook.rules.standard.priority;
        lead.reasons.extend(finding.factors.iter().map(|factor| factor.reason(weights)));
        lead.results.push(SpecialistResult {
            specialist: specialist.to_owned(),
            round: self.round,
            summary: finding.summary,
        });
        lead.claims.extend(claims);
        lead.gaps.extend(gaps.into_iter().filter(|gap| !lead.gaps.contains(gap)).collect::<Vec<_>>());
        lead.uncertain = !lead.gaps.is_empty();
        if let Some(tickers) = finding.tickers {
            lead.tickers = tickers;
        }
        lead.materiality = finding.materiality.unwrap_or(lead.materiality);
        lead.status = if finding.next.is_some() { LeadStatus::Open } else { LeadStatus::Closed };
        lead.next = finding.next;
    }
}
