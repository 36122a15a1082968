//! Dates and times, month first or day first.

use chrono::{DateTime, Datelike, Days, NaiveDate, NaiveTime};
use domain::{Time, time};

use super::Readings;

const PLAIN: [&str; 13] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%Y%m%d",
    "%d.%m.%Y",
    "%d.%m.%y",
    "%d %B %Y",
    "%d-%B-%Y",
    "%d-%B-%y",
    "%B %d, %Y",
    "%B %d %Y",
    "%A, %B %d, %Y",
    "%A, %d %B %Y",
];
const MONTH_FIRST: [&str; 3] = ["%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y"];
const DAY_FIRST: [&str; 3] = ["%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y"];

pub fn read(text: &str) -> Readings<NaiveDate> {
    readings(text, |date, _| Some(date))
}

pub fn read_time(text: &str) -> Readings<Time> {
    readings(text, on)
}

/// A moment that can be read in only one way. With no offset it is New York time, and a bare date is that day's end.
pub fn moment(text: &str) -> Option<Time> {
    let text = text.trim();
    let at = |date, rest: &str| if rest.is_empty() { Some(time::at(date, END_OF_DAY)) } else { on(date, rest) };
    match readings(text, at) {
        Readings { american: Some(one), european: Some(other) } => (one == other).then_some(one),
        Readings { american, european } => {
            american.or(european).or_else(|| Some(DateTime::parse_from_rfc2822(text).ok()?.to_utc()))
        }
    }
}

const END_OF_DAY: NaiveTime = NaiveTime::from_hms_opt(23, 59, 59).expect("a time of day");

/// A time of day: "16:05", "16:05:30" or "4:05 PM", with or without "ET".
pub fn clock(text: &str) -> Option<NaiveTime> {
    let text = ["ET", "EST", "EDT"].iter().find_map(|zone| text.trim().strip_suffix(zone)).unwrap_or(text).trim();
    ["%H:%M:%S%.f", "%H:%M", "%I:%M %p", "%I:%M:%S %p"]
        .iter()
        .find_map(|form| NaiveTime::parse_from_str(text, form).ok())
}

fn readings<T: Copy>(text: &str, finish: impl Fn(NaiveDate, &str) -> Option<T>) -> Readings<T> {
    let read = |forms: &[&str]| {
        forms.iter().find_map(|form| {
            let (date, rest) = NaiveDate::parse_and_remainder(text, form).ok()?;
            let whole = rest.is_empty() || rest.starts_with([' ', 'T', ',']);
            (whole && (1950..2200).contains(&date.year())).then(|| finish(date, rest.trim_matches([' ', ','])))?
        })
    };
    match read(&PLAIN).or_else(|| finish(serial(text)?, "")) {
        Some(value) => Readings { american: Some(value), european: Some(value) },
        None => Readings { american: read(&MONTH_FIRST), european: read(&DAY_FIRST) },
    }
}

/// The day count that a spreadsheet shows when a date loses its format.
fn serial(text: &str) -> Option<NaiveDate> {
    let days = text.trim_end_matches(".0").parse().ok().filter(|days| (20_000..80_000).contains(days))?;
    NaiveDate::from_ymd_opt(1899, 12, 30)?.checked_add_days(Days::new(days))
}

fn on(date: NaiveDate, rest: &str) -> Option<Time> {
    let rest = rest.trim_start_matches('T');
    let with_offset =
        |form: &&str| DateTime::parse_from_str(&format!("{date} {}", rest.replace("UTC", "Z")), form).ok();
    let zoned = ["%F %H:%M:%S%.f %#z", "%F %H:%M %#z"].iter().find_map(with_offset);
    zoned.map(|time| time.to_utc()).or_else(|| Some(time::at(date, clock(rest)?)))
}
