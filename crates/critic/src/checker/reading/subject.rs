//! Who: the speaker of a passage, and whom a clause is about.

use std::ops::Range;

use super::{At, Class, Clause, Reading, Term, is_listed};

impl Reading<'_> {
    /// The terms that name whoever does the saying at `verb`.
    pub fn sayer(&self, verb: At) -> Range<At> {
        let clause = self.in_clause(verb);
        if self.terms[clause.start].is_spelled("as") {
            // "As Ann said, ..." is the speaker's own word.
            return verb..verb;
        }
        let is_inverted = !self.any(clause.start..verb, |term| term.class != Class::Joint);
        let end = if is_inverted && self.terms[verb].key == "said" {
            self.later(verb).next().map_or(clause.end, |next| next.terms.end)
        } else {
            clause.end
        };
        if is_inverted || self.terms[verb].key == "according" { verb..end } else { clause.start..verb }
    }

    pub fn is_passive(&self, at: At) -> bool {
        let rest = &self.terms[at..self.in_clause(at).end];
        rest.windows(2).any(|pair| pair[0].is_spelled("by") && !pair[1].is_figure())
    }

    /// The names that the clause of `at` is about: those that open it, or else the nearest earlier main clause.
    pub fn subject(&self, at: At) -> Vec<At> {
        // "As Ann mentioned" has no word of substance but the name.
        let is_remark = |clause: &Clause| {
            self.opens_with(clause, &["as"])
                && self.terms[clause.terms.clone()].iter().all(|term| term.is_name || !term.is_content())
        };
        let is_main = |clause: &&Clause| !clause.is_aside && !self.opens_with(clause, &["aside"]) && !is_remark(clause);
        for clause in std::iter::once(self.clause(at)).chain(self.earlier(at).filter(is_main)) {
            let rest = clause.terms.clone().skip_while(|&at| !self.terms[at].is_content() && !self.terms[at].is_verb());
            let run = rest.take_while(|&at| self.terms[at].is_name || self.terms[at].key == "and");
            let names: Vec<At> = run.filter(|&at| self.terms[at].is_name).collect();
            if !names.is_empty()
                || self.any(clause.terms.start..clause.terms.end.min(at), |term| is_listed("speaker", term.text))
            {
                return names;
            }
        }
        // "Its shares fell" goes on with the sentence before.
        let refers_back = is_listed("same_subject", self.terms[self.in_sentence(at).start].text);
        self.last_sentence(at).filter(|_| refers_back).map(|last| self.subject(last.start)).unwrap_or_default()
    }

    /// Whether `name` is whom the header names. On a call, a name that the rules do not know goes by its initial.
    pub fn is_speaker(&self, name: &Term) -> bool {
        let is_call = self.header.iter().any(Term::is_period);
        self.header.iter().filter(|term| term.is_name || term.text.len() == 1).any(|speaker| {
            let are_unknown = speaker.class != Class::Company && name.class != Class::Company && name.is_name;
            speaker.key == name.key
                || (is_call && are_unknown && speaker.text.chars().next() == name.text.chars().next())
        })
    }

    /// Whether `at` is the last word of a longer name of the speaker: "Acme Industries'".
    pub fn ends_speakers_name(&self, at: At) -> bool {
        let first = self.terms[..=at].iter().rev().take_while(|term| term.is_name).last();
        self.terms[at].text.ends_with('s')
            && first.is_some_and(|first| first.class != Class::Company && self.is_speaker(first))
    }
}
