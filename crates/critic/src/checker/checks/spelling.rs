//! Finds a word that the passage writes another way: as initials, in two parts, or with another ending.

use crate::checker::reading::{At, Class, Reading, Term, is_listed};

/// Shorter stems are shared by unrelated words.
const LEAST_STEM: usize = 6;
/// The most terms that one word can stand for.
const LONGEST_RUN: usize = 6;

/// Whether the term `at` of `claim` and the term `found` of `source` are the same, or one is a part of the other.
pub fn is_respelled(claim: &Reading, at: At, source: &Reading, found: At) -> bool {
    let (ours, theirs) = (&claim.terms[at], &source.terms[found]);
    // Two initials would vouch for too many pairs of words.
    let is_spelled_out = || theirs.text.len() > 2 && is_part_of(theirs, claim, at);
    ours.is_topic() && (is_derived(ours, theirs) || is_part_of(ours, source, found) || is_spelled_out())
}

/// Whether the term `at` of `text` is in a run of terms that `word` stands for.
fn is_part_of(word: &Term, text: &Reading, at: At) -> bool {
    let mut starts = at.saturating_sub(LONGEST_RUN)..=at;
    starts.any(|start| run_for(word, &text.terms[start..]).is_some_and(|length| start + length > at))
}

/// "Diversified" and "diversification".
fn is_derived(ours: &Term, theirs: &Term) -> bool {
    let extends = |long: &Term, short: &Term| {
        let ending = long.key.strip_prefix(&short.key);
        short.key.len() >= LEAST_STEM && ending.is_some_and(|ending| is_listed("endings", ending))
    };
    [ours, theirs].iter().all(|term| term.class == Class::Word && !term.is_name)
        && (extends(ours, theirs) || extends(theirs, ours))
}

/// How many of the first `terms` the one `word` stands for: "AUM" for "assets under management", "healthcare" for
/// "health care".
fn run_for(word: &Term, terms: &[Term]) -> Option<usize> {
    let first = terms.first().filter(|first| !is_listed("no_initial", first.text))?;
    let initial = |term: &Term| term.text.chars().next().map(|letter| letter.to_ascii_lowercase());
    if word.class != Class::Word || initial(word) != initial(first) {
        return None;
    }
    let is_acronym = word.is_name && word.text.len() > 1 && !word.text.contains(char::is_lowercase);
    let (mut joined, mut initials, mut main_initials) = (String::new(), String::new(), String::new());
    terms.iter().take(LONGEST_RUN).enumerate().find_map(|(index, term)| {
        for part in term.text.split([' ', '-']) {
            joined += part;
            initials.extend(part.chars().next());
            main_initials.extend(part.chars().next().filter(|_| !is_listed("no_initial", part)));
        }
        let is_short_for = is_acronym && (word.is_spelled(&initials) || word.is_spelled(&main_initials));
        (is_short_for || (index > 0 && word.is_spelled(&joined))).then_some(index + 1)
    })
}
