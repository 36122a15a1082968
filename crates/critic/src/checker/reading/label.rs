//! What a figure is of: its measure, the part of the company, and its basis.

use std::ops::Range;

use domain::quantity::Unit;

use super::{At, Class, Clause, Reading, Term, is_listed};

impl Reading<'_> {
    pub fn measure(&self, figure: At) -> Option<At> {
        self.measures(figure).into_iter().find(|&at| !self.only_frames(at))
    }

    /// Whether a measure leaves it to another to name a figure: "an EBITDA loss of $5", "spent $5 on buybacks".
    pub fn only_frames(&self, at: At) -> bool {
        let (term, clause) = (&self.terms[at], self.clause(at));
        let is_sign = term.key == "loss" && at > clause.terms.start && self.terms[at - 1].class == Class::Measure;
        let is_outlay = |other: At| is_listed("outlays", &self.terms[other].key) && self.is_led_by(other, "on");
        clause.has_figure && (is_sign || (term.is_any(&["spend", "spent"]) && (at..clause.terms.end).any(is_outlay)))
    }

    /// The measures that a figure may be of, the likeliest first.
    pub fn measures(&self, figure: At) -> Vec<At> {
        let (clause, stretch) = (self.in_clause(figure), self.stretch(figure));
        let is_next = |words: &[&str]| self.terms.get(figure + 1).is_some_and(|next| next.is_any(words));
        let is_last = stretch.end == clause.end;
        let (before, earlier) = (self.measures_in(stretch.start..figure), self.measures_in(clause.start..figure));
        let mut after = self.measures_in(figure..stretch.end);
        after.reverse();
        let found = match (before.is_empty(), earlier.is_empty()) {
            // "Bought back 2 million shares for $5 million".
            (false, _) if stretch.start > clause.start && self.terms[stretch.start].key == "stock" => earlier,
            // "Spent $5 million on research".
            (false, _) if is_last && is_next(&["of", "in", "on"]) => [before, after].concat(),
            (false, _) => before,
            (true, true) => after,
            // "$5 million of sales and $2 million of profit", but not "rose 5% to $9 on higher volume".
            (true, false) if !after.is_empty() && (is_next(&["of", "in"]) || is_last && !is_next(&["on"])) => after,
            (true, false) => earlier,
        };
        if found.is_empty() { self.inherited_measures(figure) } else { found }
    }

    /// Those of the last main clause that has any, or of the sentence before one that leans on it.
    fn inherited_measures(&self, figure: At) -> Vec<At> {
        // These go on from the clause just before, even an aside: "including charges of $5 million, or $2 a share".
        let clause = self.clause(figure);
        let goes_on = self.opens_with(clause, &["or", "which", "versus"]) || self.is_list_item(figure);
        let lenders =
            self.earlier(figure).enumerate().filter(|(back, clause)| !clause.is_aside || (*back == 0 && goes_on));
        let start = clause.sentence.start;
        let leans = !self.any(start..figure, Term::is_topic) || self.terms[start].is_spelled("this");
        let ranges =
            lenders.map(|(_, clause)| clause.terms.clone()).chain(self.last_sentence(figure).filter(|_| leans));
        ranges.map(|range| self.measures_in(range)).find(|measures| !measures.is_empty()).unwrap_or_default()
    }

    /// Last first, and without what a share is taken of: "15% of revenue".
    fn measures_in(&self, range: Range<At>) -> Vec<At> {
        let is_whole =
            |at: At| self.previous(at).and_then(Term::unit) == Some(Unit::Percent) && self.is_led_by(at, "of");
        self.of(Class::Measure, range).rev().filter(|&at| !is_whole(at)).collect()
    }

    /// The words that narrow a measure: "cloud" and "margin" for the EBITDA of "cloud adjusted EBITDA margin".
    pub fn qualifiers(&self, measure: At) -> impl Iterator<Item = At> {
        let clause = self.in_clause(measure);
        let is_passed =
            |term: &Term| term.is_period() || term.class == Class::Basis || is_listed("within_label", term.text);
        let is_modifier = |term: &Term| {
            let is_verb = term.text.ends_with("ing") || is_listed("before_object", term.text);
            term.is_topic() && !term.is_past && (term.is_name || !is_verb)
        };
        // Before a verb, as in "Acme earned", stands its subject.
        let start = if self.terms[measure].is_past { measure } else { clause.start };
        let before = (start..measure).rev().filter(move |&at| !is_passed(&self.terms[at]));
        let after = (measure + 1..clause.end).take_while(|&at| self.terms[at].class == Class::Measure);
        before.take_while(move |&at| is_modifier(&self.terms[at])).chain(after)
    }

    /// Whether a measure is said to be the whole company's.
    pub fn is_total(&self, measure: At) -> bool {
        self.leading(measure).any(|term| is_listed("whole", term.text))
    }

    /// The part of the company that a measure is of, when that is said after it or as the topic turns:
    /// "sales of our cloud segment", "Turning to cloud, sales".
    pub fn parts(&self, measure: At) -> Vec<&Term<'_>> {
        let words = |range: Range<At>| -> Vec<&Term> {
            let is_in_phrase = |term: &&Term| {
                (term.is_light || term.is_topic())
                    && !term.is_verb()
                    && !term.is_spelled("to")
                    && !is_listed("before_label", term.text)
            };
            let phrase = self.terms[range].iter().take_while(is_in_phrase);
            phrase.filter(|term| term.is_topic() && term.class == Class::Word).collect()
        };
        let is_followed = self.terms.get(measure + 1).is_some_and(|next| is_listed("before_part", next.text));
        let after = if is_followed { words(measure + 1..self.in_clause(measure).end) } else { Vec::new() };
        if !after.is_empty() || self.qualifiers(measure).next().is_some() || self.is_total(measure) {
            return after;
        }
        let reach = self.last_sentence(measure).filter(|_| self.terms[measure].key == "revenue");
        let start = reach.unwrap_or(self.in_sentence(measure)).start;
        let turn = (start..self.in_clause(measure).start).rfind(|&at| self.terms[at].key == "turning");
        turn.map(|at| words(at + 1..self.in_clause(at).end)).unwrap_or_default()
    }

    /// The "excluding" of an aside next to a figure or its measure.
    pub fn exclusion(&self, figure: At) -> Option<At> {
        let measure = self.measure(figure).filter(|at| self.in_sentence(figure).contains(at)).unwrap_or(figure);
        let next = self.later(figure).next().filter(|next| !self.opens_with(next, &["and"]));
        let beside = [self.earlier(figure).next(), self.earlier(measure).next(), next].into_iter().flatten();
        let clauses = beside.filter(|clause| !clause.has_figure).chain([self.clause(figure)]);
        clauses.flat_map(|clause| clause.terms.clone()).find(|&at| self.terms[at].key == "excluding")
    }

    /// "gaap", "adjusted" or "core": from beside the figure, its measure, or a clause such as "on a GAAP basis".
    pub fn basis(&self, figure: At) -> Option<&Term<'_>> {
        let (stretch, measure) = (self.stretch(figure), self.measure(figure));
        let is_word = |term: &Term| term.class == Class::Word && term.is_topic();
        let ends_clause = stretch.end == self.in_clause(figure).end && !self.any(figure..stretch.end, is_word);
        let after = (ends_clause || measure.is_some_and(|at| at > figure)).then_some(figure..stretch.end);
        let of_measure = measure.map(|at| self.stretch(at).start..at);
        let is_bare = |clause: &&Clause| !clause.has_figure && !self.any(clause.terms.clone(), Term::is_topic);
        let around = self.later(figure).take(1).chain(self.earlier(figure)).filter(is_bare);
        let ranges = [Some(stretch.start..figure), after, of_measure].into_iter().flatten();
        let mut ranges = ranges.chain(around.map(|clause| clause.terms.clone()));
        ranges.find_map(|range| self.of(Class::Basis, range).next_back()).map(|at| &self.terms[at])
    }
}
