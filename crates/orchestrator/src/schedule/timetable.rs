//! When things are due. Each time is worked out afresh on the New York clock, never by adding 24 hours.

use chrono::{NaiveDate, NaiveTime, TimeDelta};
use domain::{
    Time,
    calendar::{self, Calendar},
    rules::{Rules, standard::Schedule},
    time::{at, date_of},
};

/// A run that would have less than this before the cutoff is better late than empty.
const SHORTEST_RUN: TimeDelta = TimeDelta::minutes(2);

#[derive(Clone, Debug)]
pub struct Timetable {
    schedule: Schedule,
    calendar: Calendar,
    evening_check: NaiveTime,
    late_limit: TimeDelta,
}

/// The terms on which a day's run starts or resumes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Morning {
    pub date: NaiveDate,
    pub late: bool,
    pub second_look: Time,
    pub deadline: Time,
}

impl Timetable {
    pub fn new(rules: &Rules) -> Self {
        Self {
            schedule: rules.standard.schedule.clone(),
            calendar: rules.calendar(),
            evening_check: rules.delivery.evening_check,
            late_limit: TimeDelta::minutes(rules.standard.budget.manual_minutes.into()),
        }
    }

    /// The starts at or after `from`.
    pub fn starts(&self, from: Time) -> impl Iterator<Item = Time> {
        let days = date_of(from).iter_days().filter(|date| self.calendar.is_trading_day(*date));
        days.map(|date| at(date, self.schedule.start)).skip_while(move |start| *start < from)
    }

    /// The run that is due at `now`. Once the market has closed, a missed one is let go.
    pub fn morning(&self, now: Time) -> Option<Morning> {
        let date = date_of(now);
        let Schedule { start, second_look, cutoff, deliver_by, .. } = self.schedule;
        let [start, second_look, cutoff, deliver_by] = [start, second_look, cutoff, deliver_by].map(|t| at(date, t));
        let is_due =
            self.calendar.is_trading_day(date) && (start..calendar::close(date).max(deliver_by)).contains(&now);
        let late = now + SHORTEST_RUN > cutoff;
        is_due.then_some(Morning {
            date,
            late,
            second_look,
            deadline: if late { now + self.late_limit } else { cutoff },
        })
    }

    /// When the check is due on this date, if a trading day follows it.
    pub(super) fn evening_check(&self, date: NaiveDate) -> Option<Time> {
        date.succ_opt().filter(|next| self.calendar.is_trading_day(*next)).map(|_| at(date, self.evening_check))
    }
}
