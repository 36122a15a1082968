//! The sentences that an analyst would quote.

use std::cmp::Reverse;

use domain::{
    lead::Materiality,
    quantity::{self, Quantity, Unit},
    text::{Span, count_words},
};

use super::{
    Card,
    events::Sentence,
    words::{EVENTS, NOTABLE},
};

const MOST_PASSAGES: usize = 3;
/// A longer sentence is cut at a clause that only adds detail, or else loses rank.
const MOST_WORDS: usize = 45;

pub fn best(text: &str, sentences: &[Sentence], card: Option<&Card>) -> Vec<Span> {
    let mut ranked: Vec<(i32, Span, Vec<Quantity>)> = sentences
        .iter()
        .filter_map(|sentence| {
            let span = shortened(text, sentence.span.clone());
            let mut amounts = quantity::find(&text[span.clone()]);
            amounts.retain(|amount| amount.is_scaled || amount.unit == Unit::Percent);
            let score = match card {
                Some(card) if sentence.is_in_exhibit => beside_card(text, sentence, &amounts, card)?,
                Some(_) if sentence.event.is_none_or(|event| event.materiality == Materiality::Routine) => return None,
                _ => as_news(text, sentence, &amounts),
            };
            let excess = count_words(&text[span.clone()]).saturating_sub(MOST_WORDS).min(100) as i32;
            let is_title = !text[sentence.span.clone()].trim_end_matches(['”', '"', ')']).ends_with(['.', ';']);
            Some((score - excess - 25 * i32::from(is_title) - sentence.place.min(20) as i32, span, amounts))
        })
        .collect();
    ranked.sort_by_key(|(score, span, _)| (Reverse(*score), span.start));

    let (mut chosen, mut quoted): (Vec<Span>, Vec<Quantity>) = Default::default();
    let floor = ranked.first().map_or(0, |(best, ..)| best / 3);
    for (score, span, amounts) in ranked {
        let repeats = amounts.iter().any(|amount| amount.is_scaled && quoted.iter().any(|old| old.agrees_with(amount)))
            || chosen.iter().any(|old| text[old.clone()] == text[span.clone()]);
        if chosen.len() < MOST_PASSAGES && !repeats && (chosen.is_empty() || score >= floor) {
            chosen.push(span);
            quoted.extend(amounts);
        }
    }
    chosen
}

fn as_news(text: &str, sentence: &Sentence, amounts: &[Quantity]) -> i32 {
    let event = sentence.event.map_or(0, |event| if event.materiality == Materiality::Material { 50 } else { 35 });
    let size = if amounts.iter().any(|amount| amount.is_scaled) { 20 } else { 5 * i32::from(!amounts.is_empty()) };
    let notable = 10 * i32::from(NOTABLE.is_in(&text[sentence.span.clone()]));
    20 + event + size + notable + 10 * i32::from(sentence.place == 0) - 8 * i32::from(sentence.is_in_exhibit)
}

/// Beside the figures, only what explains or qualifies them is worth the space.
fn beside_card(text: &str, sentence: &Sentence, amounts: &[Quantity], card: &Card) -> Option<i32> {
    let is_on_card = card.figures.iter().any(|figure| figure.passage == sentence.span);
    let subjects = NOTABLE.find(&text[sentence.span.clone()]).len().min(2) as i32;
    let size = if amounts.iter().any(|amount| amount.is_scaled) { 30 } else { 0 };
    (subjects > 0 && !is_on_card).then_some(40 + 10 * subjects + size)
}

/// `span` without an opening date, and, if it is still long, without a last clause that only adds detail.
fn shortened(text: &str, span: Span) -> Span {
    let sentence = &text[span.clone()];
    if count_words(sentence) <= MOST_WORDS {
        return span;
    }
    let dated = sentence.match_indices(", ").nth(1).filter(|(at, _)| {
        sentence.starts_with("On ") && *at < 24 && sentence[..*at].ends_with(|c: char| c.is_ascii_digit())
    });
    let start = dated.map_or(0, |(at, comma)| at + comma.len());
    let is_outside_brackets = |at: &usize| sentence[..*at].matches('(').count() == sentence[..*at].matches(')').count();
    let cuts = EVENTS.list("detail").iter().filter_map(|mark| sentence.rfind(mark)).filter(|at| *at > start);
    let end = cuts.filter(is_outside_brackets).filter(|at| count_words(&sentence[start..*at]) >= 20).min();
    span.start + start..end.map_or(span.end, |end| span.start + end)
}
