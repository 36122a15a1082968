//! The filings' vocabulary.

use std::sync::LazyLock;

use domain::words::WordLists;

pub static FORMS: LazyLock<WordLists> =
    LazyLock::new(|| WordLists::built_in(include_str!("../../../../rules/words/filings-forms.toml")));
