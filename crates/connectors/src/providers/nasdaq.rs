//! Nasdaq's own site: history, the premarket quote with its volume, and the earnings, dividend and split calendars.

use std::{collections::BTreeSet, sync::Arc};

use async_trait::async_trait;
use chrono::{NaiveDate, TimeDelta};
use domain::{
    Ticker, Time,
    calendar::Calendar,
    prices::{Action, ActionKind, Bar, Prices, Trade},
    source::{Answer, Event, EventKind, Problem, Request, Source, SourceError, SourceInfo, Timing},
    time,
};
use futures::future::{join, join_all};
use readers::table::{display_date, display_number, moment};
use rust_decimal::{Decimal, prelude::ToPrimitive};
use serde_json::Value;

use super::{Setup, delayed, event, merged, not_served};
use crate::{
    http::{Client, unreadable},
    market::{priced, split_ratio},
    memo::Memo,
};

const LIVE_WITHIN: TimeDelta = TimeDelta::minutes(5);

type Actions = Result<Vec<(Ticker, Action)>, SourceError>;

struct Nasdaq {
    client: Client,
    symbols: BTreeSet<Ticker>,
    funds: BTreeSet<Ticker>,
    calendar: Calendar,
    /// By as-of time, day, and whether splits or dividends. Every ticker's history needs the same few days.
    actions: Memo<(Time, NaiveDate, bool), Actions>,
}

pub fn open(setup: &Setup) -> Option<Arc<dyn Source>> {
    let client = setup.client("nasdaq", "Nasdaq").header("accept", "application/json, text/plain, */*");
    Some(Arc::new(Nasdaq {
        client: client.header("accept-language", "en-US,en;q=0.9"),
        symbols: setup.us_symbols(),
        funds: setup.rules.universe.benchmarks.all().cloned().collect(),
        calendar: setup.rules.calendar(),
        actions: Memo::default(),
    }))
}

#[async_trait]
impl Source for Nasdaq {
    fn info(&self) -> SourceInfo {
        delayed(&self.client, "last trade, with volume")
    }

    fn serves(&self, request: &Request) -> bool {
        match request {
            Request::Prices { symbol, .. } | Request::Trades { symbol, .. } => self.symbols.contains(symbol),
            _ => matches!(request, Request::Events { .. }),
        }
    }

    async fn fetch(&self, request: &Request, as_of: Time) -> Result<Answer, SourceError> {
        match request {
            Request::Prices { symbol, from } => self.history(symbol, *from, as_of).await,
            Request::Trades { symbol, .. } => self.quote(symbol, as_of).await,
            Request::Events { from, to } => self.events(*from, *to, as_of).await,
            _ => Err(not_served(&self.client)),
        }
    }
}

impl Nasdaq {
    async fn history(&self, symbol: &Ticker, from: NaiveDate, as_of: Time) -> Result<Answer, SourceError> {
        let today = time::date_of(as_of);
        let (from, to) = (from.to_string(), today.to_string());
        let query = [("assetclass", self.class(symbol)), ("fromdate", &from), ("todate", &to), ("limit", "9999")];
        let data = self.data(&format!("quote/{symbol}/historical"), &query).await?;
        let bar = |row: &Value| {
            let volume = number(&row["volume"]).and_then(|volume| volume.to_u64());
            Some(Bar { date: date(&row["date"])?, close: number(&row["close"])?, volume })
        };
        let bars = rows(&data["tradesTable"]).filter_map(bar).collect();
        let (mut prices, mut skipped) = (Prices { bars, ..Prices::empty(symbol.clone()) }, Vec::new());
        // Its history is adjusted for past splits but lists no action, and the two moves under test need theirs.
        for found in self.actions_on(&[self.calendar.last_session(as_of), today], as_of).await {
            match found {
                Ok(all) => prices.actions.extend(all.into_iter().filter(|(of, _)| of == symbol).map(|(_, own)| own)),
                Err(_) => {
                    skipped =
                        vec![Problem::new("Nasdaq's splits and dividends could not be read", "Check any large move")]
                }
            }
        }
        Ok(Answer { skipped, ..priced(prices, None) })
    }

    async fn quote(&self, symbol: &Ticker, as_of: Time) -> Result<Answer, SourceError> {
        let data = self.data(&format!("quote/{symbol}/info"), &[("assetclass", self.class(symbol))]).await?;
        let status = data["marketStatus"].as_str().ok_or_else(|| unreadable(self.client.name()))?;
        let (last, mut prices) = (&data["primaryData"], Prices::empty(symbol.clone()));
        if !status.contains("Closed") {
            let stamp =
                last["lastTradeTimestamp"].as_str().and_then(|stamp| stamp.split(" - ").next()).and_then(moment);
            let (time, price) =
                stamp.zip(number(&last["lastSalePrice"])).ok_or_else(|| unreadable(self.client.name()))?;
            // A live quote is a little later than the moment at which the run began.
            let time = if time - as_of <= LIVE_WITHIN { time.min(as_of) } else { time };
            prices.trades.push(Trade {
                time,
                price,
                volume: number(&last["volume"]).and_then(|volume| volume.to_u64()),
            });
            let quoted = |side: &str| number(&last[side]).filter(|price| *price > Decimal::ZERO);
            let spread = quoted("askPrice").zip(quoted("bidPrice")).map(|(ask, bid)| (ask - bid).abs());
            prices.spread = spread.and_then(|spread| spread.checked_mul(Decimal::ONE_HUNDRED)?.checked_div(price));
        }
        Ok(priced(prices, None))
    }

    async fn events(&self, from: NaiveDate, to: NaiveDate, as_of: Time) -> Result<Answer, SourceError> {
        let days = from.iter_days().take_while(|day| *day <= to);
        let days: Vec<_> = days.filter(|day| self.calendar.is_trading_day(*day)).collect();
        let earnings: Vec<_> = days.iter().map(|day| self.earnings(*day)).collect();
        let (earnings, actions) = join(join_all(earnings), self.actions_on(&days, as_of)).await;
        let declared = |(ticker, Action { date, kind })| {
            let kind = if matches!(kind, ActionKind::Split(_)) { EventKind::Split } else { EventKind::Dividend };
            Event { confirmed: true, ..event(kind, ticker, date, Timing::Unknown) }
        };
        let actions = actions.into_iter().map(|found| Ok(found?.into_iter().map(declared).collect()));
        let due = |events: Vec<Event>| events.into_iter().filter(|event| event.date <= to).collect();
        merged(
            earnings.into_iter().chain(actions).map(|events| Ok(Answer { events: due(events?), ..Answer::default() })),
        )
    }

    async fn earnings(&self, day: NaiveDate) -> Result<Vec<Event>, SourceError> {
        let data = self.data("calendar/earnings", &[("date", &day.to_string())]).await?;
        let timing = |row: &Value| match row["time"].as_str() {
            Some("time-pre-market") => Timing::BeforeOpen,
            Some("time-after-hours") => Timing::AfterClose,
            _ => Timing::Unknown,
        };
        Ok(rows(&data)
            .filter_map(|row| Some(event(EventKind::Earnings, self.ticker(row)?, day, timing(row))))
            .collect())
    }

    /// The dividends of each day, and the splits from the first day on.
    async fn actions_on(&self, days: &[NaiveDate], as_of: Time) -> Vec<Actions> {
        let asks = days.iter().map(|day| (*day, false)).chain(days.first().map(|day| (*day, true)));
        let ask = |(day, splits)| self.actions.get((as_of, day, splits), self.actions(day, splits));
        join_all(asks.map(ask).collect::<Vec<_>>()).await
    }

    async fn actions(&self, day: NaiveDate, splits: bool) -> Actions {
        let path = if splits { "calendar/splits" } else { "calendar/dividends" };
        let data = self.data(path, &[("date", &day.to_string())]).await?;
        let action = |row: &Value| {
            let (day, kind) = match splits {
                true => ("executionDate", ActionKind::Split(split_ratio(row["ratio"].as_str()?)?)),
                false => ("dividend_Ex_Date", ActionKind::Dividend(number(&row["dividend_Rate"])?)),
            };
            Some((self.ticker(row)?, Action { date: date(&row[day])?, kind }))
        };
        Ok(rows(if splits { &data } else { &data["calendar"] }).filter_map(action).collect())
    }

    /// Its errors come as HTTP 200, and a day with nothing on it as no data under a good status.
    async fn data(&self, path: &str, query: &[(&str, &str)]) -> Result<Value, SourceError> {
        let mut reply: Value = self.client.json(self.client.url(path, query)).await?;
        match reply["status"]["rCode"].as_u64() {
            Some(200) => Ok(reply["data"].take()),
            None if reply["data"].is_object() => Ok(reply["data"].take()),
            None => Err(unreadable(self.client.name()).into()),
            Some(code) => {
                let fix = "Check the ticker in rules/universe.toml";
                Err(Problem::new(format!("Nasdaq refused the request (code {code})"), fix).into())
            }
        }
    }

    fn class(&self, symbol: &Ticker) -> &'static str {
        if self.funds.contains(symbol) { "etf" } else { "stocks" }
    }

    fn ticker(&self, row: &Value) -> Option<Ticker> {
        row["symbol"].as_str()?.parse().ok().filter(|ticker| self.symbols.contains(ticker))
    }
}

fn rows(table: &Value) -> impl Iterator<Item = &Value> {
    table["rows"].as_array().into_iter().flatten()
}

fn number(value: &Value) -> Option<Decimal> {
    display_number(&value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

fn date(value: &Value) -> Option<NaiveDate> {
    display_date(value.as_str()?)
}
