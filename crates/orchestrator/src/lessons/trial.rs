//! What would a lesson, or an edit to the rules, have changed? Stored mornings are redone both ways, offline.

use std::collections::BTreeSet;

use domain::{
    brief::{Item, Section},
    files::DeskFiles,
    rules::{
        self,
        lessons::{Lesson, LessonStatus},
    },
    run::{Run, RunKind, is_correction},
};
use serde::Serialize;

use super::file::with_lesson;
use crate::{Desk, Error, Handbook, morning::Setup};

pub enum Trial {
    Lesson(String),
    /// The desk's rules and lessons now, against those that each morning had.
    Rules,
}

/// One morning, with the change against without it.
#[derive(Debug, Serialize)]
pub struct Difference {
    pub run: String,
    /// Such as "KVRA: minor update -> no material update".
    pub changed: Vec<String>,
    /// Sentences that would be on page one, and sentences that would no longer be.
    pub added: Vec<String>,
    pub hidden: Vec<String>,
}

impl Difference {
    pub fn is_empty(&self) -> bool {
        self.changed.is_empty() && self.added.is_empty() && self.hidden.is_empty()
    }
}

impl Desk {
    /// The last `mornings` briefs, oldest first. No model is asked, so both sides are the mechanical brief.
    pub async fn trial(&self, trial: &Trial, mornings: usize) -> Result<Vec<Difference>, Error> {
        self.find_run(None)?;
        let now = self.files()?;
        let runs = self
            .ledgers
            .runs()?
            .into_iter()
            .filter(|entry| entry.finished && entry.kind != RunKind::Event && !is_correction(&entry.id));
        let mut differences = Vec::new();
        for entry in runs.rev().take(mornings) {
            let setup = self.setup(&entry.id)?;
            let (without, with) = match trial {
                Trial::Rules => (setup.files.clone(), now.clone()),
                Trial::Lesson(id) => {
                    let as_if = |status| with_lesson(now.clone(), &Lesson { status, ..self.lesson(id)? });
                    (as_if(LessonStatus::Retired)?, as_if(LessonStatus::Approved)?)
                }
            };
            let (without, with) = (self.redo_with(&setup, without).await?, self.redo_with(&setup, with).await?);
            differences.insert(0, compare(&without, &with));
        }
        Ok(differences)
    }

    async fn redo_with(&self, setup: &Setup, mut files: DeskFiles) -> Result<Run, Error> {
        files.insert(rules::MODELS.0, rules::MODELS.1);
        let setup = Setup { files, ..setup.clone() };
        Ok(self.rerun(&setup, &Handbook::read(setup.files.clone())?).await.book.run)
    }
}

fn compare(without: &Run, with: &Run) -> Difference {
    let (before, after) = (sentences(without), sentences(with));
    let mut changed = Vec::new();
    for report in &with.companies {
        let was = without
            .companies
            .iter()
            .find(|old| old.ticker == report.ticker)
            .map_or("not covered", |old| old.status.label());
        if was != report.status.label() {
            changed.push(format!("{}: {was} -> {}", report.ticker, report.status.label()));
        }
    }
    let moves: BTreeSet<_> =
        without.moves.iter().chain(&with.moves).map(|moved| (&moved.ticker, moved.window)).collect();
    for key in moves {
        let cause = |run: &Run| {
            run.moves
                .iter()
                .find(|moved| (&moved.ticker, moved.window) == key)
                .map_or("not flagged", |moved| moved.cause.label())
        };
        if cause(without) != cause(with) {
            changed.push(format!("{}'s move: {} -> {}", key.0, cause(without), cause(with)));
        }
    }
    let only_in = |these: &[&str], those: &[&str]| {
        these.iter().filter(|text| !those.contains(text)).map(|text| text.to_string()).collect()
    };
    Difference { run: with.id.clone(), changed, added: only_in(&after, &before), hidden: only_in(&before, &after) }
}

fn sentences(run: &Run) -> Vec<&str> {
    let said = run.items.iter().filter(|item| item.section != Section::Header).flat_map(|item: &Item| &item.sentences);
    let mut seen = BTreeSet::new();
    said.filter_map(|sentence| run.claims.get(&sentence.claim))
        .map(|row| row.claim.text.as_str())
        .filter(|text| seen.insert(*text))
        .collect()
}
