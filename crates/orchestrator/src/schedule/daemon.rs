//! Waits for each morning and sees it through. What has been written and sent is in the ledgers, not here, so the
//! process can die at any point.

use std::{future::poll_fn, path::Path, pin::pin, task::Poll, time::Duration};

use async_trait::async_trait;
use chrono::{NaiveDate, TimeDelta};
use domain::{
    Time,
    time::{Clock, date_of},
};

use super::{Morning, Timetable};
use crate::{Error, lock::Lock};

/// Minutes to wait after each try that left something undone. The network is often down just after a wake.
const RETRY_MINUTES: [i64; 6] = [1, 2, 5, 15, 60, 120];
/// How often the rules are read again, and a clock that was set back is noticed.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// A run still going this long after its deadline has slept through it.
const OVERSLEPT: TimeDelta = TimeDelta::minutes(4);

/// The work of a desk.
#[async_trait(?Send)]
pub trait Duties {
    /// By the rules as they are now.
    fn timetable(&self) -> Timetable;
    /// Starts or resumes the day's run, and does nothing if it has finished.
    async fn write(&self, morning: Morning) -> Result<(), Error>;
    /// Sends the day's brief wherever it has not yet gone, and says whether it is now everywhere.
    async fn deliver(&self, date: NaiveDate) -> Result<bool, Error>;
    /// Says that there is no brief, and whether anyone could be told.
    async fn report_failure(&self, date: NaiveDate, error: &Error) -> bool;
    async fn evening_check(&self);
}

pub struct Daemon<'a> {
    pub duties: &'a dyn Duties,
    pub clock: &'a dyn Clock,
    pub desk: &'a Path,
}

#[derive(Default)]
struct Day {
    date: NaiveDate,
    tries: usize,
    /// `None` before the first try, and after the last.
    retry_at: Option<Time>,
    reported: bool,
    checked: bool,
}

impl Daemon<'_> {
    /// Never returns.
    pub async fn run(&self) {
        let mut day = Day::default();
        loop {
            let (timetable, now) = (self.duties.timetable(), self.clock.now());
            if day.date != date_of(now) {
                day = Day { date: date_of(now), ..Day::default() };
            }
            let check_at = timetable.evening_check(day.date).filter(|_| !day.checked);
            let is_wanted = day.tries == 0 || day.retry_at.is_some_and(|time| time <= now);
            if is_wanted && timetable.morning(now).is_some() {
                self.try_morning(&mut day).await;
            } else if check_at.is_some_and(|time| time <= now) {
                day.checked = true;
                self.duties.evening_check().await;
            } else {
                let coming = [timetable.starts(now + TimeDelta::nanoseconds(1)).next(), day.retry_at, check_at];
                let next = coming.into_iter().flatten().filter(|time| *time > now).fold(now + LONGEST_WAIT, Time::min);
                let _ = tokio::time::timeout(LONGEST_WAIT, self.clock.sleep_until(next)).await;
            }
        }
    }

    /// Today's run, once its start has come. Says whether the brief is everywhere, or `None` if none is due.
    pub async fn once(&self) -> Result<Option<bool>, Error> {
        let now = self.clock.now();
        if let Some(start) = self.duties.timetable().starts(now).next().filter(|start| date_of(*start) == date_of(now))
        {
            self.clock.sleep_until(start).await;
        }
        let outcome = self.morning().await;
        if let Err(error) = &outcome {
            self.duties.report_failure(date_of(now), error).await;
        }
        outcome
    }

    async fn try_morning(&self, day: &mut Day) {
        let outcome = self.morning().await;
        if let (Err(error), false) = (&outcome, day.reported) {
            day.reported = self.duties.report_failure(day.date, error).await;
        }
        // With no brief at all it keeps trying, so that a corrected rule takes effect soon.
        let minutes = match outcome {
            Ok(None | Some(true)) => None,
            Ok(Some(false)) => RETRY_MINUTES.get(day.tries),
            Err(_) => RETRY_MINUTES.get(day.tries.min(2)),
        };
        day.retry_at = minutes.map(|minutes| self.clock.now() + TimeDelta::minutes(*minutes));
        day.tries += 1;
    }

    async fn morning(&self) -> Result<Option<bool>, Error> {
        let _turn = Lock::DAILY.wait(self.desk).await?;
        while let Some(morning) = self.duties.timetable().morning(self.clock.now()) {
            if let Some(written) = self.unless_overslept(morning).await {
                written?;
                return self.duties.deliver(morning.date).await.map(Some);
            }
        }
        Ok(None)
    }

    /// The clock is read before the run is let go on. On waking, the run would otherwise see only that its cutoff has
    /// passed, and ship what little it had.
    async fn unless_overslept(&self, morning: Morning) -> Option<Result<(), Error>> {
        let mut run = pin!(self.duties.write(morning));
        let has_overslept = || self.clock.now() > morning.deadline + OVERSLEPT;
        poll_fn(|context| if has_overslept() { Poll::Ready(None) } else { run.as_mut().poll(context).map(Some) }).await
    }
}
