//! Arguments that several commands share.

use chrono::{DateTime, NaiveDate, NaiveDateTime, TimeDelta};
use connectors::SystemClock;
use domain::{
    Time,
    run::Run,
    time::{self, Clock},
};
use orchestrator::{Desk, Handbook};

use crate::exit::Error;

#[derive(clap::Args)]
#[group(skip)]
pub struct ModelChoice {
    /// The model for every role: anthropic, openai, gemini, ollama or compatible, then its name; or none
    #[arg(id = "model", long = "model", value_name = "PROVIDER:NAME")]
    pub name: Option<String>,
    /// That model's address, such as http://127.0.0.1:8080/v1
    #[arg(id = "model_url", long = "model-url", value_name = "URL")]
    pub url: Option<String>,
}

impl ModelChoice {
    pub fn handbook(&self, desk: &Desk) -> Result<Handbook, Error> {
        Ok(desk.handbook_using(self.name.as_deref(), self.url.as_deref())?)
    }
}

#[derive(clap::Args)]
pub struct WhichRun {
    /// A run's id or date [default: the last run]
    run: Option<String>,
}

impl WhichRun {
    pub fn id(&self, desk: &Desk) -> Result<String, Error> {
        Ok(desk.find_run(self.run.as_deref())?)
    }

    pub fn load(&self, desk: &Desk) -> Result<Run, Error> {
        Ok(desk.stored_run(&self.id(desk)?)?)
    }
}

/// RFC 3339, a New York date and time, or a date for 05:30 New York.
pub fn moment(text: &str) -> Result<Time, String> {
    let local = |format| NaiveDateTime::parse_from_str(&text.replace('T', " "), format).ok();
    let on_the_clock = local("%F %R").or(local("%F %T")).map(|local| time::at(local.date(), local.time()));
    let morning = text.parse::<NaiveDate>().ok().map(|date| time::at(date, time::clock(5, 30)));
    let exact = DateTime::parse_from_rfc3339(text).ok().map(|time| time.to_utc());
    let is_plausible = |time: &Time| (1970..2200).contains(&chrono::Datelike::year(time));
    let fix = "write a date as 2027-03-10, or a time as 2027-03-10T14:05:00-05:00";
    exact.or(on_the_clock).or(morning).filter(is_plausible).ok_or_else(|| fix.to_owned())
}

/// A moment, or a New York time of day, which is today's.
pub fn start(text: &str) -> Result<Time, String> {
    let today = time::date_of(SystemClock.now());
    text.parse().map(|clock| time::at(today, clock)).or_else(|_| moment(text))
}

pub fn date(text: &str) -> Result<NaiveDate, String> {
    moment(text).map(time::date_of)
}

/// "90s", "15m", "1h30m".
pub fn duration(text: &str) -> Result<TimeDelta, String> {
    let parsed = humantime::parse_duration(text).ok().and_then(|duration| TimeDelta::from_std(duration).ok());
    let is_plausible = |limit: &TimeDelta| *limit > TimeDelta::zero() && *limit <= TimeDelta::days(1);
    parsed.filter(is_plausible).ok_or_else(|| "write a length of time up to a day, such as 90s or 15m".to_owned())
}
