//! What a text says: its sentences, clauses and terms, and what can be told of each term.

mod label;
mod lexicon;
mod mood;
mod period;
mod role;
mod subject;
mod terms;
mod tokens;

use std::ops::Range;

use domain::text;

pub use self::{
    lexicon::{Class, Lexicon, is_listed},
    period::Period,
    terms::{Term, is_ordinary_word, speaks_of_loss, terms},
};

/// A place in [`Reading::terms`].
pub type At = usize;

#[derive(Debug, Default)]
pub struct Reading<'a> {
    /// Who speaks, and of when: the terms of a leading "[...]".
    pub header: Vec<Term<'a>>,
    pub terms: Vec<Term<'a>>,
    pub clauses: Vec<Clause>,
}

#[derive(Debug)]
pub struct Clause {
    pub terms: Range<At>,
    /// The terms of its whole sentence.
    pub sentence: Range<At>,
    pub has_figure: bool,
    /// Whether it only qualifies another: "including charges", "driven by prices", "versus $5".
    pub is_aside: bool,
    /// Whether it is a further item of a list, with no verb or figure of its own.
    pub runs_on: bool,
}

impl<'a> Reading<'a> {
    pub fn new(header: &'a str, text: &'a str, companies: &Lexicon) -> Self {
        let mut reading = Self { header: terms(header, companies), ..Self::default() };
        for sentence in text::sentences(text) {
            reading.add_sentence(terms(&text[sentence], companies));
        }
        reading
    }

    pub fn add_sentence(&mut self, terms: Vec<Term<'a>>) {
        let sentence = self.terms.len()..self.terms.len() + terms.len();
        self.terms.extend(terms);
        let mut start = sentence.start;
        for end in sentence.start + 1..=sentence.end {
            if end == sentence.end || opens_clause(&self.terms[start..end], &self.terms[end..]) {
                let terms = &mut self.terms[start..end];
                terms.iter_mut().for_each(|term| term.clause = self.clauses.len());
                let has_figure = terms.iter().any(Term::is_amount);
                let mut opening = terms.iter().take_while(|term| !term.is_content());
                let qualifies =
                    opening.clone().any(|term| matches!(term.class, Class::Aside | Class::Cause | Class::Comparison));
                let runs_on = matches!(terms[0].key.as_str(), "," | "and")
                    && !(has_figure
                        || qualifies
                        || terms.iter().any(Term::is_verb)
                        || opening.any(|term| term.key == "but" || term.key == "aside"));
                let follows_aside =
                    self.clauses.last().is_some_and(|last| last.is_aside && last.terms.start > sentence.start);
                let is_aside = qualifies || (runs_on && follows_aside);
                self.clauses.push(Clause {
                    terms: start..end,
                    sentence: sentence.clone(),
                    has_figure,
                    is_aside,
                    runs_on,
                });
                start = end;
            }
        }
    }

    /// Takes for names the words that `other` shows to be names, such as one that opens a sentence here.
    pub fn learn_names(&mut self, other: &Reading) {
        for term in
            self.terms.iter_mut().filter(|term| term.class == Class::Word && term.text.starts_with(char::is_uppercase))
        {
            term.is_name |= other.terms.iter().any(|named| named.is_name && named.key == term.key);
        }
    }

    pub fn clause(&self, at: At) -> &Clause {
        &self.clauses[self.terms[at].clause]
    }

    pub fn in_clause(&self, at: At) -> Range<At> {
        self.clause(at).terms.clone()
    }

    pub fn in_sentence(&self, at: At) -> Range<At> {
        self.clause(at).sentence.clone()
    }

    pub fn all(&self) -> Range<At> {
        0..self.terms.len()
    }

    /// The places within `range` that hold a term of `class`.
    pub fn of(&self, class: Class, range: Range<At>) -> impl DoubleEndedIterator<Item = At> {
        range.filter(move |&at| self.terms[at].class == class)
    }

    pub fn has(&self, class: Class, range: Range<At>) -> bool {
        self.of(class, range).next().is_some()
    }

    pub fn any(&self, range: Range<At>, test: impl Fn(&Term<'a>) -> bool) -> bool {
        self.terms[range].iter().any(test)
    }

    pub fn has_key(&self, key: &str) -> bool {
        self.terms.iter().any(|term| term.key == key)
    }

    /// The clauses of the same sentence before that of `at`, nearest first.
    pub fn earlier(&self, at: At) -> impl Iterator<Item = &Clause> {
        let start = self.in_sentence(at).start;
        self.clauses[..self.terms[at].clause].iter().rev().take_while(move |clause| clause.terms.start >= start)
    }

    /// The clause of `at`, and then the earlier ones.
    pub fn up_to(&self, at: At) -> impl Iterator<Item = &Clause> {
        std::iter::once(self.clause(at)).chain(self.earlier(at))
    }

    /// The clauses of the same sentence after that of `at`, nearest first.
    pub fn later(&self, at: At) -> impl Iterator<Item = &Clause> {
        let end = self.in_sentence(at).end;
        self.clauses[self.terms[at].clause + 1..].iter().take_while(move |clause| clause.terms.end <= end)
    }

    /// The part of its clause around `at` that holds no other figure.
    pub fn stretch(&self, at: At) -> Range<At> {
        let clause = self.in_clause(at);
        let start = self.of(Class::Figure, clause.start..at).next_back().map_or(clause.start, |figure| figure + 1);
        start..self.of(Class::Figure, at + 1..clause.end).next().unwrap_or(clause.end)
    }

    /// The last term of the sentence before `at` that is not light.
    pub fn previous(&self, at: At) -> Option<&Term<'a>> {
        self.terms[self.in_sentence(at).start..at].iter().rfind(|term| !term.is_light)
    }

    /// The light words that lead up to `at`, nearest first.
    pub fn leading(&self, at: At) -> impl Iterator<Item = &Term<'a>> {
        self.terms[self.in_clause(at).start..at].iter().rev().take_while(|term| term.is_light)
    }

    pub fn is_led_by(&self, at: At, word: &str) -> bool {
        self.leading(at).any(|term| term.is_spelled(word))
    }

    /// Whether its clause is an "and ..." with no verb of its own.
    pub fn is_list_item(&self, at: At) -> bool {
        self.opens_with(self.clause(at), &["and"]) && !self.any(self.in_clause(at), Term::is_verb)
    }

    /// The words that open a clause, up to its first one of substance.
    pub fn opening(&self, clause: &Clause) -> impl Iterator<Item = &Term<'a>> {
        self.terms[clause.terms.clone()].iter().take_while(|term| !term.is_content())
    }

    pub fn opens_with(&self, clause: &Clause, words: &[&str]) -> bool {
        self.opening(clause).any(|term| words.iter().any(|word| term.key == *word || term.is_spelled(word)))
    }

    /// The sentence before that of `at`.
    pub fn last_sentence(&self, at: At) -> Option<Range<At>> {
        Some(self.in_sentence(self.in_sentence(at).start.checked_sub(1)?))
    }

    pub fn quote(&self, range: Range<At>) -> String {
        let words = self.terms[range].iter().skip_while(|term| term.class == Class::Joint);
        words.map(|term| term.text).collect::<Vec<_>>().join(" ")
    }
}

/// Whether `rest` starts a new clause after the terms `so_far`.
fn opens_clause(so_far: &[Term], rest: &[Term]) -> bool {
    let (Some(last), Some(term)) = (so_far.last(), rest.first()) else { return false };
    if so_far.iter().all(|term| term.class == Class::Joint) {
        return false;
    }
    match term.class {
        // "A and B rose" is one clause; "A rose and B fell" is two.
        Class::Joint if term.key == "and" => {
            let next = rest[1..].iter().take_while(|term| term.class != Class::Joint);
            let has_moved = so_far.iter().any(|term| term.class == Class::Direction);
            let joins_periods = last.is_period()
                && rest.get(1).is_some_and(|next| next.class == Class::Year)
                && rest.get(2).is_none_or(|next| !next.is_content());
            (so_far.iter().any(Term::is_amount) && !joins_periods)
                || (has_moved && next.clone().any(|term| term.class == Class::Direction))
                || (so_far.iter().any(Term::is_verb) && next.clone().any(Term::is_verb))
        }
        Class::Joint if term.is_spelled("with") => rest[1..]
            .iter()
            .take_while(|term| term.class != Class::Joint)
            .any(|term| term.is_figure() || term.class == Class::Direction),
        // "May result in charges" stays within its hedge.
        Class::Cause if matches!(last.class, Class::Hedge | Class::Negation | Class::Forward) => false,
        Class::Joint | Class::Aside | Class::Comparison | Class::Cause => true,
        Class::Condition => rest.len() > 1,
        _ if term.is_spelled("as") => {
            so_far.iter().any(Term::is_content) && rest.get(1).is_some_and(|next| !next.is_spelled("of"))
        }
        _ => last.is(Class::Saying, "said") || (last.key == "report" && (term.is_name || term.is_spelled("that"))),
    }
}
