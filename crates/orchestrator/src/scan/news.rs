//! Who is in credible news, which themes span companies, and which sources conflict?

use std::{collections::BTreeMap, slice::from_ref, sync::Arc};

use domain::{
    Ticker, Time,
    evidence::{Evidence, EvidenceKind, Hash, Provenance, Trust},
    lead::{Lead, Materiality, Signal},
    rules::Rules,
    run::SetAside,
    source::{Need, SourceInfo, Story},
    text::one_line,
};
use readers::news::{self, News, NewsReader, Reason, Update};

use super::{Asked, Scanner};
use crate::{
    priority::Factor,
    skills,
    specialists::quoted,
    workbook::{Place, Workbook},
};

/// An update this strong is material.
const MATERIAL_STRENGTH: i32 = 5;

/// That an unlicensed item exists, and nothing of what it says.
pub struct Unlicensed {
    pub publisher: String,
    pub published_at: Time,
    pub tickers: Vec<Ticker>,
    pub is_broker_note: bool,
}

pub(super) fn read(
    scanner: &Scanner,
    asked: Vec<Asked>,
    seen: &mut BTreeMap<Hash, Time>,
    book: &mut Workbook,
) -> (News, Vec<Unlicensed>) {
    let (rules, carried) = (&scanner.context.handbook.rules, &scanner.context.setup.carried);
    let reader = NewsReader::new(rules);
    // Several feeds list the same story, so it is kept once, by its id.
    let mut stories = BTreeMap::new();
    for reply in asked.into_iter().flat_map(|asked| asked.replies) {
        for story in reply.result.map(|answer| answer.stories).unwrap_or_default() {
            let evidence = evidence(story, &reply.source, rules, scanner.as_of);
            stories.insert((evidence.from.published_at, evidence.id.clone()), Arc::new(evidence));
        }
    }
    let earlier = carried.seen();
    let news = reader.read(&stories.into_values().collect::<Vec<_>>(), scanner.new_since(Need::News), &earlier);
    for report in &news.reports {
        book.evidence.add(report.evidence.clone());
        seen.insert(report.fingerprint.clone(), report.published_at);
    }
    book.run.set_aside.extend(news.set_aside.iter().map(set_aside));

    let told = news.reports.iter().filter(|report| earlier.contains_key(&report.fingerprint));
    let told: std::collections::HashSet<&Hash> = told.map(|report| &report.evidence.id).collect();
    for ticker in &scanner.covered {
        let updates = news.updates(ticker).into_iter().filter(|update| !told.contains(&update.quote.evidence.id));
        open_updates(ticker, &updates.collect::<Vec<_>>(), book);
    }
    for theme in news.themes() {
        let from = &theme.quote.evidence.from;
        let lead = Lead::new(Signal::Theme(theme.name.clone()), &theme.companies, &theme.name, &from.publisher);
        let outside = theme.companies.is_empty().then_some(Factor::OutsideUniverse);
        let old = told.contains(&theme.quote.evidence.id).then_some(Factor::Old);
        let factors = [Some(Factor::StandingTheme), Factor::of_trust(from.trust), outside, old];
        book.open(Lead { next: Some(skills::THEME_MAPPER.into()), ..lead }, factors.into_iter().flatten());
    }
    for conflict in news.conflicts() {
        let [first, second] = conflict.sides.each_ref().map(|side| &side.evidence);
        let title = format!("Conflict on {}", Ticker::list(&conflict.companies));
        let source = format!("{}, {}", first.from.publisher, second.from.publisher);
        let lead = Lead::new(Signal::Conflict(first.id.clone(), second.id.clone()), &conflict.companies, title, source);
        book.open(Lead { next: Some(skills::ADJUDICATOR.into()), uncertain: true, ..lead }, [Factor::Conflict]);
    }
    let unlicensed = news.set_aside.iter().filter_map(|aside| unlicensed(aside, &reader)).collect();
    (news, unlicensed)
}

fn evidence(story: Story, source: &SourceInfo, rules: &Rules, as_of: Time) -> Evidence {
    let publisher = rules.registry.publisher(story.publisher.as_deref(), &story.url);
    let company = story.issuer.as_ref().and_then(|ticker| rules.universe.company(ticker));
    let title = one_line(&story.title);
    let text = format!("{title}\n{}", story.summary);
    let from = Provenance {
        kind: if company.is_some() { EvidenceKind::Release } else { EvidenceKind::News },
        trust: if company.is_some() { Trust::Primary } else { publisher.trust },
        publisher: company.map_or(publisher.name, |company| company.name.clone()),
        issuer: story.issuer,
        title,
        url: story.url,
        published_at: story.published_at,
        first_seen: as_of,
        clearance: source.clearance.max(publisher.clearance),
    };
    Evidence::new(from, text)
}

/// A company's own events need no specialist: the passage is the finding.
fn open_updates(ticker: &Ticker, updates: &[Update], book: &mut Workbook) {
    let Some(best) = updates.first() else { return };
    let materiality =
        |update: &Update| if update.strength >= MATERIAL_STRENGTH { Materiality::Material } else { Materiality::Minor };
    let (title, source) = (format!("{ticker} news: {}", best.kind.name), &best.quote.evidence.from.publisher);
    let lead = Lead {
        materiality: materiality(best),
        ..Lead::new(Signal::News(ticker.clone()), from_ref(ticker), title, source)
    };
    let factors = [Factor::of_trust(best.trust), (!best.themes.is_empty()).then_some(Factor::StandingTheme)];
    let lead = book.open(lead, factors.into_iter().flatten());
    for update in updates {
        if let Some(claim) = quoted(from_ref(ticker), &update.quote) {
            book.say(lead, Place::Company(ticker.clone()), claim, materiality(update));
        }
    }
}

fn set_aside(aside: &news::SetAside) -> SetAside {
    let from = &aside.evidence.from;
    let (title, why) = match &aside.reason {
        Reason::Unlicensed(name) => ("", format!("rules/registry.toml lists {name} as unlicensed")),
        Reason::Blocked(name) => ("", format!("rules/registry.toml lists {name} as blocked")),
        Reason::FalsePositive => {
            (&*from.title, "its headline is in `false_positives` in rules/standard.toml".to_owned())
        }
        reason => (&*from.title, format!("it reads as: {}", reason.label())),
    };
    SetAside {
        url: from.url.clone(),
        title: title.to_owned(),
        tickers: aside.companies.clone(),
        kind: aside.reason.label().into(),
        why,
    }
}

fn unlicensed(aside: &news::SetAside, reader: &NewsReader) -> Option<Unlicensed> {
    let Reason::Unlicensed(publisher) = &aside.reason else { return None };
    Some(Unlicensed {
        publisher: publisher.clone(),
        published_at: aside.evidence.from.published_at?,
        tickers: aside.companies.clone(),
        is_broker_note: reader.is_broker_note(&aside.evidence.text),
    })
}
