use std::collections::BTreeMap;

use chrono::{Datelike, NaiveDate};
use dawnbrief_domain::{
    calendar::{self, Calendar},
    time,
};

fn date(text: &str) -> NaiveDate {
    text.parse().unwrap()
}

#[test]
fn market_holidays_are_not_federal_holidays() {
    let calendar = Calendar::default();
    let open = ["2027-03-26", "2027-10-11", "2027-11-11", "2027-12-31", "2027-07-05"]
        .map(|day| calendar.is_trading_day(date(day)));
    assert_eq!(open, [false, true, true, true, false]);
    assert_eq!(calendar.days_between(date("2026-12-31"), date("2027-12-31")), 251);
}

#[test]
fn an_added_closure_moves_the_last_session_back() {
    let morning = time::at(date("2027-01-12"), time::clock(5, 30));
    assert_eq!(Calendar::default().last_session(morning), date("2027-01-11"));
    assert_eq!(Calendar::with_closures(&[date("2027-01-11")]).last_session(morning), date("2027-01-08"));
}

#[test]
fn the_close_follows_half_days_and_daylight_saving() {
    let closes =
        ["2027-11-26", "2027-03-12", "2027-03-15"].map(|day| calendar::close(date(day)).format("%H:%M").to_string());
    assert_eq!(closes, ["18:00", "21:00", "20:00"]);
}

#[test]
#[ignore = "needs DAWNBRIEF_RECORDINGS"]
fn every_day_from_2015_to_2035_matches_the_exchanges_list() {
    let root = std::env::var("DAWNBRIEF_RECORDINGS").unwrap();
    let list = std::fs::read_to_string(format!("{root}/contracts/nyse-calendar/nyse_2015_2035.csv")).unwrap();
    let rows = list.lines().skip(1).map(|line| line.split(',').collect::<Vec<_>>());
    let closes: BTreeMap<NaiveDate, &str> = rows.map(|cells| (date(cells[0]), cells[2])).collect();
    let calendar = Calendar::default();
    for day in date("2015-01-01")
        .iter_days()
        .take_while(|day| day.year() <= 2035)
        .filter(|day| day.weekday().number_from_monday() < 6)
    {
        let close = time::new_york(calendar::close(day)).format("%H:%M").to_string();
        assert_eq!(
            if calendar.is_trading_day(day) { &close } else { "" },
            closes.get(&day).copied().unwrap_or("16:00"),
            "{day}"
        );
    }
}
