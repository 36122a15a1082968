//! What a text says of one of its figures: what it measures, on what basis, and in what role.

use std::ops::Range;

use domain::quantity::{Sign, Unit};

use super::{
    lexicon::{Class, is_listed},
    reading::{At, Clause, Reading},
    terms::Term,
};

impl Reading<'_> {
    /// The measures that a figure may be of, the likeliest first.
    pub fn measures(&self, figure: At) -> Vec<At> {
        let (clause, stretch) = (self.in_clause(figure), self.stretch(figure));
        let mut own = self.measures_in(stretch.start..figure);
        // "$5 million of revenue", but not the "EPS" of "revenue $5 million EPS $2".
        let is_linked =
            self.terms.get(figure + 1).is_some_and(|next| ["of", "in", "on"].iter().any(|word| next.is_spelled(word)));
        let is_last = stretch.end == clause.end || !self.has(Class::Measure, clause.start..figure);
        let has_earlier = self.has(Class::Measure, clause.start..figure);
        let is_reason =
            own.is_empty() && has_earlier && self.terms.get(figure + 1).is_some_and(|next| next.is_spelled("on"));
        let follows =
            if own.is_empty() { (is_linked || is_last) && !is_reason } else { is_linked && stretch.end == clause.end };
        if follows {
            own.extend(self.measures_in(figure..stretch.end).into_iter().rev());
        }
        if own.is_empty() {
            own = self.measures_in(clause.start..figure);
        }
        if own.is_empty() { self.inherited_measures(figure) } else { own }
    }

    /// Those of the last main clause that has any, or of the sentence before one that leans on it.
    fn inherited_measures(&self, figure: At) -> Vec<At> {
        // These go on from the clause just before, even an aside: "including charges of $5 million, or $2 a share".
        let clause = self.clause(figure);
        let goes_on = self.opens_with(clause, &["or", "which", "versus"])
            || (self.opens_with(clause, &["and"]) && !self.terms[clause.terms.clone()].iter().any(Term::is_verb));
        let lenders =
            self.earlier(figure).enumerate().filter(|(back, clause)| !clause.is_aside || (*back == 0 && goes_on));
        let before = &self.terms[self.in_sentence(figure).start..figure];
        let leans = !before.iter().any(Term::is_topic) || before[0].is_spelled("this");
        let ranges =
            lenders.map(|(_, clause)| clause.terms.clone()).chain(self.last_sentence(figure).filter(|_| leans));
        ranges.map(|range| self.measures_in(range)).find(|measures| !measures.is_empty()).unwrap_or_default()
    }

    /// Last first, and without what a share is taken of: "15% of revenue".
    fn measures_in(&self, range: Range<At>) -> Vec<At> {
        let is_whole = |at: At| {
            let follows_share = self
                .previous(at)
                .and_then(|term| term.quantity.as_ref())
                .is_some_and(|found| found.unit == Unit::Percent);
            follows_share && self.leading(at).any(|term| term.is_spelled("of"))
        };
        self.of(Class::Measure, range).rev().filter(|&at| !is_whole(at)).collect()
    }

    /// The part of the company that a measure is of, when that is said after it or as the topic turns:
    /// "sales of our cloud segment", "Turning to cloud, sales".
    pub fn parts(&self, measure: At) -> Vec<&Term<'_>> {
        let is_part =
            |term: &&Term| term.is_topic() && term.class == Class::Word && term.key.starts_with(char::is_alphabetic);
        let after = &self.terms[measure + 1..self.in_clause(measure).end];
        if after.first().is_some_and(|term| is_listed("before_part", term.text)) {
            let phrase = after.iter().take_while(|term| !term.is_verb() && (term.is_light || term.is_topic()));
            let parts: Vec<_> = phrase.take_while(|term| !term.is_spelled("to")).filter(is_part).collect();
            if !parts.is_empty() {
                return parts;
            }
        }
        if self.qualifiers(measure).next().is_some() || self.leading(measure).any(|term| is_listed("whole", term.text))
        {
            return Vec::new();
        }
        let start = self
            .last_sentence(measure)
            .filter(|_| self.terms[measure].key == "revenue")
            .unwrap_or(self.in_sentence(measure))
            .start;
        let turn =
            (start..measure).rfind(|&at| self.terms[at].key == "turning" && self.clause(at).terms.end <= measure);
        turn.map(|at| {
            self.terms[at + 1..self.clause(at).terms.end]
                .iter()
                .take_while(|term| !is_listed("before_label", term.text))
                .filter(is_part)
                .collect()
        })
        .unwrap_or_default()
    }

    /// The "excluding" of an aside next to a figure's clause.
    pub fn exclusion(&self, figure: At) -> Option<At> {
        let measure =
            self.measures(figure).first().copied().filter(|at| self.in_sentence(figure).contains(at)).unwrap_or(figure);
        let beside = [
            Some(self.clause(figure)),
            self.earlier(figure).next(),
            self.earlier(measure).next(),
            self.later(figure).next().filter(|next| !self.opens_with(next, &["and"])),
        ];
        let own = beside.into_iter().flatten().filter(|clause| !clause.has_figure || clause.terms.contains(&figure));
        own.flat_map(|clause| clause.terms.clone()).find(|&at| self.terms[at].key == "excluding")
    }

    /// The words that narrow a measure: "cloud" and "margin" for the EBITDA of "cloud adjusted EBITDA margin".
    pub fn qualifiers(&self, measure: At) -> impl Iterator<Item = At> {
        let clause = self.in_clause(measure);
        let is_passed =
            |term: &Term| term.is_period() || term.class == Class::Basis || is_listed("within_label", term.text);
        let before =
            (clause.start..measure).rev().filter(move |&at| !is_passed(&self.terms[at])).take_while(move |&at| {
                !self.terms[measure].is_past
                    && self.terms[at].is_topic()
                    && !self.terms[at].is_past
                    && (self.terms[at].is_name || !self.terms[at].text.ends_with("ing"))
            });
        before.chain((measure + 1..clause.end).take_while(|&at| self.terms[at].class == Class::Measure))
    }

    /// "gaap", "adjusted" or "core".
    pub fn basis(&self, figure: At) -> Option<&Term<'_>> {
        let stretch = self.stretch(figure);
        let measure = self.measures(figure).first().copied();
        let is_last = stretch.end == self.in_clause(figure).end
            && !self.terms[figure..stretch.end].iter().any(|term| term.class == Class::Word && !term.is_light);
        let after = figure..if is_last || measure.is_some_and(|at| at > figure) { stretch.end } else { figure };
        let of_measure = measure.map(|at| self.stretch(at).start..at);
        let is_bare =
            |clause: &&Clause| !clause.has_figure && !self.terms[clause.terms.clone()].iter().any(Term::is_topic);
        let around = self.later(figure).take_while(is_bare).take(1).chain(self.earlier(figure).filter(is_bare));
        let ranges = [stretch.start..figure, after]
            .into_iter()
            .chain(of_measure)
            .chain(around.map(|clause| clause.terms.clone()));
        ranges.into_iter().find_map(|range| self.of(Class::Basis, range).next_back()).map(|at| &self.terms[at])
    }

    /// Whether a figure is only what another is compared with, or has been superseded.
    pub fn is_base(&self, figure: At) -> bool {
        let clause = self.clause(figure);
        let is_compared = |clause: &Clause| {
            let is_range =
                clause.terms.start.checked_sub(1).is_some_and(|last| self.terms[last].text.starts_with("rang"));
            self.opening(clause).any(|term| term.class == Class::Comparison) && !is_range
        };
        // In "from 5% to 7%", the comparison ends at "to".
        let is_result = self.has(Class::Figure, clause.terms.start..figure)
            && self.leading(figure).any(|term| term.is_spelled("to"));
        let is_former = self.of(Class::Former, clause.terms.start..figure).next_back().is_some_and(|former| {
            let next = self.terms[former + 1..figure].iter().find(|term| !term.is_light && !term.is_period());
            let is_told = self.terms[former..figure].iter().any(|term| term.is_past && !term.is_spelled("was"));
            next.map_or(!is_told, |next| next.class == Class::Forward)
                && !self.terms[clause.terms.start..former].iter().any(|term| term.key == "keep")
        });
        let goes_on = self.terms[clause.terms.start].key == "and"
            && !self.terms[clause.terms.clone()].iter().any(|term| term.is_verb() || term.class == Class::Measure)
            && self
                .earlier(figure)
                .next()
                .and_then(|last| self.of(Class::Figure, last.terms.clone()).next_back())
                .is_some_and(|last| self.is_base(last));
        self.terms[figure].is_figure() && !is_result && (is_compared(clause) || is_former || goes_on)
    }

    /// `Some(true)` for the size of a change ("rose by 5"), `Some(false)` for a level ("rose to 5", "was 5").
    pub fn is_change(&self, figure: At) -> Option<bool> {
        let stretch = self.stretch(figure);
        // "Rose $5 million, or $2 a share" is one change told twice.
        let last =
            self.earlier(figure).next().and_then(|clause| self.of(Class::Figure, clause.terms.clone()).next_back());
        if let Some(twin) =
            last.filter(|_| self.opens_with(self.clause(figure), &["or"]) && self.has(Class::PerShare, stretch.clone()))
        {
            return self.is_change(twin);
        }
        let led_by = |word: &str| self.leading(figure).any(|term| term.is_spelled(word));
        let is_direction = |term: &Term| term.class == Class::Direction;
        let before = self.terms[stretch.start..figure]
            .iter()
            .rfind(|term| !term.is_light && !term.is_period() && term.class != Class::Bound);
        let after = self.terms[figure + 1..stretch.end].iter().find(|term| !term.is_light && !term.is_period());
        let is_noun_after = after.is_some_and(|term| {
            is_direction(term) && !term.is_past && !term.is_spelled("up") && !term.is_spelled("down")
        }) && stretch.end == self.in_clause(figure).end;
        if led_by("to")
            && !led_by("be")
            && !self.terms[stretch.start..figure].iter().any(|term| term.is_spelled("growth"))
        {
            Some(false)
        } else if led_by("by") || before.is_some_and(is_direction) || is_noun_after || self.signed(figure).is_some() {
            Some(true)
        } else {
            let is_bare =
                !self.terms[self.in_clause(figure)].iter().any(|term| term.is_verb() || term.class == Class::Measure);
            let goes_on = is_bare && self.opens_with(self.clause(figure), &["and"]);
            (!goes_on && !self.has(Class::Direction, self.in_clause(figure))).then_some(false)
        }
    }

    /// The direction of "+5%" or "-5%".
    pub fn signed(&self, figure: At) -> Option<&'static str> {
        let found = self.terms[figure].quantity.as_ref().filter(|found| found.sign == Sign::Written)?;
        (!matches!(found.unit, Unit::Money(_) | Unit::Plain)).then_some(if found.value.is_sign_negative() {
            "down"
        } else {
            "up"
        })
    }

    /// Whether an amount is below zero, by its sign or by the word "loss".
    pub fn is_loss(&self, figure: At) -> bool {
        let is_negative = self.terms[figure].quantity.as_ref().is_some_and(|found| found.value.is_sign_negative());
        let mut measures = self.measures(figure).into_iter().map(|at| self.terms[at].key.as_str());
        let is_amount = self.terms[figure]
            .quantity
            .as_ref()
            .is_some_and(|found| matches!(found.unit, Unit::Money(_) | Unit::Plain));
        is_amount && (is_negative || measures.any(|key| key == "loss"))
    }

    /// "at_least" or "at_most".
    pub fn bound(&self, figure: At) -> Option<&Term<'_>> {
        let after = self.terms[figure + 1..self.in_clause(figure).end]
            .iter()
            .find(|term| !term.is_light && term.class != Class::PerShare);
        let after = after.filter(|term| term.text.starts_with("or "));
        self.previous(figure).into_iter().chain(after).find(|term| term.class == Class::Bound)
    }
}
