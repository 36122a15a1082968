//! Consecutive past mornings with carried state, in a scratch desk, under this desk's rules.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use chrono::{NaiveDate, TimeDelta};
use domain::{
    run::{RunKind, is_correction},
    time::{self, Clock},
};
use publisher::Scorecard;

use crate::{Desk, Error, Handbook, Order, World, desk::write_whole};

pub struct Backtest {
    /// The scratch desk, which holds each morning's brief and `scorecard.html`.
    pub desk: PathBuf,
    pub scorecard: Scorecard,
}

impl Handbook {
    pub fn trading_days(&self, from: NaiveDate, to: NaiveDate) -> Result<Vec<NaiveDate>, Error> {
        let calendar = self.rules.calendar();
        let days: Vec<NaiveDate> =
            from.iter_days().take_while(|day| *day <= to).filter(|day| calendar.is_trading_day(*day)).collect();
        let none =
            || Error::input(format!("there is no trading day from {from} to {to}"), "Give the earlier date to --from");
        Some(days).filter(|days| !days.is_empty()).ok_or_else(none)
    }
}

impl Desk {
    /// Nothing is delivered, and this desk's own state is not touched. `done` is called after each morning.
    pub async fn backtest(
        &self,
        handbook: &Handbook,
        data: &Path,
        days: &[NaiveDate],
        clock: Arc<dyn Clock>,
        done: impl Fn(NaiveDate),
    ) -> Result<Backtest, Error> {
        let sources = self.sources(&handbook.rules, Some(data), clock.clone())?;
        let name = days.first().zip(days.last()).map(|(from, to)| format!("{from}_{to}")).unwrap_or_default();
        let folder = |count: usize| {
            self.path.join("backtests").join(if count == 1 { name.clone() } else { format!("{name}-{count}") })
        };
        let folder = (1..).map(folder).find(|folder| !folder.exists()).unwrap_or_default();
        handbook.files.iter().try_for_each(|(path, text)| write_whole(&folder.join(path), text.as_bytes()))?;
        let scratch = Desk::open(&folder)?;
        let (standard, mut scorecard) = (&handbook.rules.standard, Scorecard::default());
        for day in days {
            let limit = TimeDelta::minutes(standard.budget.manual_minutes.into());
            let order = Order {
                as_of: Some(time::at(*day, standard.schedule.start)),
                ..Order::within(RunKind::Daily, clock.now(), limit)
            };
            let world = World { clock: clock.clone(), sources: sources.clone(), progress: &|_| {} };
            scorecard.add(scratch.run(handbook, order, world).await?.admitted.run());
            done(*day);
        }
        write_whole(&folder.join("scorecard.html"), scorecard.html("briefs").as_bytes())?;
        Ok(Backtest { desk: folder, scorecard })
    }

    /// The scorecard of the last five daily briefs, and where its page was written.
    pub fn week(&self) -> Result<(Scorecard, PathBuf), Error> {
        let daily = self
            .ledgers
            .runs()?
            .into_iter()
            .filter(|entry| entry.finished && entry.kind == RunKind::Daily && !is_correction(&entry.id));
        let mut daily: Vec<_> = daily.collect();
        daily.sort_by_key(|entry| entry.date);
        let mut scorecard = Scorecard::default();
        for entry in &daily[daily.len().saturating_sub(5)..] {
            scorecard.add(&self.stored_run(&entry.id)?);
        }
        let path = self.briefs().join("week.html");
        write_whole(&path, scorecard.html(".").as_bytes())?;
        Ok((scorecard, path))
    }
}
