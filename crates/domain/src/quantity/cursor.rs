//! The pieces of a figure: digits, number words, scales, units and currencies.

use std::{cmp::Reverse, sync::LazyLock};

use rust_decimal::Decimal;

use crate::words::WordLists;

/// Longer runs of digits are identifiers.
const MOST_DIGITS: usize = 15;

pub static LISTS: LazyLock<WordLists> =
    LazyLock::new(|| WordLists::built_in(include_str!("../../../../rules/words/quantities.toml")));
pub static SCALES: LazyLock<Table> = LazyLock::new(|| table("scale"));
pub static UNITS: LazyLock<Table> = LazyLock::new(|| table("unit"));
pub static CURRENCIES: LazyLock<Table> = LazyLock::new(|| table("currency"));
static NUMBERS: LazyLock<Table> = LazyLock::new(|| table("number"));

/// Phrases, longest first, each with the name of its list.
pub type Table = Vec<(&'static str, &'static str)>;

fn table(name: &'static str) -> Table {
    let mut entries: Table =
        LISTS.table(name).flat_map(|(tag, list)| list.iter().map(move |phrase| (phrase.as_str(), tag))).collect();
    entries.sort_by_key(|(phrase, _)| Reverse(phrase.len()));
    entries
}

/// A place in a text. Each method moves on only if it finds what it looks for.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Spaces are skipped, but not the line breaks and tabs that part rows and cells.
    pub fn after_spaces(&self) -> usize {
        self.text.len() - self.rest().trim_start_matches([' ', '\u{a0}', '\u{202f}']).len()
    }

    pub fn mark(&mut self, marks: &[char]) -> bool {
        self.rest().strip_prefix(marks).map(|rest| self.at = self.text.len() - rest.len()).is_some()
    }

    pub fn phrase(&mut self, phrase: &str) -> bool {
        self.phrase_at(self.after_spaces(), phrase)
    }

    fn phrase_at(&mut self, start: usize, phrase: &str) -> bool {
        let end = start + phrase.len();
        let is_there = self.text.as_bytes().get(start..end).is_some_and(|b| b.eq_ignore_ascii_case(phrase.as_bytes()))
            && !(phrase.ends_with(char::is_alphabetic) && self.text[end..].starts_with(char::is_alphabetic));
        if is_there {
            self.at = end;
        }
        is_there
    }

    pub fn listed(&mut self, list: &str) -> bool {
        LISTS.list(list).iter().any(|phrase| self.phrase(phrase))
    }

    pub fn tagged(&mut self, table: &Table) -> Option<&'static str> {
        let start = self.after_spaces();
        let first = self.text.as_bytes().get(start)?;
        let mut possible = table.iter().filter(|(phrase, _)| phrase.as_bytes()[0].eq_ignore_ascii_case(first));
        possible.find(|(phrase, _)| self.phrase_at(start, phrase)).map(|(_, tag)| *tag)
    }

    /// A scale or unit after a number. A single letter must touch it, and "$" in "5 $6" opens the next figure.
    pub fn suffix(&mut self, table: &Table) -> Option<&'static str> {
        let mut ahead = *self;
        ahead.mark(&['-']);
        let tag = ahead.tagged(table)?;
        let taken = &self.text[self.at..ahead.at];
        let is_loose_letter = taken.len() == 2 && taken.starts_with([' ', '-']) && !taken.ends_with(['%', 'x']);
        let opens_next = !taken.ends_with(|c: char| c.is_alphabetic() || "%¢×€".contains(c))
            || ahead.rest().starts_with(|c: char| c.is_ascii_digit());
        (!is_loose_letter && !opens_next).then(|| {
            *self = ahead;
            tag
        })
    }

    pub fn digits(&mut self) -> Option<Decimal> {
        let start = self.after_spaces();
        let bytes = &self.text.as_bytes()[start..];
        let run = |from: usize| bytes.iter().skip(from).take_while(|byte| byte.is_ascii_digit()).count();
        let mut end = run(0);
        while end > 0 && bytes.get(end) == Some(&b',') && run(end + 1) == 3 {
            end += 4;
        }
        if bytes.get(end) == Some(&b'.') && run(end + 1) > 0 {
            end += 1 + run(end + 1);
        }
        let digits = self.text[start..start + end].replace(',', "");
        let number = (1..=MOST_DIGITS).contains(&digits.len()).then(|| digits.parse().ok())??;
        self.at = start + end;
        Some(number)
    }

    /// "seven", "twenty-five", "two hundred fifty".
    pub fn spelled(&mut self) -> Option<Decimal> {
        let mut total: i64 = self.tagged(&NUMBERS)?.parse().ok()?;
        let mut room = if (20..100).contains(&total) { 10 } else { 0 };
        if total < 10 && self.phrase("hundred") {
            (total, room) = (total * 100, 100);
        }
        loop {
            let mut ahead = *self;
            let _ = ahead.mark(&['-']) || (room == 100 && ahead.phrase("and"));
            match ahead.tagged(&NUMBERS).and_then(|part| part.parse::<i64>().ok()) {
                Some(part) if part < room => {
                    (*self, total, room) = (ahead, total + part, if part >= 20 { 10 } else { 0 });
                }
                _ => return Some(total.into()),
            }
        }
    }

    /// Whether the digits just read go on into a name, a time or a date: "3nm", "10-K", "06:12", "2027-03-10".
    pub fn is_in_name(&self) -> bool {
        let digit = |byte: &u8| byte.is_ascii_digit();
        match self.rest().as_bytes() {
            [b':' | b'/' | b'.', next, ..] => digit(next),
            [b'-', a, b, b'-', c, ..] if [a, b, c].into_iter().all(digit) => true,
            [b'-', letter, rest @ ..] => {
                letter.is_ascii_uppercase() && !rest.first().is_some_and(u8::is_ascii_alphabetic)
            }
            _ => self.rest().starts_with(char::is_alphanumeric),
        }
    }
}
