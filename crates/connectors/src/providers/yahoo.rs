//! Yahoo Finance's chart service: history, extended hours, splits and dividends, home listings and currencies.

use std::{collections::BTreeMap, sync::Arc};

use async_trait::async_trait;
use chrono::{DateTime, NaiveDate, NaiveTime, TimeDelta};
use chrono_tz::Tz;
use domain::{
    Ticker, Time, calendar,
    prices::{Action, ActionKind, Bar, Prices, Trade},
    source::{Answer, Request, Source, SourceError, SourceInfo},
    time,
};
use rust_decimal::Decimal;
use serde::Deserialize;

use super::{Setup, delayed, not_served};
use crate::{
    http::{Client, unreadable},
    market::{BAR_LENGTH, priced},
};

/// It keeps 60 days of five-minute bars.
const INTRADAY_DEPTH: TimeDelta = TimeDelta::days(59);

struct Yahoo(Client);

pub fn open(setup: &Setup) -> Option<Arc<dyn Source>> {
    Some(Arc::new(Yahoo(setup.client("yahoo", "Yahoo Finance"))))
}

/// A share class takes a dash here; any other dot comes before an exchange.
pub fn symbol(ticker: &Ticker) -> String {
    match ticker.as_str().rsplit_once('.') {
        Some((stem, class @ ("A" | "B" | "C"))) => format!("{stem}-{class}"),
        _ => ticker.to_string(),
    }
}

#[async_trait]
impl Source for Yahoo {
    fn info(&self) -> SourceInfo {
        delayed(&self.0, "five-minute bars, no volume")
    }

    fn serves(&self, request: &Request) -> bool {
        matches!(request, Request::Prices { .. } | Request::Trades { .. })
    }

    async fn fetch(&self, request: &Request, as_of: Time) -> Result<Answer, SourceError> {
        let prices = match request {
            Request::Prices { symbol, from } => {
                let query = [("interval", "1d"), ("events", "div|split")];
                let chart = self.chart(symbol, time::at(*from, NaiveTime::MIN), as_of, query).await?;
                Prices { bars: chart.bars(), actions: chart.actions(), ..Prices::empty(symbol.clone()) }
            }
            Request::Trades { symbol, since } => {
                let query = [("interval", "5m"), ("includePrePost", "true")];
                let chart = self.chart(symbol, *since.max(&(as_of - INTRADAY_DEPTH)), as_of, query).await?;
                // Its volume outside regular hours is zero or partial.
                let trade = |(start, price, _)| Trade { time: start + BAR_LENGTH, price, volume: None };
                Prices { trades: chart.points().map(trade).collect(), ..Prices::empty(symbol.clone()) }
            }
            _ => return Err(not_served(&self.0)),
        };
        Ok(priced(prices, None))
    }
}

impl Yahoo {
    async fn chart(
        &self,
        symbol: &Ticker,
        from: Time,
        to: Time,
        query: [(&str, &str); 2],
    ) -> Result<Chart, SourceError> {
        let symbol = self::symbol(symbol);
        // Today's split or dividend is stamped at the open, which is after a morning's as-of time.
        let [from, to] = [from, to + TimeDelta::days(1)].map(|time| time.timestamp().to_string());
        let query = [&query[..], &[("period1", &from), ("period2", &to)]].concat();
        let reply: Reply = self.0.json(self.0.url(&format!("v8/finance/chart/{symbol}"), &query)).await?;
        Ok(reply.chart.result.into_iter().next().ok_or_else(|| unreadable(self.0.name()))?)
    }
}

#[derive(Deserialize)]
struct Reply {
    chart: Results,
}

#[derive(Deserialize)]
struct Results {
    result: Vec<Chart>,
}

#[derive(Deserialize)]
struct Chart {
    meta: Meta,
    #[serde(default)]
    timestamp: Vec<u32>,
    indicators: Indicators,
    #[serde(default)]
    events: Events,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Meta {
    exchange_timezone_name: Tz,
    regular_market_time: Option<u32>,
    regular_market_price: Option<Decimal>,
}

#[derive(Deserialize)]
struct Indicators {
    quote: [Quote; 1],
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Quote {
    /// Single precision at the source, so reading it as such drops the noise in 217.44000244.
    close: Vec<Option<f32>>,
    volume: Vec<Option<f64>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Events {
    dividends: BTreeMap<String, Dividend>,
    splits: BTreeMap<String, Split>,
}

#[derive(Deserialize)]
struct Dividend {
    date: u32,
    amount: Decimal,
}

#[derive(Deserialize)]
struct Split {
    date: u32,
    numerator: Decimal,
    denominator: Decimal,
}

impl Chart {
    fn points(&self) -> impl Iterator<Item = (Time, Decimal, Option<u64>)> {
        let [quote] = &self.indicators.quote;
        self.timestamp.iter().zip(&quote.close).enumerate().filter_map(|(index, (seconds, close))| {
            let volume = quote.volume.get(index).copied().flatten().map(|volume| volume as u64);
            Some((moment(*seconds), close.as_ref()?.to_string().parse().ok()?, volume))
        })
    }

    fn bars(&self) -> Vec<Bar> {
        let bar = |(time, close, volume)| Bar { date: self.date(time), close, volume };
        let mut bars: Vec<Bar> = self.points().map(bar).collect();
        // The last day's bar can be missing, and then the quote stands in if it was taken at that day's close.
        if let Some((time, close)) = self.meta.regular_market_time.map(moment).zip(self.meta.regular_market_price) {
            let date = self.date(time);
            if time >= calendar::close(date) && bars.last().is_some_and(|last| last.date < date) {
                bars.push(Bar { date, close, volume: None });
            }
        }
        bars
    }

    fn actions(&self) -> Vec<Action> {
        let action = |seconds, kind| Action { date: self.date(moment(seconds)), kind };
        let dividends = self.events.dividends.values().map(|paid| action(paid.date, ActionKind::Dividend(paid.amount)));
        let splits = self.events.splits.values().filter_map(|split| {
            Some(action(split.date, ActionKind::Split(split.numerator.checked_div(split.denominator)?)))
        });
        dividends.chain(splits).collect()
    }

    fn date(&self, time: Time) -> NaiveDate {
        time.with_timezone(&self.meta.exchange_timezone_name).date_naive()
    }
}

fn moment(seconds: u32) -> Time {
    DateTime::UNIX_EPOCH + TimeDelta::seconds(seconds.into())
}
