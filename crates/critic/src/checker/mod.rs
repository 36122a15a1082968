//! The sentence checker: does this passage support this sentence?
//!
//! Both texts are read into clauses of terms. Each term of the sentence is then aligned with one of the passage, and
//! the pairs are compared. When in doubt it rejects, as a rejected paraphrase falls back to its quote.

mod alignment;
mod binding;
mod direction;
mod draft;
mod excerpt;
mod figures;
mod label;
mod lexicon;
mod mood;
mod period;
mod reading;
mod search;
mod terms;
mod tokens;
mod wording;

use domain::rules::universe::Universe;

pub(crate) use self::terms::{is_ordinary_word, speaks_of_loss};
use self::{
    alignment::Alignment,
    lexicon::{Class, Lexicon},
    reading::Reading,
};
pub use self::{
    draft::draft_sentences,
    search::{Found, Library},
};
use crate::Rejection;

/// Longer texts are refused, which keeps every check quick.
const MOST_SENTENCE_BYTES: usize = 2_000;
/// A longer passage is searched for the part that bears on the sentence.
const MOST_PASSAGE_BYTES: usize = 4_000;

const NOTHING: &str = "it says nothing that the passage holds";

#[derive(Clone, Debug, Default)]
pub struct Checker {
    companies: Lexicon,
}

impl Checker {
    /// A checker that takes each company's ticker and name for the same.
    pub fn new(universe: &Universe) -> Self {
        let mut companies = Lexicon::default();
        let covered = universe
            .companies
            .iter()
            .flat_map(|company| [company.ticker.as_str(), &company.name].map(|name| (name, company.ticker.as_str())));
        let watched = universe.watched.iter().map(|watched| (watched.name.as_str(), watched.name.as_str()));
        for (name, key) in covered.chain(watched) {
            for spelling in [name, &name.to_uppercase()] {
                companies.add(&format!("={spelling}"), Class::Company, key, false);
            }
        }
        Self { companies }
    }

    /// `passage` may open with a header that says who speaks and of when: "[ACME earnings call, Q3 2027]".
    pub fn check(&self, sentence: &str, passage: &str) -> Result<(), Rejection> {
        let headed = passage.trim_start().strip_prefix('[').and_then(|rest| rest.split_once(']'));
        let (header, passage) = headed.unwrap_or(("", passage));
        if passage.len() <= MOST_PASSAGE_BYTES {
            return self.check_headed(sentence, header, passage);
        }
        let mut library = Library::new(self);
        library.add(header, passage);
        library.find(sentence).map_or_else(|| Err(Rejection(NOTHING.into())), |found| found.verdict)
    }

    pub(crate) fn check_headed(&self, sentence: &str, header: &str, passage: &str) -> Result<(), Rejection> {
        if sentence.len() > MOST_SENTENCE_BYTES {
            return Err(Rejection(format!("it is longer than {MOST_SENTENCE_BYTES} characters; split it")));
        }
        let mut claim = Reading::new("", sentence, &self.companies);
        let mut source = Reading::new(header, passage, &self.companies);
        claim.learn_names(&source);
        source.learn_names(&claim);
        compare(&claim, &source).map_err(Rejection)
    }
}

fn compare(claim: &Reading, source: &Reading) -> Result<(), String> {
    let alignment = Alignment::new(claim, source)?;
    if alignment.pairs(claim.all()).next().is_none() {
        return Err(NOTHING.into());
    }
    alignment.check_negations()?;
    alignment.check_hedges()?;
    alignment.check_directions()?;
    alignment.check_labels()?;
    alignment.check_subjects()?;
    alignment.check_order()?;
    alignment.check_periods()?;
    alignment.check_forecasts()?;
    alignment.check_attribution()?;
    alignment.check_causes()
}
