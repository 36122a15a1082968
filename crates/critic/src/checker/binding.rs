//! Checks that words which a sentence puts together belong together in the passage.

use super::{
    alignment::Alignment,
    lexicon::{Class, is_listed},
    period,
    reading::{At, Clause, Reading},
};

impl Alignment<'_> {
    /// The words beside a figure may not come from beside another figure.
    pub fn check_labels(&self) -> Result<(), String> {
        let (claim, source) = (self.claim, self.source);
        for clause in claim.clauses.iter().filter(|clause| clause.has_figure) {
            let figures: Vec<At> =
                claim.of(Class::Figure, clause.terms.clone()).filter_map(|at| self.best[at]).collect();
            let is_about = |found: At, figure: At| {
                let (theirs, sentence) = (source.clause(found), source.in_sentence(figure));
                let lends_topic = || {
                    let has_topic =
                        |clause: &&Clause| source.terms[clause.terms.clone()].iter().any(|term| term.is_topic());
                    let lender = std::iter::once(source.clause(figure)).chain(source.earlier(figure)).find(has_topic);
                    lender.is_some_and(|lender| lender.terms.contains(&found))
                };
                let mut related = source.measures(figure).into_iter().chain(source.subject(figure)).chain([figure]);
                let is_shared_verb = found < figure && sentence.contains(&found) && source.terms[found].key == "keep";
                // "Sales fell" belongs to the "from $5 to $4" that follows it.
                let leads_to =
                    source.later(found).next().filter(|next| next.has_figure && source.opens_with(next, &["versus"]));
                let is_free = !theirs.has_figure && leads_to.is_none_or(|next| next.terms.contains(&figure));
                (is_free && found < sentence.end)
                    || is_shared_verb
                    || related.any(|at| if source.terms[at].is_name { at == found } else { theirs.terms.contains(&at) })
                    || lends_topic()
            };
            for (at, _) in self.pairs(clause.terms.clone()).filter(|&(at, _)| claim.terms[at].is_topic()) {
                let is_own =
                    self.candidates[at].iter().any(|&found| figures.iter().any(|&figure| is_about(found, figure)));
                let is_checked = claim
                    .of(Class::Figure, clause.terms.clone())
                    .any(|figure| claim.measures(figure).first() == Some(&at));
                if let Some(&figure) = figures.first().filter(|_| !is_own && !is_checked) {
                    let (word, figure) = (claim.terms[at].text, source.terms[figure].text);
                    return Err(format!("the passage does not say {word:?} of {figure}"));
                }
            }
        }
        Ok(())
    }

    /// What the passage says of one company or person may not be said of another.
    pub fn check_subjects(&self) -> Result<(), String> {
        let (claim, source) = (self.claim, self.source);
        for clause in &claim.clauses {
            let pairs = || self.pairs(clause.terms.clone()).filter(|&(at, _)| !claim.terms[at].is_name);
            let Some((at, found)) = pairs().find(|&(at, _)| claim.terms[at].is_figure()).or(pairs().next()) else {
                continue;
            };
            let (ours, theirs) = (claim.subject(at), source.subject(found));
            let is_elsewhere = |&name: &At| {
                !source.is_speaker(&claim.terms[name])
                    && self.candidates[name].iter().all(|&named| {
                        let clause = source.clause(named);
                        let is_passing = (clause.is_aside || source.opens_with(clause, &["aside"]))
                            && clause.sentence.contains(&found)
                            && !clause.terms.contains(&found);
                        is_passing || named >= source.in_sentence(found).end
                    })
            };
            if let Some(&name) = ours.first().filter(|_| ours.iter().all(is_elsewhere)) {
                return Err(format!(
                    "the passage does not say {:?} of {}",
                    source.terms[found].text, claim.terms[name].text
                ));
            }
            let Some(&other) = theirs.first() else { continue };
            let is_theirs = |key: &str| theirs.iter().any(|&name| source.terms[name].key == key);

            let is_same = ours.iter().any(|&name| is_theirs(&claim.terms[name].key));
            let is_speaker =
                |text: &Reading, names: &[At]| names.first().is_none_or(|&name| source.is_speaker(&text.terms[name]));
            let is_mentioned = claim.terms.iter().any(|term| is_theirs(&term.key));
            let is_known = source.terms[other].class == Class::Company;
            // "A's chief said" and "B, A's chief, said" are one subject.
            let is_apposed = || {
                ours.iter().any(|&name| {
                    self.candidates[name].iter().any(|&named| {
                        (other..found).contains(&named)
                            && !source.terms[other..named].iter().any(|term| term.is_verb() || term.key == "aside")
                    })
                })
            };
            let is_passing = !is_known
                && !claim.terms[at].is_figure()
                && is_speaker(claim, &ours)
                && source.terms[other].clause != source.terms[found].clause
                && source.terms[source.in_sentence(found)].iter().any(|term| is_listed("speaker", term.text));
            let is_fine = is_same
                || is_passing
                || is_apposed()
                || (is_speaker(claim, &ours) && is_speaker(source, &theirs))
                || (is_mentioned
                    && (claim.is_passive(at) != source.is_passive(found)
                        || ours.is_empty()
                        || (is_speaker(claim, &ours) && !is_known)))
                || (ours.is_empty() && !claim.terms[at].is_figure());
            if !is_fine {
                return Err(format!("the passage says {:?} of {}", source.terms[found].text, source.terms[other].text));
            }
        }
        Ok(())
    }

    /// "A buys B" is not "B buys A", though it is "B is bought by A".
    pub fn check_order(&self) -> Result<(), String> {
        let (claim, source) = (self.claim, self.source);
        let names: Vec<At> = claim.all().filter(|&at| claim.terms[at].is_name).collect();
        for (at, found) in
            self.pairs(claim.all()).filter(|&(at, _)| !claim.terms[at].is_name && claim.terms[at].class == Class::Word)
        {
            let sentence = source.in_sentence(found);
            let is_only = |name: At, side: std::ops::Range<At>| {
                let mut places = self.candidates[name].iter().filter(|named| sentence.contains(named)).peekable();
                places.peek().is_some() && places.all(|named| side.contains(named))
            };
            let ours = claim.in_clause(at);
            let first = names
                .iter()
                .find(|&&name| (ours.start..at).contains(&name) && is_only(name, found..source.in_clause(found).end));
            let second =
                names.iter().find(|&&name| (at..ours.end).contains(&name) && is_only(name, sentence.start..found));
            if let (Some(&first), Some(&second)) = (first, second)
                && claim.is_passive(at) == source.is_passive(found)
            {
                return Err(format!(
                    "the passage has {} and {} the other way round",
                    claim.terms[first].text, claim.terms[second].text
                ));
            }
        }
        Ok(())
    }

    /// The periods of sentences without a figure. Those of figures are checked with them.
    pub fn check_periods(&self) -> Result<(), String> {
        let claim = self.claim;
        for period in claim.periods(claim.all(), &period::Period::default()) {
            let (at, sentence) = (period.terms.start, claim.in_sentence(period.terms.start));
            if claim.clause(at).has_figure {
                continue;
            }
            let mut near: Vec<_> = self.pairs(sentence).collect();
            near.sort_by_key(|&(other, _)| {
                (claim.terms[other].clause.abs_diff(claim.terms[at].clause), other.abs_diff(at))
            });
            let mut verdicts = near.iter().take(2).map(|&(_, found)| period::check(claim, at, self.source, found));
            if let Some(Err(reason)) = verdicts.next().filter(|_| !verdicts.any(|verdict| verdict.is_ok())) {
                return Err(reason);
            }
        }
        Ok(())
    }
}
