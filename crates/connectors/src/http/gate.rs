//! Spaces out one service's requests, and stops them while it is down or refusing us.

use std::{
    num::NonZeroU32,
    sync::{Mutex, MutexGuard, PoisonError},
};

use chrono::TimeDelta;
use domain::{Time, source::Problem, time::Clock};
use tokio::sync::Notify;

/// A service that has done nothing but fail for this long is down, so the requests behind fail at once.
const PATIENCE: TimeDelta = TimeDelta::seconds(1);
const DOWN_FOR: TimeDelta = TimeDelta::seconds(30);

pub struct Gate {
    spacing: TimeDelta,
    /// Held by the request whose turn is next.
    queue: tokio::sync::Mutex<()>,
    closing: Notify,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    next_turn: Time,
    failing_since: Option<Time>,
    closed: Option<(Time, Problem)>,
}

impl Gate {
    pub fn new(per_minute: NonZeroU32) -> Self {
        let spacing = TimeDelta::microseconds(60_000_000 / i64::from(per_minute.get()));
        Self { spacing, queue: tokio::sync::Mutex::default(), closing: Notify::new(), state: Mutex::default() }
    }

    /// Waits for this request's turn. Turns are evenly spaced, so there is never a burst.
    pub async fn enter(&self, clock: &dyn Clock) -> Result<(), Problem> {
        let _first = self.queue.lock().await;
        loop {
            let now = clock.now();
            let turn = {
                let mut state = self.state();
                if let Some((_, problem)) = state.closed.as_ref().filter(|(until, _)| now < *until) {
                    return Err(problem.clone());
                } else if state.next_turn <= now {
                    state.next_turn = now + self.spacing;
                    return Ok(());
                }
                state.next_turn
            };
            tokio::select! {
                () = clock.sleep_until(turn) => {}
                () = self.closing.notified() => {}
            }
        }
    }

    pub fn answered(&self) {
        self.state().failing_since = None;
    }

    /// A slow service's next turn is too far off to wait for, so its wait counts against our patience.
    pub fn unanswered(&self, now: Time, problem: &Problem) {
        if now + self.spacing > self.failing_since(now) + PATIENCE {
            self.close(now + DOWN_FOR, problem);
        }
    }

    /// Holds every request until `until`. A service that still turns us away after that is down.
    pub fn turned_away(&self, now: Time, until: Time, problem: &Problem) {
        if now > self.failing_since(now) + PATIENCE {
            self.close(until.max(now + DOWN_FOR), problem);
        }
        let mut state = self.state();
        state.next_turn = state.next_turn.max(until);
    }

    pub fn close(&self, until: Time, problem: &Problem) {
        let mut state = self.state();
        if state.closed.as_ref().is_none_or(|(already, _)| *already < until) {
            state.closed = Some((until, problem.clone()));
        }
        state.failing_since = None;
        self.closing.notify_one();
    }

    pub fn is_closed(&self, now: Time) -> bool {
        self.state().closed.as_ref().is_some_and(|(until, _)| now < *until)
    }

    fn failing_since(&self, now: Time) -> Time {
        *self.state().failing_since.get_or_insert(now)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
