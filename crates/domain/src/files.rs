//! The desk's text files, as a run stores them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A file compiled into the program: its path within a desk, and its text.
pub type BuiltIn = (&'static str, &'static str);

/// Names a file under the project's root as a [`BuiltIn`]. For use in the workspace's crates.
#[macro_export]
macro_rules! built_in {
    ($path:literal) => {
        ($path, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../", $path)))
    };
}

/// Rules, lessons, skills, prompts and templates by path, such as `rules/universe.toml`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DeskFiles(BTreeMap<String, String>);

impl DeskFiles {
    pub fn insert(&mut self, path: impl Into<String>, text: impl Into<String>) {
        self.0.insert(path.into(), text.into());
    }

    pub fn get(&self, path: &str) -> Option<&str> {
        self.0.get(path).map(String::as_str)
    }

    /// The desk's version of a built-in file, or else the built-in text.
    pub fn or_built_in(&self, (path, text): BuiltIn) -> &str {
        self.get(path).unwrap_or(text)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(path, text)| (path.as_str(), text.as_str()))
    }
}

impl FromIterator<BuiltIn> for DeskFiles {
    fn from_iter<I: IntoIterator<Item = BuiltIn>>(files: I) -> Self {
        Self(files.into_iter().map(|(path, text)| (path.to_owned(), text.to_owned())).collect())
    }
}
