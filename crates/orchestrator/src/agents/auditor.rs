//! The auditor model reads page one as the analyst will, with no ledger to lean on.

use domain::{
    brief::{APPENDIX, Item},
    claim::ClaimId,
    model::Role,
    run::{Criterion, Failure, Target},
    text::{count_words, one_line},
};
use publisher::Page;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{call::Caller, dossier::Dossier};
use crate::morning::Look;

/// Fewer words could be any sentence's.
const FEWEST_WORDS: usize = 4;
const MOST_FAULTS: usize = 6;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Faults {
    faults: Vec<Fault>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Fault {
    words: String,
}

impl<'a> Look<'a> {
    /// `None` where there is no auditor model, or it has read this text.
    pub(super) fn auditor(&mut self) -> Option<(Caller<'a>, Dossier)> {
        self.plays(Role::Auditor).then_some(())?;
        let admitted = self.book.admit(&self.context.handbook.rules).ok()?;
        let caller = self.caller(Role::Auditor, 2);
        let mut dossier = caller.dossier();
        let markdown = self.context.handbook.publisher.markdown(&Page::new(&admitted, dossier.clearance()));
        let sections = markdown.lines().skip_while(|line| !line.starts_with("## "));
        sections
            .take_while(|line| !line.ends_with(APPENDIX))
            .filter(|line| !line.is_empty())
            .for_each(|line| dossier.note(line));
        let text = dossier.text();
        (std::mem::replace(&mut self.agents.audited, text.clone()) != text).then_some((caller, dossier))
    }

    pub(super) fn heed_auditor(&mut self, Faults { faults }: &Faults) -> Vec<Failure> {
        const PROBLEM: &str = "the auditor found a sentence unfit to print";
        let heed = |fault: &Fault| {
            let id = self.sentence_with(&one_line(&fault.words.replace('\\', "")))?;
            let failure = self.book.failure(Criterion::Format, Target::Claim(id.clone()), PROBLEM.into());
            Some(Failure { action: self.book.strike(&id, PROBLEM)?, ..failure })
        };
        faults.iter().take(MOST_FAULTS).filter_map(heed).collect()
    }

    fn sentence_with(&self, words: &str) -> Option<ClaimId> {
        let mut shown = self.book.run.items.iter().flat_map(Item::claims).filter_map(|id| self.book.claim(id));
        shown
            .find(|claim| count_words(words) >= FEWEST_WORDS && claim.text.contains(words))
            .map(|claim| claim.id.clone())
    }
}
