//! What the loop would like to learn. Each proposal's id follows from its subject, so a rejected one does not return.

use std::collections::{BTreeMap, BTreeSet};

use critic::Admitted;
use domain::{
    Ticker,
    claim::Receipt,
    evidence::EvidenceKind,
    moves::Cause,
    rules::{
        Rules,
        lessons::{Filter, ForbiddenCause, ForcedCheck, Lesson},
    },
    state::{Carried, Day},
    steering::Correction,
    words::Phrases,
};

use super::file::slug;
use crate::steering::terms::{is_listed, words};

/// Something that happens on this many remembered mornings is a pattern.
const REPEATS: usize = 3;
/// A watched company that is quoted on this many may deserve coverage.
const COVERAGE_REPEATS: usize = 6;

/// From the mornings that a daily brief remembers, its own included.
pub fn from_history(carried: &Carried, rules: &Rules) -> Vec<Lesson> {
    let lesson = |id: String, text: String, what: &str, days: usize| {
        let because = Some(format!("{what} on {days} of the last {} mornings", carried.days.len()));
        Lesson { id, text, because, ..Lesson::default() }
    };
    let mut lessons = Vec::new();
    let failed =
        |day: &Day| day.failures.iter().map(|failure| (failure.criterion.label(), failure.section.heading())).collect();
    for ((criterion, section), days) in repeated(carried, failed) {
        let text = format!("Check {section} against the {criterion} criterion before handing it to the critic.");
        lessons.push(lesson(
            format!("rubric-{}", slug(&format!("{criterion} {section}"))),
            text,
            "It failed there",
            days,
        ));
    }
    let unexplained = |day: &Day| {
        day.moves.iter().filter(|moved| moved.cause == Cause::None).map(|moved| moved.ticker.clone()).collect()
    };
    for (ticker, days) in repeated(carried, unexplained) {
        let (text, check) = check_the_neighbours(&ticker, rules);
        lessons.push(Lesson {
            check,
            ..lesson(format!("unexplained-{}", slug(ticker.as_str())), text, "Its move had no identified cause", days)
        });
    }
    for (name, days) in repeated(carried, |day| day.outsiders.clone()) {
        let what = "A quoted passage named it";
        if !rules.universe.watched.iter().any(|watched| watched.name == name) {
            let proposal =
                lesson(format!("watch-{}", slug(&name)), format!("Add {name} to the watchlist."), what, days);
            lessons.push(Lesson { watch: Some(name), ..proposal });
        } else if days >= COVERAGE_REPEATS {
            let text = format!("Consider covering {name}: add it as a [[company]] in rules/universe.toml.");
            lessons.push(lesson(format!("cover-{}", slug(&name)), text, what, days));
        }
    }
    lessons.retain(|lesson| rules.lessons.get(&lesson.id).is_none());
    lessons
}

/// The watched companies that a passage names, and the strangers that it names as the other party to something.
pub fn outsiders(passage: &str, rules: &Rules) -> Vec<String> {
    let universe = &rules.universe;
    let watched = Phrases::new(universe.watched.iter().map(|watched| (&watched.name, &watched.name)));
    let is_name = |word: &&str| {
        word.starts_with(char::is_uppercase) && !is_listed("filler", word) && !is_listed("acronyms", word)
    };
    let is_covered = |name: &str| {
        let names =
            universe.companies.iter().flat_map(|company| std::iter::once(&company.name).chain(&company.aliases));
        names.map(String::as_str).chain(universe.tickers().map(Ticker::as_str)).any(|known| name.starts_with(known))
    };
    let words: Vec<&str> = words(passage).collect();
    // In a headline every word has a capital, so only a link word in lower case can be trusted to lead to a name.
    let after_link = (1..words.len())
        .filter(|at| words[at - 1].starts_with(char::is_lowercase) && is_listed("links", words[at - 1]));
    let strangers = after_link.map(|at| words[at..].iter().copied().take_while(is_name).collect::<Vec<_>>());
    let strangers = strangers.filter(|name| (1..=2).contains(&name.len())).map(|name| name.join(" "));
    let strangers = strangers.filter(|name| !is_covered(name) && !watched.is_in(name));
    watched.find(passage).into_iter().map(|(_, name)| (*name).clone()).chain(strangers).collect()
}

/// What `each` gives on at least [`REPEATS`] mornings, with on how many.
fn repeated<T: Ord>(carried: &Carried, each: impl Fn(&Day) -> BTreeSet<T>) -> impl Iterator<Item = (T, usize)> {
    let mut counts = BTreeMap::new();
    carried.days.iter().flat_map(each).for_each(|item| *counts.entry(item).or_default() += 1);
    counts.into_iter().filter(|(_, days)| *days >= REPEATS)
}

fn check_the_neighbours(ticker: &Ticker, rules: &Rules) -> (String, Option<ForcedCheck>) {
    let universe = &rules.universe;
    let name_of = |from: &String| {
        from.parse().ok().and_then(|from| universe.company(&from)).map_or(from.clone(), |company| company.name.clone())
    };
    let about: Vec<String> =
        universe.links.iter().filter(|link| link.to.contains(ticker)).map(|link| name_of(&link.from)).collect();
    if about.is_empty() {
        return (
            format!("The sources seldom explain {ticker}: give it a feed or more aliases in rules/universe.toml."),
            None,
        );
    }
    let phrases = universe.sector_words.clone();
    let text = format!("When {ticker} moves, check the news of {}.", crate::draft::words::and(&about));
    (text, (!phrases.is_empty()).then(|| ForcedCheck { when_moved: vec![ticker.clone()], at_least: 1, about, phrases }))
}

/// A wrong cause from the press forbids that publisher's causes, and any other wrong story is filtered by its headline.
pub fn from_correction(correction: &Correction, brief: &Admitted) -> Lesson {
    let run = brief.run();
    let because = Some(format!("The correction to {}: {}", run.id, correction.note));
    let which = correction.claim.as_ref().map(|claim| format!("-{claim}")).unwrap_or_default();
    let lesson = |text: String| Lesson {
        id: format!("correction-{}{which}", slug(&correction.note)),
        text,
        because,
        ..Lesson::default()
    };
    let story = correction.claim.as_ref().and_then(|id| {
        let Receipt::Quote { passage, .. } = &brief.claim(id)?.claim().receipt else { return None };
        let source = brief.evidence().get(&passage.evidence).filter(|source| source.from.kind == EvidenceKind::News)?;
        Some((&source.from, run.moves.iter().any(|moved| moved.claims.contains(id))))
    });
    match story {
        Some((from, true)) => Lesson {
            forbid_cause: Some(ForbiddenCause {
                publishers: vec![from.publisher.clone()],
                ..ForbiddenCause::default()
            }),
            ..lesson(format!("Do not put a move down to a report by {}.", from.publisher))
        },
        Some((from, false)) => Lesson {
            filter: Some(Filter { phrases: vec![from.title.clone()], ..Filter::default() }),
            ..lesson(format!("Set aside stories headed “{}”.", from.title))
        },
        None if correction.claim.is_some() => lesson(format!("Do not repeat this mistake: {}", correction.note)),
        None => lesson(format!("Do not miss things like this: {}", correction.note)),
    }
}
