//! The critic model reads the draft with its passages. It can only add failures, and no verdict is not a pass.

use std::collections::BTreeSet;

use domain::{
    brief::Item,
    claim::{ClaimId, ClaimKind},
    model::Role,
    run::{Criterion, Failure, Target},
};
use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};

use super::{
    call::Caller,
    dossier::{Dossier, word},
    objection::Objection,
    page::{describe_grounds, describe_page},
};
use crate::{morning::Look, workbook::Workbook};

const MOST_FAILURES: usize = 12;

/// What the critic has read, so that only a changed page is read again.
#[derive(Default)]
pub struct Reviewed {
    page: Option<Vec<Item>>,
    claims: BTreeSet<ClaimId>,
    /// Failures that only a change to the page can cure.
    pub(super) standing: Vec<Failure>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Verdict {
    supported: Vec<String>,
    failures: Vec<Objection>,
}

impl<'a> Look<'a> {
    /// The failures that the critic and the auditor add. The two read side by side, and what they strike is redrafted.
    pub async fn second_opinions(&mut self) -> Vec<Failure> {
        let (mut critic, mut auditor) = (self.critic(), self.auditor());
        let (verdict, faults) = tokio::join!(ask(&mut critic), ask(&mut auditor));
        let (mut failures, was_read) = (Vec::new(), critic.is_some() || auditor.is_some());
        if let Some((caller, dossier)) = critic {
            self.settle(caller);
            failures = self.heed_critic(verdict.unwrap_or_default(), &dossier);
        }
        failures.extend(self.agents.reviewed.standing.clone());
        if let Some((caller, _)) = auditor {
            self.settle(caller);
            failures.extend(faults.map(|faults| self.heed_auditor(&faults)).unwrap_or_default());
        }
        if was_read {
            self.draft();
        }
        failures
    }

    /// `None` where there is no critic model, or nothing new for it to read.
    fn critic(&mut self) -> Option<(Caller<'a>, Dossier)> {
        let (book, reviewed) = (&self.book, &self.agents.reviewed);
        let shown = || book.run.items.iter().flat_map(Item::claims);
        let is_quote = |id: &&ClaimId| book.claim(id).is_some_and(|claim| claim.receipt.kind() == ClaimKind::Quote);
        let is_due = reviewed.page.as_ref().is_none_or(|page| *page != book.run.items && !reviewed.standing.is_empty())
            || !book.wording.pending.is_empty()
            || shown().filter(is_quote).any(|id| !reviewed.claims.contains(id));
        (is_due && self.plays(Role::Critic)).then_some(())?;
        let claims = book.points.iter().map(|point| &point.claim).chain(shown()).cloned().collect();
        self.agents.reviewed = Reviewed { page: Some(book.run.items.clone()), claims, standing: Vec::new() };
        let caller = self.caller(Role::Critic, 2);
        let mut dossier = caller.dossier();
        describe(&self.book, &mut dossier);
        Some((caller, dossier))
    }

    fn heed_critic(&mut self, verdict: Verdict, dossier: &Dossier) -> Vec<Failure> {
        const UNACCEPTED: &str = "the critic did not accept a sentence";
        let objections = verdict.failures.iter().take(MOST_FAILURES);
        let mut failures: Vec<Failure> = objections.filter_map(|objection| self.heed(objection, dossier)).collect();
        let supported: BTreeSet<_> = verdict.supported.iter().filter_map(|handle| dossier.claim_id(handle)).collect();
        for id in std::mem::take(&mut self.book.wording.pending) {
            if !supported.contains(&id) && self.book.claim(&id).is_some() {
                self.book.reject(&id, UNACCEPTED);
                failures.push(self.book.failure(Criterion::Evidence, Target::Claim(id), UNACCEPTED.into()));
            }
        }
        failures
    }
}

async fn ask<T: DeserializeOwned + JsonSchema>(role: &mut Option<(Caller<'_>, Dossier)>) -> Option<T> {
    let (caller, dossier) = role.as_mut()?;
    caller.ask(dossier).await
}

/// Each of the writer's sentences comes after what it rests on, so that one cut off by the context goes unjudged.
fn describe(book: &Workbook, dossier: &mut Dossier) {
    for id in &book.wording.pending {
        let Some(claim) = dossier.cleared(book, id) else { continue };
        dossier.note("## To check");
        describe_grounds(book, claim, dossier);
        dossier.claim(book, id, &format!("WRITTEN {}:", word(&claim.receipt.kind())));
    }
    describe_page(book, dossier, |_| true);
    dossier.note("## Leads");
    book.run.leads.iter().filter(|lead| !lead.results.is_empty()).for_each(|lead| _ = dossier.lead(book, lead));
}
