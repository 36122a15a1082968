//! Checks that the passage gives the same cause for the same effect.

use super::{Alignment, Verdict};
use crate::checker::reading::{At, Class, Clause, Term};

impl Alignment<'_> {
    pub fn check_causes(&self) -> Verdict {
        let (claim, source) = (self.claim, self.source);
        for marker in claim.of(Class::Cause, claim.all()) {
            let cause = claim.cause(marker);
            // In "A rose, and B fell because of C", only B is the effect.
            let stands_alone = |clause: &&Clause| {
                claim.opens_with(clause, &["and", "but"]) && claim.any(clause.terms.clone(), Term::is_verb)
            };
            let sentence = claim.in_sentence(marker);
            let main = claim.earlier(marker).find(stands_alone).filter(|_| cause.start > marker);
            let words =
                self.pairs(main.map_or(sentence.start, |main| main.terms.start)..sentence.end).map(|(at, _)| at);
            let (causes, effects): (Vec<At>, Vec<At>) = words.partition(|at| cause.contains(at));
            let mut links = source.all().filter(|&link| source.is_causal(link));
            if !links.any(|link| self.gives_cause(link, &causes) && self.gives_effect(link, &effects)) {
                return Err(format!("the passage does not give {:?} as the cause", claim.quote(cause)));
            }
        }
        Ok(())
    }

    /// Every word of the cause must be there, but a name may stand earlier in the passage.
    fn gives_cause(&self, link: At, causes: &[At]) -> bool {
        let cause = self.source.cause(link);
        let is_given = |&at: &At| self.candidates[at].iter().any(|found| cause.contains(found));
        causes.is_empty()
            || (causes.iter().any(is_given) && causes.iter().all(|at| is_given(at) || self.claim.terms[*at].is_name))
    }

    /// A figure of the effect must be there, or most of its words.
    fn gives_effect(&self, link: At, effects: &[At]) -> bool {
        let source = self.source;
        let (cause, sentence) = (source.cause(link), source.in_sentence(link));
        // "Sales fell. This was due to ..." names no effect of its own.
        let own = if cause.start > link { sentence.start..link } else { link..sentence.end };
        let has_own_verb =
            source.terms[own.start].is_spelled("we") && source.any(own.clone(), |term| term.is_past && term.is_topic());
        let refers_back =
            !has_own_verb && !source.any(own, |term| term.is_figure() || term.class == Class::Measure || term.is_name);
        let start = source.last_sentence(link).filter(|_| refers_back).map_or(sentence.start, |last| last.start);
        let is_effect = |found: &At| (start..sentence.end).contains(found) && !cause.contains(found);
        let told: Vec<_> = effects.iter().filter(|&&at| self.candidates[at].iter().any(is_effect)).collect();
        effects.is_empty() || told.iter().any(|&&at| self.claim.terms[at].is_figure()) || 2 * told.len() > effects.len()
    }
}
