//! The critic model reads the draft with its passages. It can only add failures, and no verdict is not a pass.

use std::collections::BTreeSet;

use domain::{
    brief::{Item, Section},
    claim::{ClaimId, Receipt},
    model::Role,
    rules::standard::Rubric,
    run::{Action, Criterion, Failure, Target},
    text::one_line,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    call::Caller,
    dossier::{Dossier, Record, describe},
    writer::describe_page,
};
use crate::{morning::Look, workbook::Workbook};

const MOST_FAILURES: usize = 12;
const LONGEST_REASON: usize = 300;

/// What the critic has read, so that only a changed page is read again.
#[derive(Default)]
pub struct Reviewed {
    page: Option<Vec<Item>>,
    claims: BTreeSet<ClaimId>,
    /// Failures that only a change to the page can cure.
    standing: Vec<Failure>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Verdict {
    supported: Vec<String>,
    failures: Vec<Objection>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Objection {
    criterion: String,
    target: String,
    problem: String,
    action: Remedy,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Remedy {
    Gather,
    Rewrite,
    Remove,
    Escalate,
    MarkUnresolved,
}

/// Each criterion with its name in a reply and its wording.
pub(super) fn criteria(rubric: &Rubric) -> Vec<(&str, Criterion, &str)> {
    let own = [
        ("evidence", Criterion::Evidence, rubric.evidence.as_str()),
        ("coverage", Criterion::Coverage, &rubric.coverage),
        ("materiality", Criterion::Materiality, &rubric.materiality),
        ("causality discipline", Criterion::CausalityDiscipline, &rubric.causality_discipline),
        ("analyst utility", Criterion::AnalystUtility, &rubric.analyst_utility),
        ("format", Criterion::Format, &rubric.format),
    ];
    let added = rubric
        .added
        .iter()
        .map(|added| (added.name.as_str(), Criterion::Added(added.name.clone()), added.passes_when.as_str()));
    own.into_iter().chain(added).collect()
}

impl<'a> Look<'a> {
    /// The failures that the critic and the auditor add, with notes for the writer. The two read side by side.
    pub async fn second_opinions(&mut self) -> (Vec<Failure>, Vec<String>) {
        let (mut critic, mut auditor) = (self.critic(), self.auditor());
        let (verdict, faults) = tokio::join!(ask(&mut critic), ask(&mut auditor));
        let (mut failures, mut notes) = (Vec::new(), Vec::new());
        let was_read = critic.is_some() || auditor.is_some();
        if let Some((caller, dossier)) = critic {
            self.settle(caller);
            (failures, notes) = self.heed_critic(verdict, &dossier);
        }
        failures.extend(self.agents.reviewed.standing.clone());
        if let Some((caller, _)) = auditor {
            self.settle(caller);
            failures.extend(faults.map(|faults| self.heed_auditor(&faults)).unwrap_or_default());
        }
        if was_read {
            self.draft();
        }
        (failures, notes)
    }

    /// `None` where there is no critic model, or nothing new for it to read.
    fn critic(&mut self) -> Option<(Caller<'a>, Dossier)> {
        let (book, reviewed) = (&self.book, &self.agents.reviewed);
        let is_unread = |id: &ClaimId| {
            !reviewed.claims.contains(id)
                && book.claim(id).is_some_and(|claim| matches!(claim.receipt, Receipt::Quote { .. }))
        };
        let has_changed = reviewed.page.as_ref() != Some(&book.run.items);
        let is_due = reviewed.page.is_none()
            || !book.wording.pending.is_empty()
            || book.run.items.iter().flat_map(Item::claims).any(is_unread)
            || (has_changed && !reviewed.standing.is_empty());
        (is_due && self.plays(Role::Critic)).then_some(())?;
        let caller = self.caller(Role::Critic, 2);
        let mut dossier = caller.dossier();
        describe_for_critic(&self.book, &mut dossier);
        let claims =
            self.book.points.iter().map(|point| &point.claim).chain(self.book.run.items.iter().flat_map(Item::claims));
        self.agents.reviewed = Reviewed {
            page: Some(self.book.run.items.clone()),
            claims: claims.cloned().collect(),
            standing: Vec::new(),
        };
        Some((caller, dossier))
    }

    fn heed_critic(&mut self, verdict: Option<Verdict>, dossier: &Dossier) -> (Vec<Failure>, Vec<String>) {
        let Verdict { supported, failures: objections } =
            verdict.unwrap_or(Verdict { supported: Vec::new(), failures: Vec::new() });
        let mut notes = Vec::new();
        let heed = |objection: &Objection| self.heed(objection, dossier, &mut notes);
        let mut failures: Vec<Failure> = objections.iter().take(MOST_FAILURES).filter_map(heed).collect();
        let supported: BTreeSet<_> = supported.iter().filter_map(|handle| dossier.claim_id(handle)).collect();
        for id in std::mem::take(&mut self.book.wording.pending).iter().filter(|id| !supported.contains(id)) {
            if self.book.claim(id).is_some() {
                let (target, problem) = (Target::Claim(id.clone()), "the critic did not accept a sentence".to_owned());
                self.book.reject(id, &problem);
                let section = section_of(&self.book, &target);
                failures.push(Failure {
                    criterion: Criterion::Evidence,
                    section,
                    target,
                    problem,
                    action: Action::Remove,
                });
            }
        }
        (failures, notes)
    }

    /// The critic's own words go only to the writer and the ledger's rejected rows, so code words the failure.
    fn heed(&mut self, objection: &Objection, dossier: &Dossier, notes: &mut Vec<String>) -> Option<Failure> {
        let criteria = criteria(&self.context.handbook.rules.standard.rubric);
        let named = objection.criterion.replace('_', " ");
        let (name, criterion, _) =
            criteria.iter().find(|(name, ..)| name.eq_ignore_ascii_case(&named)).unwrap_or(&criteria[0]);
        let reason: String = one_line(&objection.problem).chars().take(LONGEST_REASON).collect();
        let company = self.book.run.companies.iter().find(|report| report.ticker.as_str() == objection.target);
        let target = match (dossier.get(&objection.target), company) {
            (Some(Record::Claim(id)), _) => Target::Claim(id.clone()),
            (Some(Record::Lead(id)), _) => Target::Lead(*id),
            (_, Some(report)) => Target::Company(report.ticker.clone()),
            _ => Target::Page,
        };
        let problem = format!("the critic found that the criterion \"{name}\" is not met");
        let failure = |action| Failure {
            criterion: criterion.clone(),
            section: section_of(&self.book, &target),
            target: target.clone(),
            problem: problem.clone(),
            action,
        };
        let (remove, rewrite) = (failure(Action::Remove), failure(Action::Rewrite));
        match (&target, objection.action) {
            (Target::Lead(id), Remedy::Gather) => {
                self.agents.sent_back.insert(*id);
                Some(Failure { action: Action::Gather, ..rewrite })
            }
            (Target::Claim(id), remedy) if self.book.is_written(id) => {
                notes.extend(matches!(remedy, Remedy::Rewrite).then(|| self.note(id, &reason)).flatten());
                self.book.reject(id, &format!("the critic: {reason}"));
                Some(if matches!(remedy, Remedy::Rewrite) { rewrite } else { remove })
            }
            (Target::Claim(id), Remedy::Remove) => self
                .book
                .doubt(id, &format!("the critic: {reason}"))
                .then(|| if self.book.claim(id).is_none() { remove } else { rewrite }),
            (Target::Company(_), Remedy::MarkUnresolved) => Some(failure(Action::MarkUnresolved)),
            (_, Remedy::Rewrite) => {
                let note = if let Target::Claim(id) = &target { self.note(id, &reason) } else { None };
                notes.push(note.unwrap_or_else(|| format!("The page failed \"{name}\".")));
                self.agents.reviewed.standing.push(rewrite);
                None
            }
            _ => Some(failure(Action::Escalate)),
        }
    }

    /// The critic's reason is passed on only if it cannot hold anything that the writer may not see.
    fn note(&self, id: &ClaimId, reason: &str) -> Option<String> {
        let models = &self.context.handbook.rules.models;
        let writer = Dossier::new(
            models
                .for_role(Role::Writer)
                .iter()
                .map(|choice| choice.clearance)
                .min()?
                .min(domain::evidence::Clearance::Licensed),
        );
        let claim = writer.cleared(&self.book, id)?;
        let is_safe = self
            .agents
            .reviewed
            .claims
            .iter()
            .all(|seen| self.book.claim(seen).is_none() || writer.cleared(&self.book, seen).is_some())
            || models.for_role(Role::Critic).iter().any(|choice| choice.clearance <= writer.clearance());
        Some(format!("\"{}\" failed: {}", claim.text, if is_safe { reason } else { "the critic did not accept it" }))
    }
}

async fn ask<T: serde::de::DeserializeOwned + JsonSchema>(role: &mut Option<(Caller<'_>, Dossier)>) -> Option<T> {
    let (caller, dossier) = role.as_mut()?;
    caller.ask(dossier).await
}

/// Each of the writer's sentences comes after what it rests on, so that one cut off by the context goes unjudged.
fn describe_for_critic(book: &Workbook, dossier: &mut Dossier) {
    dossier.note("## The writer's sentences, each after what it rests on");
    for claim in book.wording.pending.iter().filter_map(|id| dossier.cleared(book, id)).collect::<Vec<_>>() {
        for cited in claim.receipt.cites() {
            let sources = book.claim(cited).into_iter().flat_map(|cited| cited.receipt.passages()).take(1);
            let source = sources
                .filter_map(|passage| book.evidence.get(&passage.evidence))
                .map(|source| format!("({})", describe(&source.from)));
            dossier.claim(book, cited, &source.collect::<String>());
        }
        match &claim.receipt {
            Receipt::Inference { rules, .. } => rules.iter().for_each(|rule| dossier.note(format!("Rule: {rule}"))),
            Receipt::Uncertainty { gaps, .. } => {
                gaps.iter().filter_map(|id| book.run.gap(*id)).for_each(|gap| dossier.gap(gap))
            }
            _ => {}
        }
        dossier.claim(book, &claim.id, &format!("WRITTEN {}:", super::dossier::word(&claim.receipt.kind())));
    }
    describe_page(book, dossier, |id| vec![id.clone()]);
    dossier.note("## Leads");
    book.run.leads.iter().filter(|lead| !lead.results.is_empty()).for_each(|lead| _ = dossier.lead(book, lead));
}

pub(super) fn section_of(book: &Workbook, target: &Target) -> Section {
    let holds = |item: &&Item| matches!(target, Target::Claim(id) if item.claims().any(|shown| shown == id));
    book.run.items.iter().find(holds).map_or(Section::Companies, |item| item.section)
}
