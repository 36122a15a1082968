//! The critic and the auditor judge the draft, and each failure's action mends just the part at fault.

use critic::rubric;
use domain::{
    gap::{Gap, GapKind, Severity},
    lead::LeadStatus,
    moves::Cause,
    number::counted,
    run::{Action, Failure, StopReason, Target},
};

use crate::{morning::Look, specialists};

impl Look<'_> {
    /// Ends with a page that passed, or with the reason why it is partial.
    pub async fn revise(&mut self) {
        let limits = &self.context.handbook.rules.standard.budget;
        let mut idle = 0;
        for cycle in 0.. {
            (self.context.progress)("Checking the draft");
            let before = self.book.run.items.clone();
            let added = self.second_opinions().await;
            let failures = [self.review(), added].concat();
            self.book.run.cycles.push(failures.clone());
            let Some(first) = failures.first() else { return };
            if self.context.outside.is_past_deadline(&format!("{}/revise/{cycle}/clock", self.phase)).await {
                self.cut_off();
            } else if idle >= limits.idle_cycles {
                let detail = format!("{} changed nothing: {}", counted(idle, "revision"), first.problem);
                self.book.stop(StopReason::NoProgress, detail);
            } else if cycle >= limits.revision_cycles {
                self.book.stop(
                    StopReason::RevisionLimit,
                    format!("after {}, {}", counted(cycle, "revision"), first.problem),
                );
            } else {
                failures.iter().for_each(|failure| self.act(failure));
                self.investigate().await;
                self.rewrite().await;
                self.draft();
                idle = if self.book.run.items == before { idle + 1 } else { 0 };
                continue;
            }
            // A partial brief says less, and nothing that failed.
            failures.iter().filter(|failure| failure.action != Action::Gather).for_each(|failure| self.act(failure));
            return self.draft();
        }
    }

    fn review(&self) -> Vec<Failure> {
        let rules = &self.context.handbook.rules;
        let mut failures = rubric::review(&self.book.run, self.book.gate(), &self.context.covered(), rules);
        failures.extend(self.context.audit(&self.book));
        failures
    }

    /// Changes the ledgers; the next draft is made from them. For a rewrite, that is all that is needed.
    fn act(&mut self, failure: &Failure) {
        match (failure.action, &failure.target) {
            (Action::Remove, Target::Claim(id)) => self.book.reject(id, &failure.problem),
            (Action::Gather, Target::Lead(id)) if !self.agents.sent_back.contains(id) => {
                let lead = self.book.lead_mut(*id);
                (lead.status, lead.next) = (LeadStatus::Open, specialists::first_for(&lead.signal).map(str::to_owned));
            }
            (Action::MarkUnresolved, Target::Company(ticker)) => {
                let moves =
                    self.book.run.moves.iter_mut().filter(|moved| moved.ticker == *ticker && moved.claims.is_empty());
                moves.for_each(|moved| moved.cause = Cause::None);
                self.book.unresolved.insert(ticker.clone());
            }
            (Action::Escalate, target) => self.escalate(target, &failure.problem),
            _ => {}
        }
    }

    /// Escalation never waits: it leaves a severe gap and a question.
    fn escalate(&mut self, target: &Target, problem: &str) {
        let lead = if let Target::Lead(id) = target { Some(self.book.lead(*id).clone()) } else { None };
        let (tickers, subject) = match (&lead, target) {
            (Some(lead), _) => (lead.tickers.clone(), format!("{} ({})", lead.title, lead.source)),
            (_, Target::Company(ticker)) => (vec![ticker.clone()], format!("{ticker} ({problem})")),
            _ => (Vec::new(), problem.to_owned()),
        };
        let key = format!("escalated/{}/{subject}", self.book.today());
        let text = format!("Could not be settled: {subject}.");
        let gap = Gap::new(key, (GapKind::OpenQuestion, Severity::High), &tickers, text, "Read the source by hand");
        let id = self.book.raise(gap.asking(format!("What does a reading by hand show of {subject}?")));
        self.book.unresolved.extend(tickers);
        if let Some(lead) = lead {
            let lead = self.book.lead_mut(lead.id);
            lead.gaps.push(id);
            lead.status = LeadStatus::Unresolved;
        }
    }
}
