//! What agents may read: the stories that the scan let through, and the run's other stored texts.

use std::{cmp::Reverse, collections::BTreeSet, sync::Arc};

use domain::{
    Ticker,
    evidence::{Evidence, EvidenceKind, Trust},
    text::{self, Span},
    words::Phrases,
};
use readers::news::{Reason, Report};

use super::dossier::Dossier;
use crate::morning::Look;

/// Anything longer is a table or a run-on, which no brief would quote.
const LONGEST_PASSAGE: usize = 600;
const PASSAGES_PER_STORY: usize = 4;

pub struct Story<'a> {
    pub evidence: &'a Arc<Evidence>,
    pub companies: &'a [Ticker],
    /// `None` where code found no event in it.
    pub report: Option<&'a Report>,
    /// Whether no earlier brief could have told it.
    pub is_new: bool,
}

impl Story<'_> {
    pub fn trust(&self) -> Trust {
        self.report.map_or(self.evidence.from.trust, |report| report.trust)
    }

    /// Its headline and its opening sentences.
    pub fn show(&self, dossier: &mut Dossier) {
        dossier.passages(self.evidence, passages(self.evidence, 0..self.evidence.text.len()).take(PASSAGES_PER_STORY));
    }
}

/// The most trusted first, then the latest. Unlicensed, blocked and promotional stories are not among them.
pub fn stories<'a>(look: &'a Look) -> Vec<Story<'a>> {
    let (news, told) = (&look.scan.news, look.context.setup.carried.seen());
    let untold = news.fresh().filter(|report| !told.contains_key(&report.fingerprint));
    let untold: BTreeSet<_> = untold.map(|report| &report.evidence.id).collect();
    let reports = news.reports.iter().map(|report| Story {
        evidence: &report.evidence,
        companies: &report.companies,
        report: Some(report),
        is_new: untold.contains(&report.evidence.id),
    });
    let doubtful = news.set_aside.iter().filter(|aside| {
        matches!(aside.reason, Reason::NoEvent | Reason::PriceRecap) && aside.evidence.from.trust >= Trust::Medium
    });
    let doubtful = doubtful.map(|aside| Story {
        evidence: &aside.evidence,
        companies: &aside.companies,
        report: None,
        is_new: true,
    });
    let mut stories: Vec<Story> = reports.chain(doubtful).collect();
    stories.sort_by_key(|story| Reverse((story.trust(), story.report.is_some(), story.evidence.from.published_at)));
    stories
}

/// The whole sentences within `span`. One that a feed cut short is left out.
pub fn passages(evidence: &Evidence, span: Span) -> impl Iterator<Item = Span> {
    let sentences = text::sentences(&evidence.text[span.clone()]).into_iter();
    sentences.map(move |found| span.start + found.start..span.start + found.end).filter(|span| {
        let sentence = &evidence.text[span.clone()];
        sentence.len() <= LONGEST_PASSAGE
            && text::count_words(sentence) > 2
            && !sentence.ends_with('…')
            && !sentence.ends_with("...")
    })
}

/// Shows the `most` passages that hold most of the query's words, the more trusted first among equals.
pub fn search<'a>(texts: impl Iterator<Item = &'a Arc<Evidence>>, query: &str, most: usize, dossier: &mut Dossier) {
    let words = query.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1).take(12);
    let terms = Phrases::new(words.enumerate().map(|(index, word)| (format!("{word}*"), index)));
    let score = |text: &str| terms.find_all(text).map(|(_, term)| term).collect::<BTreeSet<_>>().len();
    let clearance = dossier.clearance();
    let mut found = Vec::new();
    for evidence in texts.filter(|text| text.from.kind != EvidenceKind::Prices && text.from.clearance <= clearance) {
        let mut start = 0;
        for line in evidence.text.split_inclusive('\n') {
            if terms.is_in(line) {
                let scored = |span: Span| (score(&evidence.text[span.clone()]), evidence, span);
                found
                    .extend(passages(evidence, start..start + line.len()).map(scored).filter(|(score, ..)| *score > 0));
            }
            start += line.len();
        }
    }
    found.sort_by_key(|(score, evidence, _)| Reverse((*score, evidence.from.trust)));
    found.into_iter().take(most).for_each(|(_, evidence, span)| dossier.passages(evidence, [span]));
}
