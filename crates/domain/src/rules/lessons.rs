//! Lessons: corrections that the analyst approved. The loop proposes them and never applies one by itself.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{RulesError, RulesFile};
use crate::{Ticker, moves::Window};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lessons {
    #[serde(default, rename = "lesson")]
    pub all: Vec<Lesson>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    pub id: String,
    pub text: String,
    #[serde(default)]
    pub status: LessonStatus,
    /// What led a run to propose it.
    pub because: Option<String>,
    pub decided_by: Option<String>,
    #[serde(default, deserialize_with = "super::parse::spelling")]
    pub decided_on: Option<String>,
    pub watch: Option<String>,
    pub filter: Option<Filter>,
    pub check: Option<ForcedCheck>,
    pub wording: Option<Wording>,
    pub forbid_cause: Option<ForbiddenCause>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LessonStatus {
    #[default]
    Proposed,
    Approved,
    Rejected,
    Retired,
}

/// Anything that matches any one entry.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Filter {
    pub phrases: Vec<String>,
    pub publishers: Vec<String>,
    pub forms: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ForcedCheck {
    /// Empty for any covered company.
    pub when_moved: Vec<Ticker>,
    pub at_least: usize,
    /// Names, or groups of watched companies. Empty for anyone.
    pub about: Vec<String>,
    pub phrases: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Wording {
    pub tickers: Vec<Ticker>,
    pub say: Option<String>,
    /// Say whether an update came from a US filing, a home-market disclosure, company material or the press.
    pub name_channel: bool,
}

/// A candidate that matches any one entry is not usable as a cause.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ForbiddenCause {
    /// Without one, both.
    pub window: Option<Window>,
    pub phrases: Vec<String>,
    pub publishers: Vec<String>,
    pub unlicensed_broker_notes: bool,
}

impl Lessons {
    pub(super) fn read(file: &RulesFile) -> Result<Self, RulesError> {
        let lessons: Self = file.whole()?;
        let mut ids = BTreeSet::new();
        for Lesson { id, check, .. } in &lessons.all {
            let line = format!("id = \"{id}\"");
            if !ids.insert(id) {
                return Err(file.mistake(&line, format!("two lessons have the id {id:?}"), "give each its own"));
            }
            if check.as_ref().is_some_and(|check| check.phrases.is_empty()) {
                return Err(file.mistake(&line, format!("the check of {id:?} looks for nothing"), "give it `phrases`"));
            }
        }
        Ok(lessons)
    }

    pub fn approved(&self) -> impl Iterator<Item = &Lesson> {
        self.all.iter().filter(|lesson| lesson.status == LessonStatus::Approved)
    }

    pub fn get(&self, id: &str) -> Option<&Lesson> {
        self.all.iter().find(|lesson| lesson.id == id)
    }
}

impl Lesson {
    /// How code enforces it. One with nothing here is only an instruction to the models.
    pub fn enforcement(&self) -> Vec<&'static str> {
        let kinds = [
            (self.filter.is_some(), "filter"),
            (self.check.is_some(), "forced check"),
            (self.wording.is_some(), "forced wording"),
            (self.forbid_cause.is_some(), "forbidden cause"),
            (self.watch.is_some(), "watchlist"),
        ];
        kinds.into_iter().filter(|(has, _)| *has).map(|(_, kind)| kind).collect()
    }

    /// For the appendix.
    pub fn fired(&self, what: &str) -> String {
        format!("Lesson {} fired: {what}.", self.id)
    }
}
