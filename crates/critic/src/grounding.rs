//! Whether a text names only the figures and names that its records hold.

use std::{collections::BTreeSet, sync::LazyLock};

use domain::{
    Ticker,
    evidence::{Evidence, EvidenceKind},
    rules::Rules,
    time,
    words::WordLists,
};

use crate::gate::Rejection;

static PLAIN: LazyLock<Vocabulary> = LazyLock::new(|| {
    let mut plain = Vocabulary::default();
    WordLists::built_in(include_str!("../../../rules/words/gate.toml"))
        .list("plain")
        .iter()
        .for_each(|word| plain.add(word));
    plain
});

/// The words of some records, in lower case.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary(BTreeSet<String>);

impl Vocabulary {
    pub fn of_rules(rules: &Rules) -> Self {
        let (mut known, universe) = (Self::default(), &rules.universe);
        known.add_tickers(universe.tickers().chain(universe.benchmarks.all()));
        for company in &universe.companies {
            known.add(&company.name);
            company
                .home
                .iter()
                .for_each(|home| known.add(&format!("{} {} {}", home.symbol, home.market, home.currency)));
        }
        universe.watched.iter().for_each(|watched| known.add(&watched.name));
        universe.themes.iter().for_each(|theme| known.add(&theme.name));
        known
    }

    pub fn add(&mut self, text: &str) {
        self.0.extend(words(text).map(str::to_lowercase));
    }

    pub fn add_tickers<'a>(&mut self, tickers: impl IntoIterator<Item = &'a Ticker>) {
        tickers.into_iter().for_each(|ticker| self.add(ticker.as_str()));
    }

    pub fn add_record(&mut self, evidence: &Evidence) {
        let from = &evidence.from;
        self.add(&from.title);
        self.add(&from.publisher);
        if let Some(published) = from.published_at {
            self.add(&format!("{} {}", time::short(published), time::long_date(time::date_of(published))));
        }
        if from.kind != EvidenceKind::Prices {
            self.add(&evidence.text);
        }
    }

    /// Fails on the first number, or capitalised word within a sentence, that neither this nor `also` holds.
    pub fn holds(&self, text: &str, also: Option<&Vocabulary>) -> Result<(), Rejection> {
        for sentence in domain::text::sentences(text) {
            for (index, word) in words(&text[sentence]).enumerate() {
                let is_figure = word.contains(|c: char| c.is_ascii_digit());
                let is_name = word.chars().skip(usize::from(index == 0)).any(char::is_uppercase);
                let lower = word.to_lowercase();
                let known = [self, &PLAIN].into_iter().chain(also).any(|vocabulary| vocabulary.0.contains(&lower));
                if (is_figure || is_name) && !known {
                    return Err(Rejection(format!("{word:?} is not in the records that it cites")));
                }
            }
        }
        Ok(())
    }
}

/// Words and numbers. A number keeps its inner marks, so "5.5" is not "5".
fn words(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|c: char| !c.is_alphanumeric() && !".,:".contains(c));
    pieces.map(|piece| piece.trim_matches(['.', ',', ':'])).filter(|word| !word.is_empty())
}
