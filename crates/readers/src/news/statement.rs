//! What is kept of one sentence: its event, its price move, its dates and how well it would read as a quotation.

use chrono::{Datelike, Days, NaiveDate};
use domain::{
    quantity::{self, Quantity, Unit},
    text::{Span, count_words},
};

use super::{
    cues::{Cue, Found, Mark},
    distinct,
    event::Event,
    names::Party,
    passages::Piece,
    price::PriceMove,
    sentence::Sentence,
    wording::{Terms, first_word, is_listed},
};

#[derive(Clone, Debug)]
pub struct Statement {
    /// What would be quoted.
    pub span: Span,
    pub is_headline: bool,
    pub event: Option<Event>,
    pub price: Option<PriceMove>,
    /// Whether it gives its event as the reason for its price move.
    pub explains: bool,
    pub named: Vec<Party>,
    /// The days that it names, none later than the story's own.
    pub dates: Vec<NaiveDate>,
    /// The day on which it says that the price moved.
    pub moved_on: Option<NaiveDate>,
    /// How well it would read as a quotation. `None` if it cannot be quoted.
    pub polish: Option<i32>,
    /// The terms of what it denies, if it is a denial.
    pub denied: Option<Terms>,
    marks: Vec<Mark>,
}

impl Statement {
    /// `sentence` is that of `piece`.
    pub fn read(sentence: &Sentence, piece: &Piece, published: NaiveDate, previous: Option<&Self>) -> Self {
        let whole = &sentence.span;
        let explanation = sentence.explanation(previous.and_then(|previous| previous.price.as_ref()));
        let explained = explanation.as_ref().and_then(|told| sentence.event(told.reason.as_ref()?, Some(&told.price)));
        let explains = explained.is_some();
        let event = explained.or_else(|| sentence.plain_event());
        let span = piece.quotation(sentence.story, needed_until(sentence, event.as_ref()));
        let mark = |found: &Found| if let Cue::Mark(mark) = found.cue { Some(mark) } else { None };
        Self {
            polish: polish(sentence, &span).filter(|_| piece.is_whole),
            span: piece.unjoined(sentence.story, span),
            is_headline: sentence.is_headline,
            event,
            moved_on: explanation
                .as_ref()
                .and_then(|told| sentence.cues(&told.effect).find_map(|found| date(sentence, found, published))),
            price: explanation.map(|told| told.price),
            explains,
            named: distinct(sentence.names(whole).filter(|name| !name.is_passing).map(|name| name.party.clone())),
            dates: sentence.cues(whole).filter_map(|found| date(sentence, found, published)).collect(),
            denied: sentence.is(whole, Mark::Denial).then(|| sentence.terms(whole)),
            marks: distinct(sentence.cues(whole).filter_map(mark)),
        }
    }

    pub fn is(&self, mark: Mark) -> bool {
        self.marks.contains(&mark)
    }

    /// Its event, if it is told as a fact.
    pub fn fact(&self) -> Option<&Event> {
        self.event.as_ref().filter(|event| event.is_fact)
    }
}

/// The day that "Tuesday", "yesterday" or "May 3" means in a story published on `published`.
fn date(sentence: &Sentence, found: &Found, published: NaiveDate) -> Option<NaiveDate> {
    match found.cue {
        Cue::Mark(Mark::Today) => Some(published),
        Cue::Mark(Mark::Yesterday) => published.pred_opt(),
        Cue::Day(day) => published.checked_sub_days(Days::new(published.weekday().days_since(day).into())),
        Cue::Month(month) => {
            let day = first_word(sentence.story[found.span.end..].trim_start_matches('.')).parse().ok()?;
            NaiveDate::from_ymd_opt(published.year(), month.number_from_month(), day).filter(|date| *date <= published)
        }
        _ => None,
    }
}

/// Where the last word that a quotation must keep ends: its event, its verbs, its figures' owner and any hedge.
fn needed_until(sentence: &Sentence, event: Option<&Event>) -> usize {
    let cues = || sentence.cues(&sentence.span);
    let moved = cues().find(|found| sentence.price_direction(found).is_some());
    let act = sentence.first(&sentence.span, Cue::Mark(Mark::Act));
    let cautions = cues().filter(|found| matches!(found.cue, Cue::Mark(Mark::Hedge | Mark::Denial)));
    let ends = cautions.chain(moved).chain(act).map(|found| found.span.end);
    ends.fold(event.map_or(sentence.span.end, |event| event.end), usize::max)
}

fn polish(sentence: &Sentence, quoted: &Span) -> Option<i32> {
    let words = sentence.text(quoted);
    let length = count_words(words);
    if !(4..=60).contains(&length) || words.ends_with(['?', '!']) || sentence.is(quoted, Mark::Teaser) {
        return None;
    }
    let merits = [
        (!amounts(words).is_empty(), 2),
        (sentence.is(quoted, Mark::Act), 2),
        (sentence.companies(quoted).next().is_some(), 1),
        (length < 8, -3),
        (length < 6, -3),
        (super::wording::words(words).any(|word| is_listed("afterthoughts", word)), -2),
        (words.starts_with(char::is_lowercase), -1),
        (length > 30, -2),
        (length > 40, -3),
        (is_listed("back_references", first_word(words)), -2),
        (sentence.is(quoted, Mark::View), -2),
        (words.matches([':', '(']).count() > 2, -1),
    ];
    Some(merits.into_iter().filter(|(holds, _)| *holds).map(|(_, points)| points).sum())
}

/// The sums of money in millions or more.
pub fn amounts(text: &str) -> Vec<Quantity> {
    quantity::find(text)
        .into_iter()
        .filter(|figure| matches!(figure.unit, Unit::Money(_)) && figure.is_scaled)
        .collect()
}
