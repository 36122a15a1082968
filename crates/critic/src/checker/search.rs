//! Finds the passage for a sentence in whole documents.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use domain::text::{self, Span};

use super::{Checker, MOST_SENTENCE_BYTES, reading::terms};
use crate::Rejection;

/// How many of the likeliest sentences are tried.
const TRIES: usize = 6;
/// How many sentences before one are read with it, as they often name its subject and period.
const CONTEXT: usize = 2;

/// Documents, indexed by the terms of their sentences.
pub struct Library<'a> {
    checker: &'a Checker,
    documents: Vec<(&'a str, &'a str)>,
    sentences: Vec<(usize, Span)>,
    holders: HashMap<String, Vec<usize>>,
}

/// The passage that supports a sentence or, if none does, the nearest.
#[derive(Debug)]
pub struct Found<'a> {
    /// The document's place in the order of adding.
    pub document: usize,
    pub passage: &'a str,
    pub verdict: Result<(), Rejection>,
}

impl<'a> Library<'a> {
    pub fn new(checker: &'a Checker) -> Self {
        Self { checker, documents: Vec::new(), sentences: Vec::new(), holders: HashMap::new() }
    }

    /// `header` says who speaks in `text`, and of when.
    pub fn add(&mut self, header: &'a str, text: &'a str) {
        for span in text::sentences(text).into_iter().filter(|span| span.len() <= MOST_SENTENCE_BYTES) {
            for key in self.keys(&text[span.clone()]) {
                self.holders.entry(key).or_default().push(self.sentences.len());
            }
            self.sentences.push((self.documents.len(), span));
        }
        self.documents.push((header, text));
    }

    /// `None` if no document shares a word or figure with `sentence`.
    pub fn find(&self, sentence: &str) -> Option<Found<'a>> {
        let mut scores = BTreeMap::<usize, f32>::new();
        for holders in self.keys(sentence).iter().filter_map(|key| self.holders.get(key)) {
            let rarity = (1.0 + self.sentences.len() as f32 / holders.len() as f32).ln();
            holders.iter().for_each(|&holder| *scores.entry(holder).or_default() += rarity);
        }
        let mut likeliest: Vec<_> = scores.into_iter().collect();
        likeliest.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut tries = likeliest.into_iter().take(TRIES).map(|(index, _)| self.check_at(sentence, index));
        let nearest = tries.next()?;
        Some(if nearest.verdict.is_ok() {
            nearest
        } else {
            tries.find(|found| found.verdict.is_ok()).unwrap_or(nearest)
        })
    }

    fn check_at(&self, sentence: &str, index: usize) -> Found<'a> {
        let (document, span) = self.sentences[index].clone();
        let (header, text) = self.documents[document];
        let is_near = |(other, near): &&(usize, Span)| {
            *other == document && near.start.abs_diff(span.start) <= MOST_SENTENCE_BYTES
        };
        let first = self.sentences[index.saturating_sub(CONTEXT)..index].iter().find(is_near);
        let last = self.sentences.get(index + 1).filter(is_near);
        let passage =
            &text[first.map_or(span.start, |(_, first)| first.start)..last.map_or(span.end, |(_, last)| last.end)];
        Found { document, passage, verdict: self.checker.check_headed(sentence, header, passage) }
    }

    /// A figure goes by its first two digits too, so that a rounded one finds its source.
    fn keys(&self, sentence: &str) -> BTreeSet<String> {
        let terms = terms(sentence, &self.checker.companies);
        let rounded = terms
            .iter()
            .filter_map(|term| Some(format!("~{}", term.quantity.as_ref()?.value.abs().round_sf(2)?.normalize())));
        let exact = terms.iter().filter(|term| term.is_content() || term.is_period()).map(|term| term.key.clone());
        rounded.chain(exact).collect()
    }
}
