//! The filings' vocabulary. Each file is read when it is first needed.

use std::sync::LazyLock;

use domain::words::{Phrases, WordLists};

pub static FORMS: LazyLock<WordLists> =
    LazyLock::new(|| WordLists::built_in(include_str!("../../../../rules/words/filings-forms.toml")));
pub static EVENTS: LazyLock<WordLists> =
    LazyLock::new(|| WordLists::built_in(include_str!("../../../../rules/words/filings-events.toml")));
pub static FIGURES: LazyLock<WordLists> =
    LazyLock::new(|| WordLists::built_in(include_str!("../../../../rules/words/filings-figures.toml")));

/// Marks a whole paragraph as legal cover.
pub static LEGAL: LazyLock<Phrases<()>> = LazyLock::new(|| EVENTS.phrases("legal"));
/// Marks one sentence as saying nothing.
pub static BOILERPLATE: LazyLock<Phrases<()>> = LazyLock::new(|| EVENTS.phrases("boilerplate"));
/// Subjects that an analyst stops at.
pub static NOTABLE: LazyLock<Phrases<()>> = LazyLock::new(|| EVENTS.phrases("notable"));

static CURRENCIES: LazyLock<WordLists> =
    LazyLock::new(|| WordLists::built_in(include_str!("../../../../rules/words/quantities.toml")));

/// Each way to write a currency, with its symbol.
pub fn currencies() -> impl Iterator<Item = (&'static str, &'static str)> {
    CURRENCIES.table("currency").flat_map(|(symbol, names)| names.iter().map(move |name| (name.as_str(), symbol)))
}
