//! Stores the morning's stories as evidence and has them read.

use std::{collections::BTreeMap, sync::Arc};

use domain::{
    Ticker, Time,
    evidence::{Evidence, EvidenceKind, Hash, Provenance, Trust},
    rules::Rules,
    run::SetAside,
    source::{Need, SourceInfo, Story},
    text::one_line,
};
use readers::news::{self, News, NewsReader, Reason};

use super::{Asked, Scanner};
use crate::lessons::enforce::Filters;
use crate::workbook::Workbook;

/// That an unlicensed item exists, and nothing of what it says.
pub struct Unlicensed {
    pub publisher: String,
    pub published_at: Time,
    pub tickers: Vec<Ticker>,
    pub is_broker_note: bool,
}

pub(super) fn read(
    scanner: &Scanner,
    reader: &NewsReader,
    asked: Vec<Asked>,
    seen: &mut BTreeMap<Hash, Time>,
    book: &mut Workbook,
) -> (News, Vec<Unlicensed>) {
    let (rules, carried) = (&scanner.context.handbook.rules, &scanner.context.setup.carried);
    // Several feeds list the same story, so it is kept once, by its id.
    let mut stories = BTreeMap::new();
    for reply in asked.into_iter().flat_map(|asked| asked.replies) {
        for story in reply.result.map(|answer| answer.stories).unwrap_or_default() {
            let evidence = evidence(story, &reply.source, rules, scanner.as_of);
            stories.insert((evidence.from.published_at, evidence.id.clone()), Arc::new(evidence));
        }
    }
    let (filters, since) = (Filters::new(rules), scanner.new_since(Need::News));
    stories.retain(|_, story| filters.admit(story, since, book));
    let earlier = carried.seen();
    let news = reader.read(&stories.into_values().collect::<Vec<_>>(), since, &earlier);
    for report in &news.reports {
        book.evidence.add(report.evidence.clone());
        seen.insert(report.fingerprint.clone(), report.published_at);
    }
    book.run.set_aside.extend(news.set_aside.iter().map(set_aside));

    let unlicensed = news.set_aside.iter().filter_map(unlicensed).collect();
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

fn unlicensed(aside: &news::SetAside) -> Option<Unlicensed> {
    let Reason::Unlicensed(publisher) = &aside.reason else { return None };
    Some(Unlicensed {
        publisher: publisher.clone(),
        published_at: aside.evidence.from.published_at?,
        tickers: aside.companies.clone(),
        is_broker_note: news::is_broker_note(&aside.evidence.text),
    })
}
