//! A sentence as terms: its words and phrases, each with its meaning.

use std::{
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

use domain::quantity::{Quantity, Unit};

use super::{
    lexicon::{BUILT_IN, Class, Entry, Lexicon, SYNONYMS, is_listed},
    tokens::{Kind, Token, tokens},
};

static GENERAL: LazyLock<HashSet<String>> = LazyLock::new(|| keys(SYNONYMS.list("general")));
static IMPLIED: LazyLock<HashMap<String, HashSet<String>>> =
    LazyLock::new(|| SYNONYMS.table("implied").map(|(vague, precise)| (vague.to_owned(), keys(precise))).collect());

fn keys(words: &[String]) -> HashSet<String> {
    words.iter().flat_map(|word| terms(word, &Lexicon::default())).map(|term| term.key).collect()
}

#[derive(Clone, Debug)]
pub struct Term<'a> {
    pub text: &'a str,
    pub class: Class,
    /// Terms with one key mean the same.
    pub key: String,
    pub quantity: Option<Quantity>,
    pub is_light: bool,
    pub is_name: bool,
    pub is_past: bool,
    /// Its clause's place in the text.
    pub clause: usize,
}

impl Term<'_> {
    pub fn is(&self, class: Class, key: &str) -> bool {
        self.class == class && self.key == key
    }

    pub fn is_spelled(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    pub fn is_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is_spelled(word))
    }

    pub fn unit(&self) -> Option<Unit> {
        self.quantity.as_ref().map(|found| found.unit)
    }

    pub fn is_negative(&self) -> bool {
        self.quantity.as_ref().is_some_and(|found| found.value.is_sign_negative())
    }

    /// A loss is earnings below zero, and "margin" may stand for any one margin.
    pub fn can_stand_for(&self, other: &Term) -> bool {
        let is_bottom_line = |term: &Term| term.is(Class::Measure, "earnings") || term.is(Class::Measure, "loss");
        self.key == other.key
            || (is_bottom_line(self) && is_bottom_line(other))
            || (self.key == "margin" && other.key.ends_with("_margin"))
    }

    /// Whether it is more than a light word or a period.
    pub fn is_telling(&self) -> bool {
        !self.is_light && !self.is_period()
    }

    pub fn is_figure(&self) -> bool {
        self.class == Class::Figure
    }

    /// Whether it is a figure that other words belong to, unlike the "three" of "the first three quarters".
    pub fn is_amount(&self) -> bool {
        self.is_figure() && !self.quantity.as_ref().is_some_and(|found| found.is_spelled && found.unit == Unit::Plain)
    }

    /// Whether it is too general to make a sentence false.
    pub fn is_general(&self) -> bool {
        self.class == Class::Word && !self.is_name && GENERAL.contains(&self.key)
    }

    /// Whether `other` says all that it does, and more.
    pub fn is_vaguer_than(&self, other: &Term) -> bool {
        !self.is_name && IMPLIED.get(&self.key).is_some_and(|precise| precise.contains(&other.key))
    }

    /// Whether it says what the sentence is about.
    pub fn is_topic(&self) -> bool {
        matches!(self.class, Class::Word | Class::Measure | Class::Company) && !self.is_light
    }

    /// Whether it is something that can be denied, hedged or expected.
    pub fn is_content(&self) -> bool {
        self.is_topic() || matches!(self.class, Class::Direction | Class::Figure) || self.is(Class::Forward, "guidance")
    }

    pub fn is_period(&self) -> bool {
        matches!(self.class, Class::Part | Class::Year | Class::Against)
    }

    /// Whether it shows that its clause has a verb.
    pub fn is_verb(&self) -> bool {
        self.is_past
            || (matches!(self.class, Class::Forward | Class::Hedge | Class::Saying) && self.key != "guidance")
            || (self.is_light && is_listed("finite", self.text))
    }
}

pub fn terms<'a>(sentence: &'a str, companies: &Lexicon) -> Vec<Term<'a>> {
    let tokens = tokens(sentence);
    let is_capitalised = |token: &Token| token.text.starts_with(char::is_uppercase);
    let is_headline = tokens.iter().filter(|token| token.is_word() && token.text.len() > 3).all(is_capitalised);
    let mut terms = Vec::with_capacity(tokens.len());
    let mut rest = &tokens[..];
    while let Some(first) = rest.first() {
        let entry = first.is_word().then(|| companies.find(rest).or_else(|| BUILT_IN.find(rest))).flatten();
        // Within a name, a light word is part of it: "Installed Base Management".
        let in_name = !is_headline
            && is_capitalised(first)
            && first.text.len() > 4
            && terms.last().is_some_and(|last: &Term| last.is_name && last.class != Class::Company);
        let entry =
            entry.filter(|entry| !(in_name && entry.class == Class::Light && is_listed("within_label", first.text)));
        // "In the year" gives way to "year ago".
        let gives_way = |entry: &Entry| {
            entry.key == "year"
                && BUILT_IN.find(&rest[entry.words.len() - 1..]).is_some_and(|next| next.class == Class::Against)
        };
        let entry =
            entry.map(|entry| if gives_way(entry) { BUILT_IN.find(&rest[..1]).unwrap_or(entry) } else { entry });
        let (phrase, after) = rest.split_at(entry.map_or(1, |entry| entry.words.len()));
        let class = entry.map_or_else(|| unlisted(first), |entry| entry.class);
        // A capital says little at the start of a sentence, and nothing in a headline.
        let leads_name = after.first().is_some_and(|next| is_capitalised(next) || is_past(next));
        let looks_named = is_capitalised(first) && !is_headline && (!terms.is_empty() || leads_name);
        let is_named = looks_named || first.is_acronym || (first.is_possessive && is_capitalised(first));
        terms.push(Term {
            text: &sentence[first.span.start..phrase.last().unwrap_or(first).span.end],
            class,
            key: entry.map_or(&first.stem, |entry| &entry.key).clone(),
            quantity: if let Kind::Figure(quantity) = &first.kind { Some(quantity.clone()) } else { None },
            is_light: entry.is_some_and(|entry| entry.is_light),
            is_name: class == Class::Company || (entry.is_none() && first.is_word() && is_named),
            is_past: !matches!(class, Class::Cause | Class::Forward | Class::Basis | Class::Saying) && is_past(first),
            clause: 0,
        });
        rest = after;
    }
    settle_meanings(&mut terms);
    terms
}

/// Gives a word with two meanings the one that its neighbours call for.
fn settle_meanings(terms: &mut [Term]) {
    for at in 0..terms.len() {
        // "Core" is a basis in "core earnings", and a plain word in "core business".
        if terms[at].is(Class::Basis, "core")
            && !terms[at..].iter().take(4).any(|term| term.class == Class::Measure || term.is_spelled("basis"))
        {
            terms[at].class = Class::Word;
        }
        // "Project" is a verb only where a subject is, or has been left out: "we also project", "Acme: project".
        let leader = terms[..at].iter().rfind(|term| !term.is_any(&["also", "now", "still", "currently"]));
        if terms[at].text == "project" && leader.is_some_and(|term| term.is_any(&["we", ":"])) {
            (terms[at].class, terms[at].key) = (Class::Forward, "expect".into());
        }
        // A margin that narrows falls, unlike a range.
        let is_of_margin =
            terms[..at].iter().rfind(|term| term.is_telling()).is_some_and(|term| term.key.ends_with("margin"));
        if is_of_margin && terms[at].is_any(&["widened", "narrowed", "contracted"]) {
            let way = if terms[at].key == "widen" { "up" } else { "down" };
            (terms[at].class, terms[at].key) = (Class::Direction, way.into());
        }
    }
}

fn unlisted(token: &Token) -> Class {
    match token.kind {
        Kind::Word => Class::Word,
        Kind::Mark if token.text == "?" => Class::Condition,
        Kind::Mark => Class::Joint,
        Kind::Year => Class::Year,
        Kind::Band | Kind::Figure(_) => Class::Figure,
    }
}

fn is_past(token: &Token) -> bool {
    is_listed("past", token.text) || (token.text.ends_with("ed") && !is_listed("not_past", token.text))
}

/// Whether the word lists know `word`, so that it is no name.
pub fn is_ordinary_word(word: &str) -> bool {
    BUILT_IN.find(&tokens(word)).is_some_and(|entry| !entry.is_name())
}

/// Whether `text` has a word that can make an unsigned number negative.
pub fn speaks_of_loss(text: &str) -> bool {
    terms(text, &Lexicon::default())
        .iter()
        .any(|term| term.is(Class::Measure, "loss") || term.is(Class::Direction, "down"))
}
