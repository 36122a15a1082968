//! Sentences about prices. Each figure in them is a formula over stored prices.

use std::slice::from_ref;

use domain::{
    Ticker,
    claim::Claim,
    evidence::EvidenceSet,
    formula::{Figure, Formula},
    measure::Statistic,
    moves::{Move, Window},
    number::Unit,
    rules::Rules,
    time,
};
use rust_decimal::{Decimal, dec};

use super::words::{and, fall_or_rise, fell_or_rose};
use crate::scan::Market;

/// Volume within this multiple of normal is not worth a word.
const NOTABLE_VOLUME: Decimal = dec!(1.5);

/// A template and its figures, built up clause by clause.
#[derive(Default)]
struct Clauses {
    words: Vec<String>,
    figures: Vec<Figure>,
}

impl Clauses {
    /// Adds a clause with one `{}`, if its figure can be worked out.
    fn add(&mut self, words: impl Into<String>, formula: Option<Formula>, unit: Unit, evidence: &EvidenceSet) {
        if let Some(formula) = formula.filter(|formula| formula.work(evidence).is_some()) {
            self.words.push(words.into());
            self.figures.push(formula.shown_as(unit));
        }
    }

    fn claim(
        self,
        tickers: &[Ticker],
        frame: impl FnOnce(&[String]) -> String,
        evidence: &EvidenceSet,
    ) -> Option<Claim> {
        let template = (!self.figures.is_empty()).then(|| frame(&self.words))?;
        Claim::calculation(tickers, template, self.figures, Vec::new(), evidence)
    }
}

impl Market {
    pub fn formula(&self, symbol: &Ticker, window: Window, statistic: Statistic) -> Option<Formula> {
        self.measure(symbol, window, statistic).map(Formula::Market)
    }

    fn change(&self, symbol: &Ticker, window: Window) -> Option<Formula> {
        self.formula(symbol, window, Statistic::Change)
    }

    /// "on Wednesday" or "premarket".
    pub fn when(&self, window: Window) -> String {
        match window {
            Window::Session => time::new_york(self.session.end()).format("on %A").to_string(),
            Window::Overnight => self.label(window),
        }
    }

    /// The header: what the moves are measured over, and the funds' own.
    pub fn benchmarks(&self, rules: &Rules, evidence: &EvidenceSet) -> Vec<Claim> {
        let funds = &rules.universe.benchmarks;
        let day = time::new_york(self.session.end()).format("%A").to_string();
        let line = |window, opening: String| {
            let mut clauses = Clauses::default();
            for fund in funds.sector.iter().chain(&funds.market) {
                clauses.add(format!("{fund} {{}}"), self.change(fund, window), Unit::Change, evidence);
            }
            clauses.claim(&[], |words| format!("{opening}: {}.", words.join(", ")), evidence)
        };
        let lines = if self.has_overnight() {
            vec![
                line(Window::Overnight, format!("Moves are since {day}'s close")),
                line(Window::Session, format!("On {day}")),
            ]
        } else {
            vec![line(Window::Session, format!("Moves are {day}'s, close to close"))]
        };
        lines.into_iter().flatten().collect()
    }

    /// "NVDA +0.3% premarket (Wed -6.9%)". Unless the company has a flagged move, the header names the first window.
    pub fn price(&self, ticker: &Ticker, is_flagged: bool, evidence: &EvidenceSet) -> Option<Claim> {
        let mut clauses = Clauses::default();
        let label = |window, is_needed| if is_needed { format!(" {}", self.label(window)) } else { String::new() };
        let adjustment = |window| self.adjustment(ticker, window, evidence);
        let overnight = format!("{{}}{}{}", label(Window::Overnight, is_flagged), adjustment(Window::Overnight));
        clauses.add(overnight, self.change(ticker, Window::Overnight), Unit::Change, evidence);
        let session = if clauses.words.is_empty() {
            format!("{{}}{}{}", label(Window::Session, self.has_overnight()), adjustment(Window::Session))
        } else {
            format!("({} {{}}{})", self.label(Window::Session), adjustment(Window::Session))
        };
        clauses.add(session, self.change(ticker, Window::Session), Unit::Change, evidence);
        clauses.claim(from_ref(ticker), |words| format!("{ticker} {}", words.join(" ")), evidence)
    }

    /// Says so when a change is not the bare ratio of two prices.
    fn adjustment(&self, ticker: &Ticker, window: Window, evidence: &EvidenceSet) -> &'static str {
        let prices =
            self.measure(ticker, window, Statistic::Change).and_then(|measure| evidence.prices(&measure.prices));
        match prices
            .and_then(|prices| Some((self.interval(window).change(prices)?, self.interval(window).has_split(prices))))
        {
            Some((_, true)) => " after its split",
            Some((change, _)) if !change.dividend.is_zero() => " with its dividend added back",
            _ => "",
        }
    }

    /// "MRVL -3.8% premarket".
    pub fn moved(&self, moved: &Move, evidence: &EvidenceSet) -> Option<Claim> {
        let figure = self.change(&moved.ticker, moved.window)?.shown_as(Unit::Change);
        let template = format!("{} {{}} {}", moved.ticker, self.label(moved.window));
        Claim::calculation(from_ref(&moved.ticker), template, vec![figure], Vec::new(), evidence)
    }

    /// "AMD fell 7.3% and NVDA 6.9% on Wednesday." The moves share one window.
    pub fn movers(&self, window: Window, movers: &[(Ticker, Decimal)], evidence: &EvidenceSet) -> Option<Claim> {
        let (mut clauses, mut last_verb) = (Clauses::default(), "");
        for (ticker, percent) in movers {
            let verb = fell_or_rose(*percent);
            let words = if verb == last_verb { format!("{ticker} {{}}") } else { format!("{ticker} {verb} {{}}") };
            clauses.add(words, self.change(ticker, window), Unit::Size, evidence);
            last_verb = verb;
        }
        let tickers: Vec<Ticker> = movers.iter().map(|(ticker, _)| ticker.clone()).collect();
        clauses.claim(&tickers, |words| format!("{} {}.", and(words), self.when(window)), evidence)
    }

    /// "No move was flagged; the largest on Tuesday was AMD's -1.9%."
    pub fn calm(&self, largest: &Ticker, evidence: &EvidenceSet) -> Option<Claim> {
        let template = format!("No move was flagged; the largest {} was {largest}'s {{}}.", self.when(Window::Session));
        let figure = self.change(largest, Window::Session)?.shown_as(Unit::Change);
        Claim::calculation(from_ref(largest), template, vec![figure], Vec::new(), evidence)
    }

    /// "The sector fell too (SMH -4.2%)." Where there is no sector fund, the market's stands in.
    pub fn with_the_group(&self, window: Window, rules: &Rules, evidence: &EvidenceSet) -> Option<Claim> {
        let (fund, group) = group_fund(rules)?;
        let change = self.change(fund, window)?;
        let template = format!("The {group} {} too ({fund} {{}}).", fell_or_rose(change.work(evidence)?.value));
        Claim::calculation(&[], template, vec![change.shown_as(Unit::Change)], Vec::new(), evidence)
    }

    /// "MRVL lagged the group (SMH) by 2.7 points."
    pub fn against_the_group(
        &self,
        ticker: &Ticker,
        window: Window,
        rules: &Rules,
        evidence: &EvidenceSet,
    ) -> Option<Claim> {
        let (fund, _) = group_fund(rules)?;
        let gap = self.change(ticker, window)?.minus(self.change(fund, window)?);
        let verb = if gap.work(evidence)?.value.is_sign_negative() { "lagged" } else { "outpaced" };
        let template = format!("{ticker} {verb} the group ({fund}) by {{}} points.");
        Claim::calculation(from_ref(ticker), template, vec![gap.shown_as(Unit::Magnitude)], Vec::new(), evidence)
    }

    /// "A 3.1-sigma fall, on 5.0x normal volume, to its lowest close in a year ($41.20)."
    pub fn how_unusual(&self, moved: &Move, evidence: &EvidenceSet) -> Option<Claim> {
        let (formula, noun) =
            (|statistic| self.formula(&moved.ticker, moved.window, statistic), fall_or_rise(moved.percent));
        let mut clauses = Clauses::default();
        clauses.add(format!("A {noun} of {{}} sigma"), formula(Statistic::Sigma), Unit::Magnitude, evidence);
        if clauses.words.is_empty() {
            let words = format!("A {noun} of {{}}, with too little history to say how unusual that is");
            clauses.add(words, formula(Statistic::Change), Unit::Size, evidence);
        }
        let is_notable = |volume: &Formula| volume.work(evidence).is_some_and(|worked| worked.value >= NOTABLE_VOLUME);
        clauses.add(
            "on {} normal volume",
            formula(Statistic::RelativeVolume).filter(is_notable),
            Unit::Times,
            evidence,
        );
        let extreme = if moved.percent.is_sign_negative() { "lowest" } else { "highest" };
        clauses.add(
            format!("to its {extreme} close in a year ({{}})"),
            formula(Statistic::YearExtreme),
            Unit::dollars(),
            evidence,
        );
        clauses.claim(from_ref(&moved.ticker), |words| format!("{}.", words.join(", ")), evidence)
    }
}

pub fn group_fund(rules: &Rules) -> Option<(&Ticker, &'static str)> {
    let funds = &rules.universe.benchmarks;
    funds.sector.as_ref().map(|fund| (fund, "sector")).or(funds.market.as_ref().map(|fund| (fund, "market")))
}
