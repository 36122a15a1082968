//! Checks that a sentence is as sure as its passage, and no surer: negations, hedges, forecasts, sources and causes.

use super::{
    alignment::Alignment,
    lexicon::Class,
    reading::{At, Reading},
};

impl Alignment<'_> {
    pub fn check_negations(&self) -> Result<(), String> {
        let (claim, source) = (self.claim, self.source);
        for (at, found) in self.pairs(claim.all()).filter(|&(at, _)| !claim.terms[at].is_name) {
            if let (None, Some(marker)) = (claim.touching(Class::Negation, at), source.governor(Class::Negation, found))
            {
                return Err(format!("it drops the negation of {:?}", source.quote(source.scope(marker))));
            }
        }
        for marker in claim.of(Class::Negation, claim.all()) {
            let scope = claim.scope(marker);
            let ends = [self.pairs(scope.clone()).next(), self.pairs(scope.clone()).next_back()];
            if !ends.into_iter().flatten().any(|(_, found)| source.touching(Class::Negation, found).is_some()) {
                return Err(format!("the passage does not say {:?}", claim.quote(scope)));
            }
        }
        Ok(())
    }

    pub fn check_hedges(&self) -> Result<(), String> {
        let (claim, source) = (self.claim, self.source);
        for (at, found) in self.pairs(claim.all()).filter(|&(at, _)| !claim.terms[at].is_name) {
            let (ours, theirs) = (claim.in_sentence(at), source.in_sentence(found));
            let is_hedged =
                claim.touching(Class::Hedge, at).is_some() || claim.has(Class::Condition, claim.in_clause(at));
            let hedge = source.governor(Class::Hedge, found).filter(|_| !is_hedged);
            let keeps_condition = claim.has(Class::Condition, ours.clone()) || claim.has(Class::Hedge, ours.clone());
            let condition = source.of(Class::Condition, theirs.clone()).next().filter(|_| !keeps_condition);

            let hearsay = source
                .of(Class::Hearsay, theirs)
                .find(|&marker| source.is_hearsay(marker, found))
                .filter(|_| !claim.has(Class::Hearsay, ours));
            if let Some(dropped) = hedge.or(condition).or(hearsay) {
                return Err(format!("it drops the passage's {:?}", source.terms[dropped].text));
            }
        }
        Ok(())
    }

    /// What the passage only expects may not be told as done or certain, nor what it reports as expected.
    pub fn check_forecasts(&self) -> Result<(), String> {
        let (claim, source) = (self.claim, self.source);
        let expects = |text: &Reading, range: std::ops::Range<At>| {
            text.of(Class::Forward, range).find(|&at| text.terms[at].key != "will")
        };
        for clause in claim.clauses.iter().filter(|clause| !clause.is_aside) {
            let pairs: Vec<_> = self.pairs(clause.terms.clone()).filter(|&(at, _)| !claim.terms[at].is_name).collect();
            let Some(&(at, found)) = pairs.iter().find(|&&(at, _)| claim.terms[at].is_figure()).or(pairs.last()) else {
                continue;
            };
            let is_soft =
                expects(claim, clause.sentence.clone()).is_some() || claim.has(Class::Hedge, clause.sentence.clone());
            let is_future = claim.has(Class::Forward, clause.sentence.clone());
            let is_most =
                |test: &dyn Fn(At) -> bool| 2 * pairs.iter().filter(|&&(_, found)| test(found)).count() > pairs.len();
            // The "plan" of "tariff plan" forecasts nothing.
            let is_noun = |marker: At| {
                marker > found && source.terms[marker - 1].is_topic() && source.terms[marker].key == "expect"
            };
            match source.forecaster(found).filter(|&marker| !is_noun(marker)) {
                Some(marker)
                    if !is_soft
                        && (is_future || !clause.has_figure)
                        && is_most(&|found| source.forecaster(found).is_some()) =>
                {
                    let dropped = expects(source, source.in_clause(marker)).or((!is_future).then_some(marker));
                    if let Some(dropped) = dropped {
                        return Err(format!("it drops the passage's {:?}", source.terms[dropped].text));
                    }
                }
                None if !clause.has_figure
                    && claim
                        .forecaster(at)
                        .is_some_and(|marker| claim.terms[marker].is_verb() && clause.terms.contains(&marker)) =>
                {
                    let is_done = |found: At| {
                        source.forecaster(found).is_none()
                            && source.touching(Class::Hedge, found).is_none()
                            && source.terms[source.in_clause(found)].iter().any(|term| term.is_past)
                    };
                    if is_most(&is_done) {
                        return Err(format!(
                            "in the passage, {:?} has happened",
                            source.quote(source.in_clause(found))
                        ));
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// What someone says in the passage stays theirs.
    pub fn check_attribution(&self) -> Result<(), String> {
        let (claim, source) = (self.claim, self.source);
        for (_, found) in self.pairs(claim.all()) {
            for verb in source.of(Class::Saying, source.in_sentence(found)) {
                let range = source.sayer(verb);
                let sayers: Vec<_> = source.terms[range.clone()].iter().filter(|term| term.is_topic()).collect();
                let is_named = sayers.iter().any(|sayer| claim.has_key(&sayer.key) || source.is_speaker(sayer));
                let is_attributed = claim.all().any(|at| {
                    (claim.terms[at].class == Class::Saying || claim.terms[at].is(Class::Forward, "expect"))
                        && claim.subject(at).iter().any(|&name| self.best[name].is_some())
                });
                if !sayers.is_empty() && !is_named && !is_attributed && !claim.has(Class::Hearsay, claim.all()) {
                    return Err(format!("it does not say whose word this is: {:?}", source.quote(range)));
                }
            }
        }
        Ok(())
    }

    /// A cause needs a word in the passage that gives the same cause for the same effect.
    pub fn check_causes(&self) -> Result<(), String> {
        let (claim, source) = (self.claim, self.source);
        for marker in claim.of(Class::Cause, claim.all()) {
            let cause = claim.cause(marker);
            let (causes, effects): (Vec<At>, Vec<At>) =
                self.pairs(claim.in_sentence(marker)).map(|(at, _)| at).partition(|at| cause.contains(at));
            let gives_it = |theirs: At| {
                let (cause, sentence) = (source.cause(theirs), source.in_sentence(theirs));
                // "Sales fell. This was due to ..." names no effect of its own.
                let effect = if cause.start > theirs { sentence.start..theirs } else { theirs..sentence.end };
                let refers_back = !source.terms[effect]
                    .iter()
                    .any(|term| term.is_figure() || term.class == Class::Measure || term.is_name);
                let start = source.last_sentence(theirs).filter(|_| refers_back).unwrap_or(sentence.clone()).start;
                let is_effect = |found: &At| (start..sentence.end).contains(found) && !cause.contains(found);
                let is_told = |at: &&At| self.candidates[**at].iter().any(is_effect);
                let is_given = |at: &At| self.candidates[*at].iter().any(|found| cause.contains(found));
                let mut figures = effects.iter().filter(|&&at| claim.terms[at].is_figure());
                let mut words = causes.iter().filter(|&&at| !claim.terms[at].is_name);
                (causes.is_empty() || causes.iter().any(is_given))
                    && words.all(is_given)
                    && (effects.is_empty()
                        || figures.any(|at| is_told(&at))
                        || 2 * effects.iter().filter(is_told).count() > effects.len())
            };
            if !source.all().filter(|&theirs| source.is_causal(theirs)).any(gives_it) {
                return Err(format!("the passage does not give {:?} as the cause", claim.quote(cause)));
            }
        }
        Ok(())
    }
}
