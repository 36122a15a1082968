//! Tells management from those who question it. Whoever cannot be placed is not management.

use domain::text::sentences;

use super::{Role, Speaker, Turn, words::WORDS};

/// How many sentences an analyst may say before the words that show them to be one.
const PREAMBLE: usize = 12;

/// What one speaker's turns show.
#[derive(Clone, Default)]
struct Conduct {
    turns: usize,
    asking: usize,
    introducing: usize,
    gave_remarks: bool,
    was_introduced: bool,
}

/// Sets each speaker's role, and returns where the questions start.
pub(super) fn assign(text: &str, speakers: &mut [Speaker], turns: &[Turn]) -> usize {
    let start = turns.first().map_or(0, |turn| turn.span.start);
    let questions_start = start + surely_prepared(&text[start..], true);
    let mut conduct = vec![Conduct::default(); speakers.len()];
    let mut follows_introduction = false;
    for turn in turns {
        let (said, theirs) = (&text[turn.span.clone()], &mut conduct[turn.speaker]);
        let introduces = WORDS.introduces.is_in(said);
        if theirs.turns == 0 {
            theirs.gave_remarks = turn.span.start < questions_start;
            theirs.was_introduced = follows_introduction && !theirs.gave_remarks;
        }
        theirs.turns += 1;
        theirs.asking += usize::from(said.contains('?') || WORDS.asks.is_in(said));
        theirs.introducing += usize::from(introduces);
        follows_introduction = introduces || WORDS.operator.is_in(&speakers[turn.speaker].name);
    }
    for (speaker, conduct) in speakers.iter_mut().zip(conduct) {
        speaker.role = role(speaker, &conduct, &text[start..questions_start]);
    }
    questions_start
}

fn role(speaker: &Speaker, conduct: &Conduct, remarks: &str) -> Role {
    let mostly = |count: usize| count * 2 >= conduct.turns;
    if WORDS.operator.is_in(&speaker.name)
        || (speaker.title.is_empty() && conduct.introducing > 1 && mostly(conduct.introducing))
    {
        Role::Operator
    } else if WORDS.analyst.is_in(&speaker.name) || WORDS.analyst.is_in(&speaker.title) || conduct.was_introduced {
        Role::Analyst
    } else if WORDS.executive.is_in(&speaker.title)
        || (!mostly(conduct.asking) && (conduct.gave_remarks || remarks.contains(&speaker.name)))
    {
        Role::Management
    } else {
        Role::Unknown
    }
}

/// How much of `text` comes before anyone outside the company can have spoken.
pub(super) fn surely_prepared(text: &str, is_spoken: bool) -> usize {
    let spans = sentences(text);
    let said = |index: usize| &text[spans[index].clone()];
    let is_announced = |index: usize| WORDS.opens.is_in(said(index)) || WORDS.introduces.is_in(said(index));
    let first_asked = (0..spans.len()).find(|index| is_announced(*index) || WORDS.asks.is_in(said(*index)));
    // Remarks hold rhetorical questions, so a bare question mark counts only in speech with no surer sign.
    match first_asked.or_else(|| spans.iter().position(|span| text[span.clone()].ends_with('?')).filter(|_| is_spoken))
    {
        None => text.len(),
        Some(index) if is_announced(index) => spans[index].start,
        // An analyst is already speaking, and began with a greeting if at all.
        Some(index) => {
            let earliest = index.saturating_sub(PREAMBLE);
            let greeting = (earliest..index).find(|index| WORDS.courtesies.is_in(said(*index)));
            spans[greeting.unwrap_or(earliest)].start
        }
    }
}
