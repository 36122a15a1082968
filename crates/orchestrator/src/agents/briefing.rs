//! What a specialist's agent is handed to begin with. It asks for the rest.

use std::collections::BTreeSet;

use domain::{
    claim::{ClaimKind, Receipt},
    evidence::Trust,
    lead::{Lead, Signal},
    text::Span,
    time,
};

use super::{
    causes::{heard, moves_of, tells_of},
    dossier::{Dossier, word},
    library::{self, Story},
    tools,
    wording::is_market,
};
use crate::{
    specialists::Assignment,
    workbook::{Place, Workbook},
};

const MOST_MOVES: usize = 4;
const DOCUMENT_BYTES: usize = 3_000;
const OPENING_BYTES: usize = 8_000;

/// `None` if the model may not see the lead.
pub fn brief(job: &Assignment, stories: &[Story], dossier: &mut Dossier) -> Option<()> {
    let (book, lead) = (job.book, job.lead);
    dossier.lead(book, lead).then_some(())?;
    if let Some(moved) = moves_of(job).next() {
        let [from, to] = [moved.interval.start(), moved.halfway_at.unwrap_or(moved.interval.end())].map(time::short);
        dossier.note(format!("A cause must have happened from {from} to {to}."));
    }
    moves_of(job).take(MOST_MOVES).for_each(|moved| tools::prices(&moved.ticker, job, dossier));
    dossier.note("## Found so far");
    // A company's move, filing and news are one story to the reader, so its agent edits them together.
    let is_sibling = |other: &&Lead| other.id != lead.id && other.tickers.len() == 1 && other.tickers == lead.tickers;
    let leads: Vec<&Lead> = [lead].into_iter().chain(book.run.leads.iter().filter(is_sibling)).collect();
    describe_findings(book, &leads, dossier);
    dossier.note("## Sources");
    show_documents(job, &leads, dossier);
    show_stories(job, stories, dossier);
    Some(())
}

/// What the ledgers hold for some leads.
pub fn describe_findings(book: &Workbook, leads: &[&Lead], dossier: &mut Dossier) {
    let mut shown = BTreeSet::new();
    for point in book.points.iter().filter(|point| leads.iter().any(|lead| point.lead == Some(lead.id))) {
        let Some(claim) = book.claim(&point.claim).filter(|claim| shown.insert(&claim.id)) else { continue };
        let explained = book.run.moves.iter().find(|moved| moved.claims.first() == Some(&claim.id));
        let weight = explained.map_or_else(|| word(&point.materiality), |moved| moved.cause.label().to_owned());
        let label = match (&point.place, claim.receipt.kind()) {
            (_, ClaimKind::Inference | ClaimKind::Uncertainty) => continue,
            _ if is_market(claim) => String::new(),
            (Place::Company(ticker), _) => format!("({ticker}, {weight})"),
            (Place::Sector, _) => "(the sector's cause)".to_owned(),
            _ => format!("({weight})"),
        };
        dossier.claim(book, &claim.id, &label);
    }
    let gaps = leads.iter().flat_map(|lead| &lead.gaps).filter_map(|id| book.run.gap(*id));
    gaps.filter(|gap| gap.is_open()).for_each(|gap| dossier.gap(gap));
}

/// The company's own documents, from where code began to quote them.
fn show_documents(job: &Assignment, leads: &[&Lead], dossier: &mut Dossier) {
    let (book, limit) = (job.book, dossier.size() + DOCUMENT_BYTES);
    let claims = leads.iter().flat_map(|lead| &lead.claims).filter_map(|id| book.run.claims.get(id));
    let quoted = claims.filter_map(|row| match &row.claim.receipt {
        Receipt::Quote { passage, .. } => Some(passage.clone()),
        _ => None,
    });
    let filed = job.scan.disclosures.iter().filter(|disclosure| job.lead.tickers == [disclosure.ticker.clone()]);
    for passage in filed.filter_map(|disclosure| Some(disclosure.key_quote()?.passage())).chain(quoted) {
        let Some(document) = book.evidence.get(&passage.evidence).filter(|source| source.from.issuer.is_some()) else {
            continue;
        };
        let text = &document.text;
        let start = text[..passage.span.start].rfind('\n').unwrap_or(0);
        let end = text.floor_char_boundary(start + limit.saturating_sub(dossier.size()));
        let is_whole = |span: &Span| span.end + 1 < end || end == text.len();
        dossier.passages(document, library::passages(document, start..end).filter(is_whole));
    }
}

/// The stories that code heard as possible causes, then the others that bear on the lead.
fn show_stories(job: &Assignment, stories: &[Story], dossier: &mut Dossier) {
    let (lead, heard) = (job.lead, heard(job));
    let bears_on = |story: &&Story| {
        let is_in_time = moves_of(job).any(|moved| story.evidence.from.published_at >= Some(moved.interval.start()));
        (story.is_new || is_in_time)
            && match &lead.signal {
                Signal::Theme(name) => story.report.is_some_and(|report| report.themes.contains(name)),
                Signal::SectorMove(_) => story.report.is_some() && story.trust() >= Trust::Medium,
                _ => lead.tickers.iter().any(|ticker| story.names(ticker)),
            }
    };
    let is_heard = |story: &&Story| heard.iter().any(|candidate| tells_of(candidate, story.evidence));
    for story in stories.iter().filter(is_heard).chain(stories.iter().filter(bears_on)) {
        if dossier.size() < OPENING_BYTES {
            story.show(|ticker| lead.tickers.contains(ticker), dossier);
        }
    }
}
