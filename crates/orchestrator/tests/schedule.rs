#![allow(clippy::unwrap_used)]

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    path::Path,
    sync::Mutex,
};

use async_trait::async_trait;
use chrono::{Datelike, NaiveDate, TimeDelta};
use dawnbrief_orchestrator::{
    Error,
    schedule::{Daemon, Duties, Manager, Morning, Service, Timetable},
};
use domain::{
    Time, calendar,
    rules::Rules,
    time::{self, Clock, at, clock, date_of},
};
use proptest::{
    prelude::Rng,
    test_runner::{RngAlgorithm, TestRng},
};

fn when(text: &str) -> Time {
    let local = chrono::NaiveDateTime::parse_from_str(text, "%F %R").unwrap();
    at(local.date(), local.time())
}

fn starts(rules: &Rules, from: &str, count: usize) -> Vec<String> {
    Timetable::new(rules).starts(when(from)).take(count).map(time::rfc3339).collect()
}

#[test]
fn starts_follow_new_york_across_daylight_saving_and_the_exchange_holidays() {
    let rules = Rules::built_in();
    assert_eq!(starts(&rules, "2027-03-12 05:30", 2), ["2027-03-12T05:30:00-05:00", "2027-03-15T05:30:00-04:00"]);
    assert_eq!(starts(&rules, "2027-11-05 05:31", 1), ["2027-11-08T05:30:00-05:00"]);
    assert_eq!(starts(&rules, "2027-03-26 00:00", 1), ["2027-03-29T05:30:00-04:00"], "Good Friday");
    for federal_holiday in ["2027-10-11", "2027-11-11", "2027-12-31"] {
        assert!(starts(&rules, &format!("{federal_holiday} 00:00"), 1)[0].starts_with(federal_holiday));
    }
}

#[test]
fn an_added_closure_has_no_start() {
    let mut rules = Rules::built_in();
    rules.standard.schedule.closures.push("2027-01-11".parse().unwrap());
    assert_eq!(starts(&rules, "2027-01-09 00:00", 1), ["2027-01-12T05:30:00-05:00"]);
}

#[test]
#[ignore = "needs DAWNBRIEF_RECORDINGS"]
fn ten_years_of_starts_match_the_published_calendar() {
    let root = std::env::var("DAWNBRIEF_RECORDINGS").unwrap();
    let table = std::fs::read_to_string(format!("{root}/contracts/nyse-calendar/nyse_2015_2035.csv")).unwrap();
    let days = date_of(when("2025-01-01 00:00")).iter_days().take_while(|day| day.year() < 2035);
    let open = days.filter(|day| day.weekday().number_from_monday() < 6 && !table.contains(&format!("{day},closed")));
    let expected: Vec<_> = open.map(|day| format!("{day}T05:30:00")).collect();
    let actual = starts(&Rules::built_in(), "2025-01-01 00:00", expected.len());
    assert_eq!(actual.iter().map(|start| &start[..19]).collect::<Vec<_>>(), expected);
}

#[test]
fn a_missed_run_gets_a_fresh_limit_until_the_close() {
    let timetable = Timetable::new(&Rules::built_in());
    let terms = |now| timetable.morning(when(now)).map(|morning| (morning.late, morning.deadline));
    assert_eq!(terms("2027-03-10 05:29"), None);
    assert_eq!(terms("2027-03-10 05:52"), Some((false, when("2027-03-10 06:25"))));
    assert_eq!(terms("2027-03-10 07:10"), Some((true, when("2027-03-10 07:25"))));
    assert_eq!(terms("2027-03-10 16:00"), None);
    assert_eq!(terms("2027-11-26 13:00"), None, "a half day");
}

/// A machine whose clock moves only when it is waited on.
struct Machine {
    now: Mutex<Time>,
    /// In order. Reaching the start of one moves the clock to its end, which may be earlier.
    jumps: Mutex<Vec<Range<Time>>>,
}

#[async_trait]
impl Clock for Machine {
    fn now(&self) -> Time {
        *self.now.lock().unwrap()
    }

    async fn sleep_until(&self, time: Time) {
        while self.now() < time {
            let jump = self.jumps.lock().unwrap().extract_if(.., |jump| jump.start <= time).next();
            *self.now.lock().unwrap() = jump.map_or(time, |jump| jump.end);
        }
        tokio::task::yield_now().await;
    }
}

/// A desk whose run takes three minutes and then waits for the second look.
struct Desk {
    machine: Machine,
    timetable: Timetable,
    folder: tempfile::TempDir,
    broken: Range<Time>,
    offline: BTreeMap<NaiveDate, Range<Time>>,
    written: RefCell<BTreeMap<NaiveDate, Morning>>,
    delivered: RefCell<BTreeMap<NaiveDate, Time>>,
    runs: Cell<usize>,
    failures: Cell<usize>,
    checks: RefCell<Vec<Time>>,
}

#[async_trait(?Send)]
impl Duties for Desk {
    fn timetable(&self) -> Timetable {
        self.timetable.clone()
    }

    async fn write(&self, morning: Morning) -> Result<(), Error> {
        if self.broken.contains(&self.machine.now()) {
            return Err(Error::input("a typo", "Correct it"));
        }
        if !self.written.borrow().contains_key(&morning.date) {
            self.runs.set(self.runs.get() + 1);
            let done = (self.machine.now() + TimeDelta::minutes(3)).max(morning.second_look);
            self.machine.sleep_until(done.min(morning.deadline)).await;
            assert!(self.machine.now() < morning.deadline + TimeDelta::minutes(5), "shipped after sleeping");
            assert_eq!(self.written.borrow_mut().insert(morning.date, morning), None);
        }
        Ok(())
    }

    async fn deliver(&self, date: NaiveDate) -> Result<bool, Error> {
        let online = self.offline.get(&date).is_none_or(|outage| !outage.contains(&self.machine.now()));
        if online {
            self.delivered.borrow_mut().entry(date).or_insert(self.machine.now());
        }
        Ok(online)
    }

    async fn report_failure(&self, _: NaiveDate, _: &Error) -> bool {
        self.failures.set(self.failures.get() + 1);
        true
    }

    async fn evening_check(&self) {
        self.checks.borrow_mut().push(self.machine.now());
    }
}

impl Desk {
    fn new(now: &str, jumps: Vec<Range<Time>>) -> Self {
        Self {
            machine: Machine { now: Mutex::new(when(now)), jumps: Mutex::new(jumps) },
            timetable: Timetable::new(&Rules::built_in()),
            folder: tempfile::tempdir().unwrap(),
            broken: Range::default(),
            offline: BTreeMap::new(),
            written: RefCell::default(),
            delivered: RefCell::default(),
            runs: Cell::new(0),
            failures: Cell::new(0),
            checks: RefCell::default(),
        }
    }

    fn daemon(&self) -> Daemon<'_> {
        Daemon { duties: self, clock: &self.machine, desk: self.folder.path() }
    }

    /// Starts a daemon and kills it, wherever it is, once the clock has reached `end`.
    async fn run_until(&self, end: Time) {
        let reached = std::future::poll_fn(|_| match self.machine.now() >= end {
            true => std::task::Poll::Ready(()),
            false => std::task::Poll::Pending,
        });
        let daemon = self.daemon();
        tokio::select! { biased; () = reached => {}, () = daemon.run() => {} }
    }
}

#[tokio::test]
async fn a_year_of_sleeps_restarts_and_outages_gives_one_brief_for_each_day_the_machine_was_up() {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut minutes =
        |range: Range<u32>| TimeDelta::minutes((range.start + random.next_u32() % range.len() as u32).into());
    let (mut desk, calendar) = (Desk::new("2027-01-01 00:00", Vec::new()), Rules::built_in().calendar());
    let (mut restarts, mut slept_through, mut undisturbed) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    let year: Vec<_> = date_of(desk.machine.now()).iter_days().take(365).collect();
    for &date in &year {
        let (start, jumps) = (at(date, clock(5, 30)), desk.machine.jumps.get_mut().unwrap());
        match minutes(0..8).num_minutes() {
            0 => jumps.push(start - minutes(1..300)..start + minutes(0..400)),
            1 => jumps.push(start + minutes(1..39)..start + minutes(40..400)),
            2 => jumps.push(start + minutes(60..120)..start - minutes(1..200)),
            3 => restarts.extend([start + minutes(0..40), start + minutes(41..600)]),
            4 => drop(desk.offline.insert(date, start..start + minutes(41..200))),
            5 => {
                jumps.push(start - minutes(1..300)..calendar::close(date) + minutes(0..400));
                slept_through.insert(date);
            }
            _ => drop(undisturbed.insert(date)),
        }
    }
    for end in restarts.into_iter().chain([when("2028-01-01 00:00")]) {
        desk.run_until(end).await;
    }
    let (written, delivered) = (desk.written.take(), desk.delivered.take());
    let due: Vec<_> =
        year.iter().filter(|date| calendar.is_trading_day(**date) && !slept_through.contains(date)).collect();
    assert_eq!(delivered.keys().collect::<Vec<_>>(), due);
    assert!(due.len() > 200 && written.values().filter(|morning| morning.late).count() > 30);
    for (date, time) in delivered {
        assert!(time <= at(date, clock(6, 30)) || written[&date].late || desk.offline.contains_key(&date), "{date}");
        assert!(time == at(date, clock(6, 10)) || !undisturbed.contains(&date), "{date}");
    }
}

#[tokio::test]
async fn broken_rules_are_reported_once_and_the_brief_follows_their_repair() {
    let broken = when("2027-03-10 00:00")..when("2027-03-10 09:00");
    let desk = Desk { broken, ..Desk::new("2027-03-10 00:00", Vec::new()) };
    desk.run_until(when("2027-03-10 09:15")).await;
    assert_eq!((desk.failures.get(), desk.delivered.borrow().len()), (1, 1));
}

#[tokio::test]
async fn the_check_comes_on_the_evening_before_a_trading_day() {
    let desk = Desk::new("2027-01-14 12:00", Vec::new());
    desk.run_until(when("2027-01-19 12:00")).await;
    assert_eq!(desk.checks.take(), [when("2027-01-14 20:00"), when("2027-01-18 20:00")]);
}

#[tokio::test(start_paused = true)]
async fn cron_and_the_daemon_together_make_one_run() {
    let desk = Desk::new("2027-03-10 04:30", Vec::new());
    let (first, second) = (desk.daemon(), desk.daemon());
    assert_eq!(tokio::try_join!(first.once(), second.once()).unwrap(), (Some(true), Some(true)));
    assert_eq!(desk.runs.get(), 1);
    assert_eq!(Desk::new("2027-03-26 05:30", Vec::new()).daemon().once().await.unwrap(), None);
}

#[test]
fn each_desk_gets_its_own_entry_with_its_path_escaped() {
    let entry = |manager, desk| Service::new(manager, Path::new("/bin/dawnbrief"), Path::new(desk));
    assert_ne!(entry(Manager::Systemd, "/a/desk").file_name, entry(Manager::Systemd, "/b/desk").file_name);
    let text = |manager| String::from_utf8_lossy(&entry(manager, "/R&D 5%/$A").bytes).replace('\0', "");
    assert!(text(Manager::Systemd).contains(r#"--desk "/R&D 5%%/$$A" schedule run"#));
    assert!(text(Manager::Launchd).contains("<string>/R&amp;D 5%/$A</string>"));
    assert!(text(Manager::TaskScheduler).contains(r#"--desk "/R&amp;D 5%/$A" schedule run"#));
}
