//! Binds each figure of a sentence to one in the passage that says the same of the same thing.

use domain::quantity::{Quantity, Spread, Unit};

use super::{
    lexicon::{Class, is_listed},
    period,
    reading::{At, Reading},
    terms::Term,
};

/// A figure of the claim, and one of the source that may support it.
struct Pair<'a> {
    claim: &'a Reading<'a>,
    at: At,
    source: &'a Reading<'a>,
    found: At,
}

/// The figures of `source` that support the figure `at` of `claim`. There is at least one.
pub fn bind(claim: &Reading, at: At, source: &Reading) -> Result<Vec<At>, String> {
    let pairs = source.of(Class::Figure, source.all()).map(|found| Pair { claim, at, source, found });
    let verdicts: Vec<_> = pairs.filter(Pair::has_same_value).map(|pair| pair.check().map(|()| pair.found)).collect();
    let bound: Vec<At> = verdicts.iter().flatten().copied().collect();
    if !bound.is_empty() {
        return Ok(bound);
    }
    let reason = verdicts.into_iter().find_map(Result::err);
    Err(reason.unwrap_or_else(|| format!("{:?} is not a figure of the passage", claim.terms[at].text)))
}

impl Pair<'_> {
    fn has_same_value(&self) -> bool {
        let (ours, theirs) = (&self.claim.terms[self.at], &self.source.terms[self.found]);
        let (Some(ours), Some(theirs)) = (&ours.quantity, &theirs.quantity) else { return ours.key == theirs.key };
        // Signs are compared as directions and losses.
        let size = |found: &Quantity| Quantity { value: found.value.abs(), ..found.clone() };
        let (ours, mut theirs) = (size(ours), size(theirs));
        let gives_middle = matches!(theirs.spread, Spread::PlusOrMinus(_)) || self.claim.has_key("midpoint");
        if ours.spread == Spread::None && gives_middle {
            theirs.spread = Spread::None;
        }
        // Speakers leave out the currency: "revenue of 5 billion".
        if theirs.unit == Unit::Plain && theirs.is_scaled && ours.unit == Unit::Money("$") {
            theirs.unit = ours.unit;
        }
        ours.restates(&theirs) || (ours.unit == theirs.unit && self.is_true_bound(&ours, &theirs))
    }

    /// "More than $5B" for $5.7B.
    fn is_true_bound(&self, ours: &Quantity, theirs: &Quantity) -> bool {
        let Some(bound) = self.claim.bound(self.at) else { return false };
        let room = if bound.key == "at_least" { theirs.low() - ours.value } else { ours.value - theirs.high() };
        room > 0.into() && room < ours.precision && self.source.bound(self.found).is_none()
    }

    fn check(&self) -> Result<(), String> {
        self.check_measure()?;
        self.check_basis()?;
        self.check_role()?;
        self.check_bound()?;
        period::check(self.claim, self.at, self.source, self.found)
    }

    fn fail(&self, fault: impl std::fmt::Display) -> Result<(), String> {
        let clause = self.source.quote(self.source.in_clause(self.found));
        Err(format!("in the passage, {} {fault}: {clause:?}", self.source.terms[self.found].text))
    }

    fn check_measure(&self) -> Result<(), String> {
        let Self { claim, source, .. } = *self;
        let theirs = source.measures(self.found);
        let is_per_share = source.has(
            Class::PerShare,
            if theirs.is_empty() { source.in_sentence(self.found) } else { source.in_clause(self.found) },
        );
        let matched = match claim.measures(self.at).first().map(|&at| &claim.terms[at]) {
            Some(ours) => {
                let matched = theirs.iter().find(|&&at| is_same_measure(ours, &source.terms[at]));
                let is_unnamed = theirs.iter().all(|at| !source.in_sentence(self.found).contains(at))
                    || source.is_guidance(self.found)
                        && theirs.iter().all(|at| !source.in_clause(self.found).contains(at));
                if matched.is_none() && !(is_unnamed && is_per_share && ours.key == "earnings") {
                    return self.fail(format_args!("is not {:?}", ours.text));
                }
                matched
            }
            None => theirs.first().filter(|&&at| source.in_clause(self.found).contains(&at)),
        };
        let mut narrowing =
            source.terms[source.stretch(self.found)].iter().filter(|term| is_listed("undroppable", &term.key));
        if let Some(dropped) = narrowing.find(|term| !claim.has_key(&term.key)) {
            return self.fail(format_args!("is {}, which must be said", dropped.text));
        }
        let Some(&measure) = matched else { return Ok(()) };
        let is_kept = |term: &Term| {
            claim.terms.iter().any(|ours| ours.key == term.key || is_same_measure(ours, term))
                || source.is_speaker(term)
                || is_listed("droppable", &term.key)
                || (term.class == Class::Measure && source.terms[measure].key == "margin")
        };
        let is_implied = matches!(source.terms[measure].key.as_str(), "stock" | "loss")
            && claim.terms[claim.in_clause(self.at)].iter().any(|term| term.is_name);
        // All of "Acme Holdings" goes with its first word.
        let is_speaker = |at: At| {
            (0..=at).rev().take_while(|&at| source.terms[at].is_name).last().is_some_and(|first| {
                source.is_speaker(&source.terms[first])
                    && source.terms[first].class != Class::Company
                    && source.terms[at].text.ends_with(['s', '\''])
                    && source.terms[first].text.len() > 1
            })
        };
        let label = source.qualifiers(measure).filter(|&at| !is_speaker(at)).chain((!is_implied).then_some(measure));
        if let Some(dropped) = label.map(|at| &source.terms[at]).find(|term| !is_kept(term)) {
            return self.fail(format_args!("is only of {:?}", dropped.text));
        }
        let parts = source.parts(measure);
        if let Some(part) = parts.first().filter(|_| !parts.iter().any(|part| is_kept(part))) {
            return self.fail(format_args!("is only of {:?}", part.text));
        }
        let is_whole = source.leading(measure).any(|term| is_listed("whole", term.text));
        let mut narrowing =
            claim.measures(self.at).into_iter().take(1).flat_map(|at| claim.qualifiers(at)).map(|at| &claim.terms[at]);
        let is_foreign = |term: &&Term| {
            !source.is_speaker(term)
                && !source.terms[source.in_sentence(measure)].iter().any(|theirs| theirs.key == term.key)
        };
        if let Some(part) = narrowing.find(is_foreign).filter(|_| is_whole) {
            return self.fail(format_args!("is the total, not that of {:?}", part.text));
        }
        Ok(())
    }

    fn check_basis(&self) -> Result<(), String> {
        let source = self.source;
        let is_marked = self.claim.exclusion(self.at).is_some() || self.claim.basis(self.at).is_some();
        if let Some(excluding) = source.exclusion(self.found).filter(|_| !is_marked) {
            return self.fail(format_args!("is {:?}, which must be said", source.quote(source.in_clause(excluding))));
        }
        match (self.claim.basis(self.at), source.basis(self.found)) {
            (None, Some(theirs)) if theirs.key != "gaap" => {
                self.fail(format_args!("is {}, which must be said", theirs.text))
            }
            // A figure that is set apart from an adjusted one is the reported one.
            (Some(ours), None)
                if ours.key == "gaap"
                    && source.has_key("adjusted")
                    && !source.has(Class::Basis, source.in_sentence(self.found).start..self.found) =>
            {
                Ok(())
            }
            (Some(_), None) if source.is_base(self.found) && self.claim.is_base(self.at) => Ok(()),
            (Some(ours), None) if ours.key == "adjusted" && source.exclusion(self.found).is_some() => Ok(()),
            (Some(ours), None) => self.fail(format_args!("is not said to be {}", ours.text)),
            (Some(ours), Some(theirs))
                if ours.key != theirs.key
                    && (ours.key != "adjusted" || theirs.key == "gaap" || source.has_key(&ours.key)) =>
            {
                self.fail(format_args!("is {}, not {}", theirs.text, ours.text))
            }
            _ => Ok(()),
        }
    }

    fn check_role(&self) -> Result<(), String> {
        let Self { claim, at, source, found } = *self;
        let differs =
            |has: fn(&Reading, At) -> bool| Some(has(source, found)).filter(|&theirs| theirs != has(claim, at));
        if let Some(is_base) =
            differs(|text, at| text.is_base(at)).filter(|_| !period::is_named_alike(claim, at, source, found))
        {
            return self.fail(if is_base {
                "is the earlier or compared figure"
            } else {
                "is not the earlier or compared figure"
            });
        }
        if let Some(is_guidance) = differs(|text, at| text.is_guidance(at) || text.governor(Class::Hedge, at).is_some())
            .filter(|&is_guidance| !source.is_base(found) && (is_guidance || !source.may_be_guidance(found)))
        {
            return self.fail(if is_guidance {
                "is a forecast or a possibility, not a result"
            } else {
                "is a result, not a forecast"
            });
        }
        if let Some(is_loss) = differs(|text, at| text.is_loss(at)) {
            return self.fail(if is_loss { "is a loss" } else { "is not a loss" });
        }
        // The pairing of two lists cannot be checked once one of them is cut.
        if differs(|text, at| text.terms[text.in_sentence(at)].iter().any(|term| term.key == "respectively")).is_some()
        {
            return self.fail("is one of a list that must be kept whole");
        }
        // Some measures are changes in themselves: "comparable sales were 4%".
        let is_rate = source.measures(found).iter().any(|&at| source.terms[at].key == "comparable_sales")
            && !source.has(Class::Direction, source.in_clause(found));
        match (claim.is_change(at), source.is_change(found)) {
            (Some(false), Some(true)) if !claim.is_base(at) => self.fail("is the size of a change, not a level"),
            (None, Some(true)) if !claim.has(Class::Direction, claim.in_sentence(at)) => {
                self.fail("is the size of a change, not a level")
            }
            (Some(true), Some(false)) if !is_rate => self.fail("is a level, not the size of a change"),
            _ => Ok(()),
        }
    }

    fn check_bound(&self) -> Result<(), String> {
        let is_equal = self.claim.terms[self.at].key == self.source.terms[self.found].key;
        let (ours, theirs) = (&self.claim.terms[self.at].quantity, &self.source.terms[self.found].quantity);
        match (self.claim.bound(self.at), self.source.bound(self.found)) {
            (Some(ours), Some(theirs)) if ours.key == theirs.key => Ok(()),
            (Some(_), Some(bound)) => self.fail(format_args!("is {:?}", bound.text)),
            (None, Some(bound)) if bound.key == "at_most" => self.fail(format_args!("is only {:?}", bound.text)),
            (Some(bound), None)
                if is_equal
                    || !ours
                        .as_ref()
                        .zip(theirs.as_ref())
                        .is_some_and(|(ours, theirs)| self.is_true_bound(ours, theirs)) =>
            {
                self.fail(format_args!("is not {:?}", bound.text))
            }
            _ => Ok(()),
        }
    }
}

/// A loss is earnings below zero, and "margin" may stand for any one margin.
pub fn is_same_measure(ours: &Term, theirs: &Term) -> bool {
    let is_bottom_line = |term: &Term| term.is(Class::Measure, "earnings") || term.is(Class::Measure, "loss");
    ours.key == theirs.key
        || (is_bottom_line(ours) && is_bottom_line(theirs))
        || (ours.key == "margin" && theirs.key.ends_with("_margin"))
}
