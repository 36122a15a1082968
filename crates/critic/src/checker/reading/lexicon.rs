//! What words mean to the checker, from the lists under `rules/words/`.

use std::{
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

use domain::words::WordLists;

use super::tokens::{self, Token};

static GRAMMAR: LazyLock<WordLists> =
    LazyLock::new(|| WordLists::built_in(include_str!("../../../../../rules/words/checker.toml")));
pub static SYNONYMS: LazyLock<WordLists> =
    LazyLock::new(|| WordLists::built_in(include_str!("../../../../../rules/words/synonyms.toml")));
pub static BUILT_IN: LazyLock<Lexicon> = LazyLock::new(Lexicon::built_in);

/// The part that a word plays. Most are named for their table in the word lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Against,
    Aside,
    Basis,
    Bound,
    Cause,
    Company,
    Comparison,
    Condition,
    Direction,
    Figure,
    Former,
    Forward,
    Hearsay,
    Hedge,
    Joint,
    Light,
    Measure,
    Negation,
    Part,
    PerShare,
    Saying,
    Word,
    Year,
}

const TABLES: [(&str, Class); 18] = [
    ("against", Class::Against),
    ("aside", Class::Aside),
    ("basis", Class::Basis),
    ("bound", Class::Bound),
    ("cause", Class::Cause),
    ("comparison", Class::Comparison),
    ("condition", Class::Condition),
    ("direction", Class::Direction),
    ("former", Class::Former),
    ("forward", Class::Forward),
    ("hearsay", Class::Hearsay),
    ("hedge", Class::Hedge),
    ("joint", Class::Joint),
    ("negation", Class::Negation),
    ("part", Class::Part),
    ("per_share", Class::PerShare),
    ("saying", Class::Saying),
    ("year", Class::Year),
];

/// Phrases by the stem of their first word.
#[derive(Clone, Debug, Default)]
pub struct Lexicon(HashMap<String, Vec<Entry>>);

#[derive(Clone, Debug)]
pub struct Entry {
    pub class: Class,
    /// Phrases with one key mean the same.
    pub key: String,
    /// Whether it needs no support.
    pub is_light: bool,
    pub words: Vec<Spelling>,
    is_exact: bool,
    /// "#" or "%", if a figure or a percentage must come next.
    needs: Option<char>,
}

#[derive(Clone, Debug)]
pub struct Spelling {
    written: String,
    stem: String,
}

impl Lexicon {
    fn built_in() -> Self {
        let mut lexicon = Self::default();
        let light: HashSet<&String> = GRAMMAR.list("light").iter().collect();
        let grammar = TABLES.map(|(table, class)| (&*GRAMMAR, table, class));
        let synonyms = [(&*SYNONYMS, "measure", Class::Measure), (&*SYNONYMS, "same", Class::Word)];
        for (lists, table, class) in grammar.into_iter().chain(synonyms) {
            for (key, phrases) in lists.table(table) {
                phrases.iter().for_each(|phrase| lexicon.add(phrase, class, key, light.contains(phrase)));
            }
        }
        GRAMMAR.list("light").iter().for_each(|phrase| lexicon.add(phrase, Class::Light, phrase, true));
        lexicon
    }

    pub fn add(&mut self, phrase: &str, class: Class, key: &str, is_light: bool) {
        let words: Vec<Spelling> = tokens::words(phrase, 0..phrase.len())
            .filter(Token::is_word)
            .map(|token| Spelling { written: token.text.to_owned(), stem: token.stem })
            .collect();
        let Some(first) = words.first().map(|word| word.stem.clone()) else { return };
        // The stem of "likely" is that of "like".
        let is_exact = phrase.starts_with('=')
            || (words.len() == 1 && phrase.ends_with("ly") && phrase.len() > 5 && class != Class::Word);
        let needs = phrase.chars().last().filter(|last| "#%".contains(*last));
        let entry = Entry { class, key: key.to_owned(), is_light, words, is_exact, needs };
        let entries = self.0.entry(first).or_default();
        entries.insert(entries.partition_point(|other| other.rank() >= entry.rank()), entry);
    }

    /// The longest and most particular phrase that `tokens` start with.
    pub fn find(&self, tokens: &[Token]) -> Option<&Entry> {
        self.0.get(&tokens.first()?.stem)?.iter().find(|entry| entry.matches(tokens))
    }
}

impl Entry {
    /// Whether the lists write it with a capital: a place, a month, an office.
    pub fn is_name(&self) -> bool {
        self.class == Class::Word && self.words[0].written.starts_with(char::is_uppercase)
    }

    fn rank(&self) -> (usize, bool, bool) {
        (self.words.len(), self.needs.is_some(), self.is_exact)
    }

    fn matches(&self, tokens: &[Token]) -> bool {
        let is_same = |(word, token): (&Spelling, &Token)| {
            let has_capital = word.written.contains(char::is_uppercase);
            match (self.is_exact, has_capital) {
                (true, true) => word.written == token.text,
                _ if token.is_acronym && !has_capital && self.words.len() == 1 => false,
                (true, false) => word.written.eq_ignore_ascii_case(token.text),
                (false, _) => word.stem == token.stem,
            }
        };
        tokens.len() >= self.words.len()
            && self.words.iter().zip(tokens).all(is_same)
            && self.needs.is_none_or(|needs| {
                tokens
                    .get(self.words.len())
                    .is_some_and(|next| if needs == '%' { next.is_percentage() } else { next.is_figure() })
            })
    }
}

/// Whether `word` is in one of the grammar's plain lists.
pub fn is_listed(list: &str, word: &str) -> bool {
    GRAMMAR.list(list).iter().any(|entry| entry.eq_ignore_ascii_case(word))
}
