//! What every source of prices shares.

use chrono::TimeDelta;
use domain::{
    Time, calendar,
    prices::{Bar, Prices, Trade},
    source::{Answer, Problem},
    time,
};
use rust_decimal::{Decimal, prelude::ToPrimitive};
use serde::Deserialize;

/// The length of the intraday bars that are asked for.
pub const BAR_LENGTH: TimeDelta = TimeDelta::minutes(5);

/// A bar as Alpaca and Massive write it, with its start in either one's form.
#[derive(Deserialize)]
pub struct VendorBar<T> {
    t: T,
    c: Decimal,
    v: Option<Decimal>,
}

impl<T: Into<Time>> VendorBar<T> {
    pub fn daily(self) -> Bar {
        Bar { date: time::date_of(self.t.into()), close: self.c, volume: self.v.and_then(|volume| volume.to_u64()) }
    }

    /// The bar that starts at the close holds the closing auction, which is not trading after hours.
    pub fn trade(self) -> Trade {
        let start = self.t.into();
        let is_auction = start == calendar::close(time::date_of(start));
        let volume = if is_auction { Some(0) } else { self.v.and_then(|volume| volume.to_u64()) };
        Trade { time: start + BAR_LENGTH, price: self.c, volume }
    }
}

pub fn priced(prices: Prices, incomplete: impl IntoIterator<Item = Problem>) -> Answer {
    Answer { prices: Some(prices), incomplete: Vec::from_iter(incomplete), ..Answer::default() }
}

/// New shares for each old one, from "10:1", "1 : 4" or "3-for-2".
pub fn split_ratio(text: &str) -> Option<Decimal> {
    let text = text.to_lowercase();
    let (new, old) = [":", "for", "/"].iter().find_map(|mark| text.split_once(mark))?;
    let shares = |text: &str| text.trim_matches([' ', '-']).parse::<Decimal>().ok();
    shares(new)?.checked_div(shares(old)?)
}
