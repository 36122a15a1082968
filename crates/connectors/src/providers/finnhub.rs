//! Finnhub: company news and earnings dates.

use std::sync::Arc;

use async_trait::async_trait;
use chrono::NaiveDate;
use domain::{
    Ticker, Time,
    source::{Answer, EventKind, NEWS_BACKGROUND, Request, Source, SourceError, SourceInfo, Story, Timing},
    time,
};
use futures::future::join_all;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, de::DeserializeOwned};

use super::{Setup, event, info, merged, not_served};
use crate::{
    http::Client,
    story::{story, told},
};

const KEY: &str = "FINNHUB_API_KEY";

struct Finnhub {
    client: Client,
    key: SecretString,
    tickers: Vec<Ticker>,
}

pub fn open(setup: &Setup) -> Option<Arc<dyn Source>> {
    let key = setup.secrets.get(KEY)?.clone();
    let client = setup.client("finnhub", "Finnhub").key(KEY, &key);
    Some(Arc::new(Finnhub { client, key, tickers: setup.rules.universe.tickers().cloned().collect() }))
}

#[async_trait]
impl Source for Finnhub {
    fn info(&self) -> SourceInfo {
        info(&self.client)
    }

    fn serves(&self, request: &Request) -> bool {
        matches!(request, Request::News { ticker: Some(_), .. } | Request::Events { .. })
    }

    async fn fetch(&self, request: &Request, as_of: Time) -> Result<Answer, SourceError> {
        match request {
            Request::News { ticker: Some(ticker), since } => {
                let items: Vec<Item> = self
                    .ask("company-news", ticker, time::date_of(*since - NEWS_BACKGROUND), as_of.date_naive())
                    .await?;
                Ok(told(items.into_iter().map(|item| item.story(ticker)), *since, None))
            }
            // Asked for all symbols at once, it leaves large companies out.
            Request::Events { from, to } => merged(
                join_all(self.tickers.iter().map(|ticker| self.earnings(ticker, *from, *to)).collect::<Vec<_>>()).await,
            ),
            _ => Err(not_served(&self.client)),
        }
    }
}

impl Finnhub {
    async fn earnings(&self, ticker: &Ticker, from: NaiveDate, to: NaiveDate) -> Result<Answer, SourceError> {
        let Earnings { earnings_calendar } = self.ask("calendar/earnings", ticker, from, to).await?;
        let events = earnings_calendar.into_iter().map(|Report { date, hour }| {
            let timing = match hour.as_deref() {
                Some("bmo") => Timing::BeforeOpen,
                Some("amc") => Timing::AfterClose,
                _ => Timing::Unknown,
            };
            event(EventKind::Earnings, ticker.clone(), date, timing)
        });
        Ok(Answer { events: events.collect(), ..Answer::default() })
    }

    async fn ask<T: DeserializeOwned>(
        &self,
        path: &str,
        symbol: &Ticker,
        from: NaiveDate,
        to: NaiveDate,
    ) -> Result<T, SourceError> {
        let (from, to) = (from.to_string(), to.to_string());
        let query = [("symbol", symbol.as_str()), ("from", &from), ("to", &to), ("token", self.key.expose_secret())];
        self.client.json(self.client.url(path, &query)).await
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Earnings {
    earnings_calendar: Vec<Report>,
}

#[derive(Deserialize)]
struct Report {
    date: NaiveDate,
    hour: Option<String>,
}

#[derive(Deserialize)]
struct Item {
    headline: String,
    summary: Option<String>,
    source: Option<String>,
    url: Option<String>,
    #[serde(with = "chrono::serde::ts_seconds")]
    datetime: Time,
}

impl Item {
    fn story(self, ticker: &Ticker) -> Story {
        let story = story(&self.headline, self.summary.as_deref(), self.url.unwrap_or_default(), Some(self.datetime));
        Story { publisher: self.source, tickers: vec![ticker.clone()], ..story }
    }
}
