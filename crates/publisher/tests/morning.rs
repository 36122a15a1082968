//! An invented morning, built claim by claim.

use std::sync::LazyLock;

use chrono::NaiveDate;
use critic::Admitted;
use dawnbrief_publisher::{Page, Publisher};
use domain::{
    Ticker, Time,
    brief::{Item, Priced, Role, Section, Sentence, Status, Subject},
    calendar::Calendar,
    claim::{Claim, ClaimId, ClaimRow, Confidence},
    evidence::{Clearance, Evidence, EvidenceKind, EvidenceSet, Provenance, Trust},
    formula::Formula,
    gap::{Gap, GapId, GapKind, Severity},
    measure::{Interval, Measure, Statistic},
    moves::{Cause, Move, Split, Window},
    number::Unit,
    prices::{Bar, Prices},
    rules::Rules,
    run::{CompanyReport, Run, RunKind, Stop, StopReason},
    source::{Check, Need, Outcome},
    time,
};
use rust_decimal::{Decimal, dec};

pub const RELEASE: &str = "Revenue was $9.4B vs $9.1B a year ago.";
pub const NOTE: &str = "We model memory prices down 10%.";

pub struct Morning {
    pub run: Run,
    pub evidence: EvidenceSet,
}

fn day(day: u32) -> NaiveDate {
    NaiveDate::from_ymd_opt(2027, 3, day).expect("a day in March")
}

fn at(date: u32, hour: u32, minute: u32) -> Time {
    time::at(day(date), time::clock(hour, minute))
}

pub fn story(publisher: &str, url: &str) -> Provenance {
    Provenance {
        kind: EvidenceKind::News,
        issuer: None,
        title: "Results".into(),
        publisher: publisher.into(),
        url: url.into(),
        published_at: Some(at(9, 16, 5)),
        first_seen: at(10, 5, 30),
        trust: Trust::High,
        clearance: Clearance::Public,
    }
}

pub fn publisher() -> &'static Publisher {
    static PUBLISHER: LazyLock<Publisher> = LazyLock::new(|| Publisher::new(&Default::default()).unwrap());
    &PUBLISHER
}

impl Morning {
    pub fn empty() -> Self {
        Self { run: Run::new("2027-03-10", RunKind::Daily, "Widgets", at(10, 5, 30)), evidence: EvidenceSet::default() }
    }

    /// Something of every kind, with one sentence from an internal note.
    pub fn usual() -> Self {
        let mut morning = Self::empty();
        morning.run.quality = vec!["3 of 3 feeds current".into(), "1 open gap".into()];
        let release = morning.quote(story("Meridell Wire", "https://example.com/results"), RELEASE);
        let ours = Provenance { kind: EvidenceKind::Note, clearance: Clearance::Internal, ..story("Our note", "a.md") };
        let note = morning.quote(ours, NOTE);
        let why =
            morning.claim(Claim::inference(&[], "Margins could fall.", vec![release.clone(), note.clone()], vec![]));
        let (gap, unknown) = morning.gap("A broker note is not licensed.");
        let question = morning.claim(Claim::uncertainty(&[], "Is the note on a terminal?", vec![gap], vec![]));
        let mover = morning.company("NVDA", Status::Material, dec!(93.1));
        let quiet =
            vec![morning.company("AMD", Status::None, dec!(99.9)), morning.company("MU", Status::None, dec!(100.3))];
        let tickers = vec![mover.ticker.clone(), quiet[1].ticker.clone()];
        morning.run.moves.push(Move {
            ticker: mover.ticker.clone(),
            window: Window::Session,
            interval: Interval::Session { from: day(8), to: day(9) },
            percent: dec!(-6.9),
            sigma: Some(dec!(-3.1)),
            split: Some(Split { market: dec!(-1.2), factor: dec!(0), sector: dec!(0.8), own: dec!(-6.5) }),
            with_sector: false,
            halfway_at: None,
            cause: Cause::Named,
            claims: vec![release.clone()],
        });
        morning.item(Section::Summary, Subject::Plain, &[(Role::Fact, &release)]);
        let theme = Subject::Theme { name: "memory pricing".into(), tickers, day: 2 };
        morning.item(Section::Themes, theme, &[(Role::Fact, &note), (Role::WhyItMatters, &why)]);
        let material = Subject::Companies { status: Status::Material, companies: vec![mover] };
        morning.item(Section::Companies, material, &[(Role::Cause(Cause::Named), &release)]);
        morning.item(Section::Companies, Subject::Companies { status: Status::None, companies: quiet }, &[]);
        morning.item(Section::Gaps, Subject::Gap(gap), &[(Role::Fact, &unknown)]);
        morning.item(Section::Questions, Subject::Plain, &[(Role::Fact, &question)]);
        morning
    }

    pub fn partial(mut self) -> Self {
        self.run.stops.push(Stop { reason: StopReason::FeedDown, detail: "SEC filings unavailable".into() });
        self
    }

    pub fn claim(&mut self, claim: Claim) -> ClaimId {
        let id = claim.id.clone();
        self.run.claims.insert(id.clone(), ClaimRow { claim, confidence: Confidence::High, rejected: None });
        id
    }

    pub fn quote(&mut self, from: Provenance, sentence: &str) -> ClaimId {
        const BEFORE: &str = "The quarter has ended. ";
        let attribution = format!("{} says", from.publisher);
        let source = self.evidence.add(Evidence::new(from, format!("{BEFORE}{sentence} A call follows.")));
        let passage = source.passage(BEFORE.len()..BEFORE.len() + sentence.len());
        self.claim(Claim::quote(&[], attribution, passage, &self.evidence).expect("a stored passage"))
    }

    /// A gap, and a claim that states it.
    pub fn gap(&mut self, text: &str) -> (GapId, ClaimId) {
        let id = GapId(self.run.gaps.len() as u32 + 1);
        self.run
            .gaps
            .push(Gap { id, ..Gap::new(text, (GapKind::LicenceBlock, Severity::High), &[], text, "a licence") });
        (id, self.claim(Claim::uncertainty(&[], text, vec![id], vec![])))
    }

    /// A company that closed at `close` after 100 the day before.
    pub fn company(&mut self, symbol: &str, status: Status, close: Decimal) -> Priced {
        let ticker: Ticker = symbol.parse().expect("a ticker");
        let days = std::iter::successors(Some(day(9)), |date| Some(Calendar::default().previous(*date)));
        let closes = [close, dec!(100)].into_iter().chain((0..30).map(|back| Decimal::from(95 + back * 7 % 9)));
        let mut bars: Vec<Bar> = days.zip(closes).map(|(date, close)| Bar { date, close, volume: None }).collect();
        bars.reverse();
        let from = Provenance { kind: EvidenceKind::Prices, published_at: None, ..story("Exchange feed", symbol) };
        let prices = self.evidence.add(Evidence::of_prices(from, Prices { bars, ..Prices::empty(ticker.clone()) }));
        let interval = Interval::Session { from: day(8), to: day(9) };
        let change = Formula::Market(Measure { prices: prices.id.clone(), interval, statistic: Statistic::Change });
        let figures = vec![change.shown_as(Unit::Change)];
        let price = Claim::calculation(&[], format!("{symbol} {{}}"), figures, vec![], &self.evidence);
        let check = Check {
            need: Need::Filings,
            source: "Filings feed".into(),
            supplementary: false,
            outcome: Outcome::None,
            problem: None,
        };
        self.run.companies.push(CompanyReport {
            ticker: ticker.clone(),
            name: format!("{symbol} Inc."),
            status,
            checks: vec![check],
            prices: Some(prices.id.clone()),
        });
        Priced { ticker, price: Some(self.claim(price.expect("two closes"))) }
    }

    pub fn item(&mut self, section: Section, subject: Subject, sentences: &[(Role, &ClaimId)]) {
        let sentences = sentences.iter().map(|(role, claim)| Sentence { claim: (*claim).clone(), role: *role });
        self.run.items.push(Item { section, subject, sentences: sentences.collect() });
    }

    pub fn admitted(&self) -> Admitted {
        static RULES: LazyLock<Rules> = LazyLock::new(Rules::built_in);
        Admitted::new(self.run.clone(), self.evidence.clone(), &RULES).expect("sound claims")
    }

    pub fn page(&self) -> Page {
        Page::new(&self.admitted(), Clearance::Internal)
    }

    pub fn markdown(&self) -> String {
        publisher().markdown(&self.page())
    }
}
