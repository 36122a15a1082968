//! The loop: observe, decide, act, verify, update, repeat.

use std::path::PathBuf;

use domain::{
    Ticker, Time,
    files::DeskFiles,
    rules::lessons::Lesson,
    run::{Run, RunKind, StopReason},
    state::Carried,
    steering::{Correction, Focus},
    time,
};
use ledgers::Ledgers;
use serde::{Deserialize, Serialize};

use crate::{
    Handbook, agents::Agents, budget::Budget, carry, lessons, outside::Outside, scan::Scan, workbook::Workbook,
};

/// All that a run begins with. It is stored first, so a resumed or replayed run starts from the same place.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    pub id: String,
    pub kind: RunKind,
    /// A fixed time, after which nothing is visible. Without one the run reads the clock.
    pub as_of: Option<Time>,
    pub second_look: Option<Time>,
    pub invented: bool,
    pub notices: Vec<String>,
    pub files: DeskFiles,
    pub carried: Carried,
    pub focus: Option<Focus>,
    /// The data folder that it read in place of live sources.
    pub data: Option<PathBuf>,
    /// For a corrected version: the run whose journal it is made from, and what the analyst corrected.
    pub journal_of: Option<String>,
    pub corrections: Vec<Correction>,
}

/// Tells a watching user what the run is doing.
pub type Progress<'a> = &'a (dyn Fn(&str) + Sync);

/// What stays the same throughout a run.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub setup: &'a Setup,
    pub handbook: &'a Handbook,
    pub outside: &'a Outside,
    /// For the notes index. What a run reads from it must go through the journal.
    pub ledgers: &'a Ledgers,
    pub progress: Progress<'a>,
}

/// One pass of the loop, from a scan to a checked page. A scheduled run makes two.
pub struct Look<'a> {
    pub context: Context<'a>,
    /// The first part of its journal keys.
    pub phase: &'static str,
    pub scan: Scan,
    pub book: Workbook,
    pub budget: &'a mut Budget,
    pub round: u32,
    pub agents: Agents,
}

/// A page, and what it would hand to tomorrow.
pub struct Finished {
    pub book: Workbook,
    pub carried: Carried,
    pub proposals: Vec<Lesson>,
}

impl Context<'_> {
    /// The companies that the brief must cover.
    pub fn covered(&self) -> Vec<Ticker> {
        let all = || self.handbook.rules.universe.tickers().cloned().collect();
        self.setup.focus.as_ref().map_or_else(all, |focus| focus.tickers.clone())
    }

    /// Runs the loop. `keep` is handed the first page of a run that will look again.
    pub async fn run(self, keep: impl FnOnce(&Workbook)) -> Finished {
        let mut budget = Budget::new(&self.handbook.rules.standard.budget);
        let as_of = match self.setup.as_of {
            Some(as_of) => as_of,
            None => self.outside.now("first/clock").await,
        };
        let mut first = Look::scan(self, "first", as_of, &mut budget).await.complete().await;
        let Some(time) = self.setup.second_look.filter(|time| as_of < *time) else { return first };
        keep(&first.book);
        (self.progress)(&format!("Waiting to look again at {}", time::short(time)));
        let as_of = self.outside.wait_until("second/clock", time).await;
        let second = Look::scan(self, "second", as_of, &mut budget).await.complete().await;
        let is_worse = |reason: &StopReason| !first.book.run.stops.iter().any(|stop| stop.reason == *reason);
        let lost = [StopReason::Cutoff, StopReason::FeedDown].into_iter().filter(is_worse).collect::<Vec<_>>();
        match second.book.run.stops.iter().find(|stop| lost.contains(&stop.reason)) {
            None => second,
            Some(stop) => {
                let (then, now) = (time::short(first.book.run.as_of), time::short(as_of));
                first
                    .book
                    .run
                    .notices
                    .push(format!("Checks are as of {then}. The second look at {now} failed: {}.", stop.detail));
                first.book.run.usage = budget.usage().clone();
                self.lay_out(&mut first.book);
                first
            }
        }
    }
}

impl<'a> Look<'a> {
    pub async fn scan(context: Context<'a>, phase: &'static str, as_of: Time, budget: &'a mut Budget) -> Self {
        let Context { setup, handbook, .. } = context;
        let run = Run::new(&setup.id, setup.kind, &handbook.rules.universe.name, as_of);
        let run = Run { invented: setup.invented, notices: setup.notices.clone(), ..run };
        let mut book = Workbook::new(run, &handbook.rules, &setup.carried);
        if let Some(focus) = &setup.focus {
            book.run.gaps.retain(|gap| gap.tickers.iter().any(|ticker| focus.tickers.contains(ticker)));
        }
        let scan = Scan::make(context, phase, &mut book).await;
        Self { context, phase, scan, book, budget, round: 0, agents: Agents::default() }
    }

    async fn complete(mut self) -> Finished {
        self.investigate().await;
        self.write().await;
        self.revise().await;
        self.correct();
        let Context { setup, handbook, .. } = self.context;
        let carried = carry::forward(&setup.carried, &self.book, &self.scan, &handbook.rules);
        let proposals =
            if setup.kind == RunKind::Daily { lessons::from_history(&carried, &handbook.rules) } else { Vec::new() };
        if !proposals.is_empty() {
            let ids: Vec<&str> = proposals.iter().map(|lesson| lesson.id.as_str()).collect();
            self.book.remark(format!("Lessons proposed, for `dawnbrief lessons review`: {}.", ids.join(", ")));
        }
        Finished { book: self.book, carried, proposals }
    }
}
