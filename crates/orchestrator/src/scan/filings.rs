//! Who filed?

use std::{collections::BTreeMap, slice::from_ref, sync::Arc};

use domain::{
    Ticker, Time,
    evidence::{Evidence, EvidenceKind, Hash, Provenance, Trust},
    lead::{Lead, Materiality, Signal},
    run::SetAside,
    source::{File, Need, Problem, SourceInfo},
    text::{self, Span},
};
use readers::{filing::Header, html, news::Quote};

use super::{Asked, Scanner, checks};
use crate::{priority::Factor, skills, workbook::Workbook};

/// One filing in the window, read. One that an earlier brief told of opens no lead, but may still explain a move.
pub struct Disclosure {
    pub ticker: Ticker,
    pub evidence: Arc<Evidence>,
    pub materiality: Materiality,
    /// The sentences that an analyst would quote, best first.
    pub passages: Vec<Span>,
}

impl Disclosure {
    pub fn quotes(&self) -> impl Iterator<Item = Quote> {
        self.passages.iter().map(|span| Quote { evidence: self.evidence.clone(), span: span.clone(), is_hedged: false })
    }

    /// What it says, if that could move a price.
    pub fn key_quote(&self) -> Option<Quote> {
        self.quotes().next().filter(|_| self.materiality > Materiality::Routine)
    }
}

pub(super) fn read(
    scanner: &Scanner,
    asked: Vec<Asked>,
    seen: &mut BTreeMap<Hash, Time>,
    book: &mut Workbook,
) -> Vec<Disclosure> {
    let earlier = scanner.context.setup.carried.seen();
    let mut disclosures = Vec::new();
    for Asked { request, replies } in asked {
        let Some(ticker) = request.ticker() else { continue };
        for reply in replies {
            for file in reply.result.map(|answer| answer.files).unwrap_or_default() {
                match disclosure(ticker, &file, &reply.source, scanner.as_of) {
                    Err(problem) => checks::skipped(&[problem], Need::Filings, Some(ticker), book),
                    Ok((fingerprint, disclosure)) => {
                        if seen.insert(fingerprint.clone(), scanner.as_of).is_none() {
                            book.evidence.add(disclosure.evidence.clone());
                            if !earlier.contains_key(&fingerprint) {
                                open(&disclosure, book);
                            }
                            disclosures.push(disclosure);
                        }
                    }
                }
            }
        }
    }
    disclosures
}

/// With its fingerprint, which is that of its accession number.
fn disclosure(ticker: &Ticker, file: &File, source: &SourceInfo, as_of: Time) -> Result<(Hash, Disclosure), Problem> {
    let unreadable = || Problem::new(format!("{} is not an EDGAR submission", file.name), "Read it on EDGAR");
    let header = Header::parse(&file.content.bytes).ok_or_else(unreadable)?;
    let raw = String::from_utf8_lossy(&file.content.bytes);
    let text =
        html::text(raw.split("<TEXT>").nth(1).and_then(|rest| rest.split("</TEXT>").next()).ok_or_else(unreadable)?);
    let body = text.find("\nItem").unwrap_or(text.len());
    let sentences =
        text::sentences(&text).into_iter().filter(|span| span.start > body && (80..400).contains(&span.len()));
    let passages: Vec<Span> = sentences.take(2).collect();
    let is_routine = header.items.iter().all(|item| ["5.07", "9.01"].contains(&item.as_str()));
    let from = Provenance {
        kind: EvidenceKind::Filing,
        issuer: Some(ticker.clone()),
        title: format!("{ticker} {}", header.form),
        publisher: "SEC".into(),
        url: file.url.clone(),
        published_at: header.accepted,
        first_seen: as_of,
        trust: Trust::Primary,
        clearance: source.clearance,
    };
    let materiality = if is_routine { Materiality::Routine } else { Materiality::Material };
    let disclosure =
        Disclosure { ticker: ticker.clone(), evidence: Arc::new(Evidence::new(from, text)), materiality, passages };
    Ok((Hash::of(&[header.accession.as_bytes()]), disclosure))
}

fn open(disclosure: &Disclosure, book: &mut Workbook) {
    let (from, tickers) = (&disclosure.evidence.from, from_ref(&disclosure.ticker));
    let lead = Lead::new(Signal::Filing(disclosure.evidence.id.clone()), tickers, &from.title, &from.publisher);
    book.open(
        Lead { materiality: disclosure.materiality, next: Some(skills::DISCLOSURE.into()), ..lead },
        [Factor::PrimarySource],
    );
    if disclosure.materiality == Materiality::Routine {
        let (kind, why) = ("routine filing".into(), "nothing in it is above a threshold".into());
        book.run.set_aside.push(SetAside {
            url: from.url.clone(),
            title: from.title.clone(),
            tickers: tickers.to_vec(),
            kind,
            why,
        });
    }
}
