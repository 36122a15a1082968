//! Checks that words which a sentence puts together belong together in the passage.

use std::ops::Range;

use super::{Alignment, Verdict};
use crate::checker::reading::{At, Class, Clause, Reading, Term, is_listed};

impl Alignment<'_> {
    /// The words beside a figure may not come from beside another figure.
    pub fn check_labels(&self) -> Verdict {
        let (claim, source) = (self.claim, self.source);
        for clause in claim.clauses.iter().filter(|clause| clause.has_figure) {
            let ours = || claim.of(Class::Figure, clause.terms.clone());
            let theirs: Vec<At> = ours().filter_map(|at| self.best[at]).collect();
            let is_own = |at: At| {
                self.candidates[at].iter().any(|&word| theirs.iter().any(|&figure| is_about(source, word, figure)))
            };
            let is_measure = |at: At| ours().any(|figure| claim.measure(figure) == Some(at));
            let mut words = self.pairs(clause.terms.clone()).map(|(at, _)| at).filter(|&at| claim.terms[at].is_topic());
            if let Some((at, &figure)) = words.find(|&at| !is_own(at) && !is_measure(at)).zip(theirs.first()) {
                return not_said(claim.terms[at].text, source.terms[figure].text);
            }
        }
        Ok(())
    }

    /// What the passage says of one company or person may not be said of another.
    pub fn check_subjects(&self) -> Verdict {
        let (claim, source) = (self.claim, self.source);
        let anchor = |clause: &Clause| self.first_figure(clause).or_else(|| self.said(clause.terms.clone()).next());
        for (at, found) in claim.clauses.iter().filter_map(anchor) {
            let (ours, theirs) = (claim.subject(at), source.subject(found));
            if !ours.is_empty() && ours.iter().all(|&name| self.is_bystander(name, found)) {
                return not_said(source.terms[found].text, claim.terms[ours[0]].text);
            }
            if !theirs.is_empty() && !self.is_same_subject((at, &ours), (found, &theirs)) {
                return Err(format!(
                    "the passage says {:?} of {}",
                    source.terms[found].text, source.terms[theirs[0]].text
                ));
            }
        }
        Ok(())
    }

    /// Whether the passage has the claim's `name` only in an aside to `found`, or in a later sentence.
    fn is_bystander(&self, name: At, found: At) -> bool {
        let source = self.source;
        let is_elsewhere = |&named: &At| {
            let clause = source.clause(named);
            let is_aside = (clause.is_aside || source.opens_with(clause, &["aside"])) && !clause.terms.contains(&found);
            (is_aside && clause.sentence.contains(&found)) || clause.sentence.start > found
        };
        !source.is_speaker(&self.claim.terms[name]) && self.candidates[name].iter().all(is_elsewhere)
    }

    fn is_same_subject(&self, (at, ours): (At, &[At]), (found, theirs): (At, &[At])) -> bool {
        let (claim, source, first) = (self.claim, self.source, theirs[0]);
        let is_theirs = |term: &Term| theirs.iter().any(|&name| source.terms[name].key == term.key);
        // "B, A's chief, said" is also about A.
        let is_apposed = |&named: &At| {
            (first..found).contains(&named) && !source.any(first..named, |term| term.is_verb() || term.key == "aside")
        };
        if ours.iter().any(|&name| is_theirs(&claim.terms[name]) || self.candidates[name].iter().any(is_apposed)) {
            return true;
        }
        let is_mentioned =
            claim.any(claim.all(), is_theirs) || self.candidates.iter().any(|found| found.contains(&first));
        if is_mentioned && claim.is_passive(at) != source.is_passive(found) {
            return true;
        }
        let is_figure = claim.terms[at].is_figure();
        let Some(&name) = ours.first() else { return is_mentioned || !is_figure };
        // A name that the rules do not know may be one of the speaker's own brands.
        let is_background = !is_figure
            && source.terms[first].clause != source.terms[found].clause
            && source.any(source.in_sentence(found), |term| is_listed("speaker", term.text));
        let is_brand = source.terms[first].class != Class::Company && (is_mentioned || is_background);
        source.is_speaker(&claim.terms[name]) && (is_brand || source.is_speaker(&source.terms[first]))
    }

    /// "A buys B" is not "B buys A", though it is "B is bought by A".
    pub fn check_order(&self) -> Verdict {
        let (claim, source) = (self.claim, self.source);
        let is_pivot = |term: &Term| !term.is_name && term.class == Class::Word;
        for (at, found) in self.pairs(claim.all()).filter(|&(at, _)| is_pivot(&claim.terms[at])) {
            let (ours, sentence) = (claim.in_clause(at), source.in_sentence(found));
            // A name on one side of the pivot that the passage has only on the other.
            let crossed = |mut side: Range<At>, other_side: Range<At>| {
                side.find(|&name| {
                    let mut places = self.candidates[name].iter().filter(|named| sentence.contains(named)).peekable();
                    claim.terms[name].is_name
                        && places.peek().is_some()
                        && places.all(|named| other_side.contains(named))
                })
            };
            let swapped = crossed(ours.start..at, found..source.in_clause(found).end)
                .zip(crossed(at..ours.end, sentence.start..found));
            if let Some((first, second)) = swapped.filter(|_| claim.is_passive(at) == source.is_passive(found)) {
                let (first, second) = (claim.terms[first].text, claim.terms[second].text);
                return Err(format!("the passage has {first} and {second} the other way round"));
            }
        }
        Ok(())
    }
}

fn not_said(what: &str, of: &str) -> Verdict {
    Err(format!("the passage does not say {what:?} of {of}"))
}

/// Whether `word` is said of `figure`, or at least of no other figure.
fn is_about(text: &Reading, word: At, figure: At) -> bool {
    let (clause, sentence) = (text.clause(word), text.in_sentence(figure));
    // "Sales fell" belongs to the "from $5 to $4" that follows it.
    let leads_to = text.later(word).next().filter(|next| next.has_figure && text.opens_with(next, &["versus"]));
    let is_free = !clause.has_figure && word < sentence.end && leads_to.is_none_or(|next| next.terms.contains(&figure));
    let is_shared_verb = (sentence.start..figure).contains(&word) && text.terms[word].key == "keep";
    let lender = text.up_to(figure).find(|clause| text.any(clause.terms.clone(), Term::is_topic));
    is_free
        || is_shared_verb
        || lender.is_some_and(|lender| lender.terms.contains(&word))
        || text.measures(figure).iter().any(|measure| clause.terms.contains(measure))
        || text.subject(figure).contains(&word)
}
