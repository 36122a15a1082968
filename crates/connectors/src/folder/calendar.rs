//! `calendar/`: the analyst's events, as ICS or as a table.

use std::{collections::BTreeSet, ops::RangeInclusive, sync::LazyLock};

use chrono::{NaiveDate, NaiveTime, TimeZone};
use chrono_tz::{America::New_York, Tz};
use domain::{
    Ticker, Time,
    rules::universe::Universe,
    source::{Answer, Event, EventKind, Need, Problem, Timing},
    text::one_line,
    time,
    words::Phrases,
};
use icalendar::{CalendarDateTime, Component, DatePerhapsTime};
use readers::table::{self, Row};

use super::{
    WORDS,
    listing::{Entry, Listing},
    sift,
};

static KINDS: LazyLock<Phrases<String>> = LazyLock::new(|| WORDS.tagged("event"));
static TIMINGS: LazyLock<Phrases<String>> = LazyLock::new(|| WORDS.tagged("timing"));
static STATUSES: LazyLock<Phrases<String>> = LazyLock::new(|| WORDS.tagged("status"));

/// An entry as it was written, in either format.
struct Written<'a> {
    date: NaiveDate,
    time: Option<Time>,
    title: &'a str,
    company: &'a str,
    kind: &'a str,
    timing: &'a str,
    status: &'a str,
}

struct Reader {
    tickers: BTreeSet<Ticker>,
    names: Phrases<Ticker>,
    window: RangeInclusive<NaiveDate>,
}

pub fn events(listing: &Listing, universe: &Universe, window: RangeInclusive<NaiveDate>) -> Result<Answer, Problem> {
    let names = universe.companies.iter().flat_map(|company| {
        std::iter::once(&company.name).chain(&company.aliases).map(|name| (name, company.ticker.clone()))
    });
    let reader = Reader { tickers: universe.tickers().cloned().collect(), names: Phrases::new(names), window };
    let mut answer = Answer::default();
    for entry in listing.files(Need::Calendar)? {
        let read = if entry.has_extension(&["ics", "ical"]) {
            reader.ics(entry)
        } else {
            entry.table("calendar", &["date"]).map(|table| sift(table.rows().map(|row| reader.row(&row))))
        };
        match read {
            Ok((events, skipped)) => {
                answer.events.extend(events);
                answer.skipped.extend(skipped);
            }
            Err(problem) => answer.incomplete.push(problem),
        }
    }
    Ok(answer)
}

impl Reader {
    fn row(&self, row: &Row) -> Result<Option<Event>, Problem> {
        let date = row.date("date")?.ok_or_else(|| row.problem("has no date", "Add one, or remove the line"))?;
        // Midnight is how exports write "no time", so only the time column gives one.
        let clock = table::clock(row.text("time")).filter(|clock| *clock != NaiveTime::MIN);
        Ok(self.event(&Written {
            date,
            time: clock.map(|clock| time::at(date, clock)),
            title: row.text("title"),
            company: row.text("ticker"),
            kind: row.text("kind"),
            timing: row.text("time"),
            status: row.text("status"),
        }))
    }

    fn ics(&self, entry: &Entry) -> Result<(Vec<Event>, Option<Problem>), Problem> {
        let bytes = entry.bytes()?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let calendar = text.trim().parse::<icalendar::Calendar>().ok().filter(|_| text.contains("END:VCALENDAR"));
        let calendar = calendar.ok_or_else(|| entry.problem("is not a whole ICS calendar", "Export it again"))?;
        Ok(sift((1..).zip(calendar.events()).map(|(number, event)| {
            let fault = |cause, fix| entry.problem(&format!("event {number} {cause}"), fix);
            let (date, time) = event.get_start().map(start).ok_or_else(|| fault("has no start", "Give it a date"))?;
            if event.property_value("RRULE").is_some() && date < *self.window.start() {
                return Err(fault("repeats, and only its first date is read", "List each date as its own event"));
            }
            let listed = event.multi_properties().get("CATEGORIES").into_iter().flatten().map(|kind| kind.value());
            let kind = listed.chain(event.property_value("CATEGORIES")).collect::<Vec<_>>().join(", ");
            let (title, status) = (event.get_summary().unwrap_or_default(), event.property_value("STATUS"));
            let status = status.unwrap_or_default();
            Ok(self.event(&Written { date, time, title, company: "", kind: &kind, timing: "", status }))
        })))
    }

    fn event(&self, written: &Written) -> Option<Event> {
        let Written { date, title, .. } = *written;
        let tag =
            |words: &'static Phrases<String>, text: &str| words.find(text).first().map(|(_, tag)| tag.to_string());
        let status = tag(&STATUSES, title).filter(|status| status != "confirmed").or(tag(&STATUSES, written.status));
        if !self.window.contains(&date) || status.as_deref() == Some("cancelled") {
            return None;
        }
        let kind = tag(&KINDS, written.kind).or_else(|| tag(&KINDS, title));
        let timing = tag(&TIMINGS, written.timing).or_else(|| tag(&TIMINGS, title));
        let mut tickers = self.tickers_in(&written.company.to_uppercase());
        // An export that names a company outside the universe is not about one that its title mentions.
        if tickers.is_empty() && written.company.is_empty() {
            tickers = self.tickers_in(title);
        }
        Some(Event {
            kind: from_name(kind).unwrap_or(EventKind::Other),
            tickers,
            title: one_line(if title.is_empty() { written.kind } else { title }),
            date,
            timing: written.time.map(Timing::At).or_else(|| from_name(timing)).unwrap_or(Timing::Unknown),
            confirmed: status.as_deref() == Some("confirmed"),
        })
    }

    /// Covered companies, by name or by ticker in capitals.
    fn tickers_in(&self, text: &str) -> Vec<Ticker> {
        let words = text.split(|c: char| !c.is_alphanumeric() && !".-".contains(c));
        let symbols = words
            .filter(|word| !word.contains(char::is_lowercase))
            .filter_map(|word| word.trim_end_matches('.').parse().ok());
        let named = self.names.find_all(text).filter(|(span, _)| !text[span.clone()].starts_with(char::is_lowercase));
        let found: BTreeSet<Ticker> = symbols.chain(named.map(|(_, ticker)| ticker.clone())).collect();
        found.intersection(&self.tickers).cloned().collect()
    }
}

/// The word lists are named as the values are in JSON.
fn from_name<T: serde::de::DeserializeOwned>(name: Option<String>) -> Option<T> {
    serde_json::from_value(name?.into()).ok()
}

/// The New York date, and the time where one is known. Midnight is a date, not the evening before.
fn start(start: DatePerhapsTime) -> (NaiveDate, Option<Time>) {
    let (local, zone) = match start {
        DatePerhapsTime::Date(date) => return (date, None),
        DatePerhapsTime::DateTime(CalendarDateTime::Utc(time)) => (time.naive_utc(), Some(Tz::UTC)),
        DatePerhapsTime::DateTime(CalendarDateTime::Floating(local)) => (local, Some(New_York)),
        DatePerhapsTime::DateTime(CalendarDateTime::WithTimezone { date_time, tzid }) => (date_time, zone(&tzid)),
    };
    let zone = zone.filter(|_| local.time() != NaiveTime::MIN);
    let time = zone.and_then(|zone| zone.from_local_datetime(&local).earliest()).map(|time| time.to_utc());
    (time.map_or(local.date(), time::date_of), time)
}

fn zone(name: &str) -> Option<Tz> {
    let name = name.trim_matches('"');
    let outlook = WORDS.table("zone").find(|(_, names)| names.iter().any(|known| known == name));
    outlook.map_or(name, |(zone, _)| zone).parse().ok()
}
