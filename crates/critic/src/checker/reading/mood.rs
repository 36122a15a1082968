//! Whether a term is denied, hedged, expected or given as a cause.

use std::ops::Range;

use domain::quantity::Spread;

use super::{At, Class, Clause, Reading, Term, is_listed};

impl Reading<'_> {
    /// What a negation or hedge at `marker` governs: the rest of its clause and of any list that runs on from it.
    /// With nothing there, as in "sales were not disclosed", it governs what came before.
    pub fn scope(&self, marker: At) -> Range<At> {
        let end =
            self.later(marker).take_while(|clause| clause.runs_on).last().unwrap_or(self.clause(marker)).terms.end;
        if self.any(marker..end, Term::is_content) { marker..end } else { self.in_clause(marker) }
    }

    /// The negation or hedge that governs `at`.
    pub fn governor(&self, class: Class, at: At) -> Option<At> {
        self.of(class, self.in_sentence(at)).find(|&marker| self.scope(marker).contains(&at))
    }

    /// The same, or one that it shares a verb with: "sales" in "sales did not rise".
    pub fn touching(&self, class: Class, at: At) -> Option<At> {
        let has_verb = |clause: &&Clause| self.any(clause.terms.clone(), Term::is_verb) || clause.has_figure;
        let main = self.up_to(at).find(has_verb);
        let start = main.map_or(self.in_sentence(at).start, |clause| clause.terms.start);
        self.governor(class, at).or_else(|| self.of(class, start..self.in_clause(at).end).next())
    }

    /// The word that makes `at` a forecast, unless a clause in the past tense comes between them.
    pub fn forecaster(&self, at: At) -> Option<At> {
        let clause = self.in_clause(at);
        let is_past = |range: Range<At>| {
            let terms = &self.terms[range];
            terms.iter().any(|term| term.is_past) && !terms.iter().any(|term| term.is_spelled("be"))
        };
        // "Sales beat estimates" and "better than expected" forecast nothing.
        let forecasts = |&marker: &At| {
            let is_yardstick = |term: &Term| {
                matches!(term.key.as_str(), "beat" | "miss" | "meet" | "flat") || is_listed("before_base", term.text)
            };
            !self.previous(marker).is_some_and(is_yardstick)
                && !self.leading(marker).any(|term| term.is_spelled("than"))
        };
        let last_in = |range: Range<At>| self.of(Class::Forward, range).rfind(forecasts);
        if let Some(marker) = last_in(clause.start..at) {
            return Some(marker);
        }
        if is_past(clause.start..at) {
            return None;
        }
        if let Some(marker) = last_in(at..clause.end).filter(|&marker| !is_past(at..marker)) {
            return Some(marker);
        }
        for earlier in self.earlier(at) {
            match last_in(earlier.terms.clone()) {
                None if is_past(earlier.terms.clone()) && !earlier.is_aside => return None,
                None => {}
                found => return found,
            }
        }
        // A sentence without a verb goes on with a list: "Our outlook is as follows. Capex of $5 million."
        let sentence = self.in_sentence(at);
        let has_verb = self.any(sentence.clone(), Term::is_verb);
        self.forecaster(self.last_sentence(at).filter(|_| !has_verb)?.end - 1)
    }

    /// Whether a figure is guidance. A range is, unless it is told in the past tense.
    pub fn is_guidance(&self, figure: At) -> bool {
        let is_range = self.terms[figure].quantity.as_ref().is_some_and(|found| found.spread != Spread::None);
        let before = &self.terms[self.in_sentence(figure).start..figure];
        self.forecaster(figure).is_some() || (is_range && !before.iter().any(|term| term.is_past))
    }

    /// Whether a figure is in the present tense, in a passage that has turned to the future.
    pub fn may_be_guidance(&self, figure: At) -> bool {
        let sentence = self.in_sentence(figure);
        let is_revision = self.is_change(figure) == Some(true)
            && self.has(Class::Forward, sentence.start..figure)
            && self.leading(figure).any(|term| term.is_spelled("by"));
        is_revision || (!self.any(sentence, |term| term.is_past) && self.has(Class::Forward, 0..figure))
    }

    /// The terms that the word at `marker` gives as a cause.
    pub fn cause(&self, marker: At) -> Range<At> {
        let sentence = self.in_sentence(marker);
        let is_opening = !self.any(sentence.start..marker, |term| term.is_content() && !term.is_name);
        if self.terms[marker].is(Class::Cause, "so") {
            return self.last_sentence(marker).filter(|_| is_opening).unwrap_or(sentence).start..marker;
        }
        // In "Because of A, B", the cause ends at the comma.
        let is_brief = is_opening || self.terms[marker].class != Class::Cause;
        let ends = |clause: &&Clause| {
            (is_brief && !clause.runs_on && !self.opens_with(clause, &["because"]))
                || self.opens_with(clause, &["but", "offset", "despite", "after", ";"])
        };
        marker + 1..self.later(marker).find(ends).map_or(sentence.end, |clause| clause.terms.start)
    }

    /// Whether the word at `marker` may bring in a cause, if only as "on" does in "fell on weak demand".
    pub fn is_causal(&self, marker: At) -> bool {
        let (term, before) = (&self.terms[marker], self.in_sentence(marker).start..marker);
        let follows_result = self.has(Class::Direction, before.clone()) || self.has(Class::Figure, before);
        term.class == Class::Cause || (follows_result && is_listed("weak_cause", term.text))
    }

    /// Whether the hearsay at `marker` covers `at`: what follows "reportedly", and all before "sources said".
    pub fn is_hearsay(&self, marker: At, at: At) -> bool {
        let clause = self.in_clause(marker);
        clause.start <= at || self.has(Class::Saying, clause.clone()) || !self.any(clause, Term::is_topic)
    }
}
