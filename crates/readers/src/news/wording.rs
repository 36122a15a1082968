//! Words as such: neighbours, letter case, and the terms by which two sentences are compared.

use std::{
    collections::BTreeSet,
    hash::{DefaultHasher, Hash, Hasher},
    sync::LazyLock,
};

use domain::words::WordLists;

pub static FORMS: LazyLock<WordLists> =
    LazyLock::new(|| WordLists::built_in(include_str!("../../../../rules/words/news-forms.toml")));
static COMMON: LazyLock<BTreeSet<&str>> = LazyLock::new(|| FORMS.list("common").iter().map(String::as_str).collect());

/// Words that agree this far count as one term: "restrict" and "restrictions".
const STEM_LETTERS: usize = 6;

pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The word that `text` starts with, if only spaces or a hyphen come before it.
pub fn first_word(text: &str) -> &str {
    text.trim_start_matches([' ', '-']).split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default()
}

/// The word that `text` ends with, if only spaces or a hyphen come after it.
pub fn last_word(text: &str) -> &str {
    text.trim_end_matches([' ', '-']).rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default()
}

/// Whether a list of `news-forms.toml` holds `word`.
pub fn is_listed(list: &str, word: &str) -> bool {
    FORMS.list(list).iter().any(|entry| entry.eq_ignore_ascii_case(word))
}

pub fn is_possessive(word: &str) -> bool {
    word.ends_with("'s") || word.ends_with("’s")
}

pub fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
}

/// Whether nearly every long word has a capital, so that capitals say nothing about names.
pub fn is_title_case(text: &str) -> bool {
    let (capitals, all) = words(text)
        .filter(|word| word.len() > 3 && word.starts_with(char::is_alphabetic))
        .fold((0, 0), |(capitals, all), word| (capitals + usize::from(is_capitalised(word)), all + 1));
    capitals * 5 >= all * 4
}

pub fn hashed(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The stems of a text's uncommon words.
#[derive(Clone, Debug, Default)]
pub struct Terms(Vec<u64>);

impl Terms {
    pub fn of<'a>(pieces: impl IntoIterator<Item = &'a str>) -> Self {
        let lower = pieces.into_iter().flat_map(words).map(str::to_lowercase);
        let uncommon = lower.filter(|word| word.len() > 2 && !COMMON.contains(word.as_str()));
        let stem = |word: String| hashed(word.trim_end_matches('s').chars().take(STEM_LETTERS).collect::<String>());
        let mut stems: Vec<u64> = uncommon.map(stem).collect();
        stems.sort_unstable();
        stems.dedup();
        Self(stems)
    }

    pub fn iter(&self) -> impl Iterator<Item = u64> {
        self.0.iter().copied()
    }

    pub fn shared_with(&self, other: &Self) -> usize {
        self.0.iter().filter(|term| other.0.binary_search(term).is_ok()).count()
    }
}
