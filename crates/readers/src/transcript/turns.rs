//! Finds who speaks when, in the layouts that transcript publishers use.

use std::collections::BTreeMap;

use domain::text::{Span, count_words};

use super::{
    Role, Speaker, Turn,
    words::{WORDS, opens_with},
};
use crate::document::{self, HEADING};

const DASHES: [&str; 4] = [" -- ", " — ", " – ", " - "];
const LONGEST_LABEL: usize = 220;

/// The lines, or the start of a line, that name the next speaker.
struct Label<'a> {
    name: &'a str,
    title: &'a str,
    /// How many lines it takes up whole.
    lines: usize,
    /// How much it takes of the line on which the speech starts.
    prefix: usize,
}

/// The speakers, with their roles still unknown, and their turns.
pub(super) fn split(text: &str) -> (Vec<Speaker>, Vec<Turn>) {
    let spans: Vec<Span> = document::lines(text).collect();
    let lines: Vec<&str> = spans.iter().map(|span| &text[span.clone()]).collect();
    // What comes before the last such heading is the publisher's own summary, and a list of who took part.
    let is_start = |index: &usize| spans[*index].start < text.len() / 2 && is_start_heading(lines[*index]);
    let mut index = (0..lines.len()).rfind(is_start).map_or(0, |heading| heading + 1);
    let listed = participants(&lines);
    let (mut speakers, mut turns) = (Vec::<Speaker>::new(), Vec::<Turn>::new());
    let mut numbers = BTreeMap::new();
    while index < lines.len() && (turns.len() < 2 || !opens_with(&WORDS.ends, bare(lines[index]))) {
        let Some(label) = label(&lines[index..], &listed) else {
            turns.last_mut().into_iter().for_each(|turn| turn.span.end = spans[index].end);
            index += 1;
            continue;
        };
        let key = person(label.name);
        let title = if label.title.is_empty() { listed.get(&key).copied().unwrap_or_default() } else { label.title };
        let speaker = *numbers.entry(key).or_insert(speakers.len());
        if speaker == speakers.len() {
            speakers.push(Speaker { name: label.name.to_owned(), title: title.to_owned(), role: Role::Unknown });
        }
        index += label.lines.max(1);
        let line = &spans[index - 1];
        let start = if label.lines == 0 { line.start + label.prefix } else { line.end };
        turns.push(Turn { speaker, span: start..line.end });
    }
    (speakers, turns)
}

fn label<'a>(lines: &[&'a str], listed: &BTreeMap<String, &str>) -> Option<Label<'a>> {
    let whole = |name, title, lines| Some(Label { name, title, lines, prefix: 0 });
    let line = bare(lines[0]);
    // "Ann Lee, Acme Inc. - CFO [3]"
    if let Some((head, number)) = line.strip_suffix(']').and_then(|line| line.rsplit_once('['))
        && number.parse::<u16>().is_ok()
        && lines.get(1).is_some_and(|rule| rule.starts_with("---"))
    {
        let (name, title) = head.split_once(',').unwrap_or((head, ""));
        return whole(name.trim(), title.trim(), 2);
    }
    // "Ann Lee (CFO): Thank you."
    if let Some((head, _)) = lines[0].split_once(": ")
        && let Some((name, title)) = name_and_title(bare(head))
    {
        return Some(Label { name, title, lines: 0, prefix: head.len() + 2 });
    }
    let (name, title) = name_and_title(line)?;
    match lines[1..] {
        _ if !title.is_empty() => whole(name, title, 1),
        ["--", title, ..] => whole(name, title, 3),
        [title, ..] if is_title(title) && name_and_title(title).is_none() => whole(name, title, 2),
        // Taking a stray line for a speaker costs a few quotes. Missing a speaker gives their words to another.
        _ if name.contains(' ') || WORDS.operator.is_in(name) || listed.contains_key(&person(name)) => {
            whole(name, "", 1)
        }
        _ => None,
    }
}

/// "Ann Lee", "Ann Lee -- CFO", "Ann Lee, CFO", "Ann Lee (CFO)" or "Q - Ann Lee".
fn name_and_title(head: &str) -> Option<(&str, &str)> {
    if head.len() > LONGEST_LABEL {
        return None;
    }
    let head = head.strip_prefix("Q - ").or(head.strip_prefix("A - ")).unwrap_or(head);
    let marks = DASHES.iter().chain(&[", ", " ("]);
    let (at, mark) = marks.filter_map(|mark| Some((head.find(mark)?, *mark))).min().unwrap_or((head.len(), ""));
    let (name, title) = (&head[..at], head[at + mark.len()..].trim_end_matches(')'));
    let is_firm = name.contains(' ') && title.split_whitespace().all(|word| word.len() <= 3 || is_capitalised(word));
    (is_name(name) && (title.is_empty() || is_title(title) || is_firm)).then_some((name, title))
}

/// Titles by person, from lines such as "Ann Lee - CFO" and "CFO — Ann Lee".
fn participants<'a>(lines: &[&'a str]) -> BTreeMap<String, &'a str> {
    let entry = |line: &&'a str| {
        let (left, right) = DASHES.iter().find_map(|dash| bare(line).split_once(dash))?;
        let mut orders = [(left, right), (right, left)].into_iter();
        orders.find(|(name, title)| is_title(title) && is_name(name)).map(|(name, title)| (person(name), title))
    };
    lines.iter().filter_map(entry).collect()
}

fn is_name(text: &str) -> bool {
    let words: Vec<&str> = text.split_whitespace().take(7).collect();
    let is_particle = |word: &&str| word.len() <= 3;
    (1..=6).contains(&words.len())
        && [words[0], words[words.len() - 1]].into_iter().all(is_capitalised)
        && words.iter().all(|word| is_capitalised(word) || is_particle(word))
        && text.chars().all(|c| c.is_alphabetic() || " .'’-".contains(c))
        && !text.ends_with('.')
        && !WORDS.not_names.is_in(text)
        && !WORDS.topics.is_in(text)
}

fn is_title(text: &str) -> bool {
    let is_sentence = text.split_whitespace().filter(|word| word.len() > 3 && !is_capitalised(word)).count() > 2;
    text.len() <= LONGEST_LABEL
        && !is_sentence
        && !text.contains([':', '?'])
        && (WORDS.executive.is_in(text) || WORDS.analyst.is_in(text))
}

fn is_capitalised(word: &str) -> bool {
    !word.starts_with(char::is_lowercase)
}

fn is_start_heading(line: &str) -> bool {
    count_words(line) <= 4 && WORDS.begins.find_all(bare(line)).any(|(span, ())| span == (0..bare(line).len()))
}

/// A line without the marks of a heading or a list.
fn bare(line: &str) -> &str {
    line.trim_start_matches([HEADING, '•', '*', ' ']).trim_end_matches(':')
}

/// First and last name, since a middle initial comes and goes.
fn person(name: &str) -> String {
    let mut words = name.split_whitespace();
    format!("{} {}", words.next().unwrap_or_default(), words.last().unwrap_or_default()).to_lowercase()
}
