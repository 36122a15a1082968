//! A scratch desk with an invented data folder, and the built program to run on it.
//!
//! The morning is Wednesday 10 March 2027, so the last session is Tuesday's.

use std::{
    fs,
    io::Write,
    path::PathBuf,
    process::{Command, Output, Stdio},
};

use chrono::NaiveDate;
use domain::calendar::Calendar;
use serde_json::{Value, json};
use tempfile::TempDir;

pub const TODAY: &str = "2027-03-10";
pub const SESSION: &str = "2027-03-09";

const UNIVERSE: &str = r#"
name = "Test sector"
sector_words = ["chip", "chips", "chipmaker*", "semiconductor*"]
benchmarks = { market = "MKT", sector = "SECT" }
company = [
  { ticker = "KVRA", name = "Kavira", ciks = [101] },
  { ticker = "OSMN", name = "Osmund", ciks = [102] },
  { ticker = "VEXQ", name = "Vexquor", ciks = [103] },
]
watched = [{ name = "Halvex", group = "hyperscaler" }]
link = [{ from = "OSMN", relation = "supplier", to = ["KVRA"] }]
theme = [{ name = "Memory pricing", phrases = ["memory pric*"], matters = "Memory prices could move margins." }]
"#;

const REGISTRY: &str = r#"publishers = [
  { name = "Meridell Wire", trust = "high" },
  { name = "Corvane Journal", trust = "high" },
  { name = "Fabline Daily", trust = "medium" },
  { name = "Rackwatch", trust = "medium" },
  { name = "Brokerline", trust = "medium", access = "unlicensed" },
]"#;

pub struct Desk(TempDir);

impl Desk {
    /// Nothing but an empty folder.
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// KVRA, OSMN and VEXQ with the funds MKT and SECT. Nothing has moved, been filed or been reported.
    pub fn quiet() -> Self {
        let desk = Self::empty();
        desk.write("desk/rules/universe.toml", UNIVERSE).write("desk/rules/registry.toml", REGISTRY);
        for symbol in ["KVRA", "OSMN", "VEXQ", "MKT", "SECT"] {
            desk.prices(symbol, &[]);
        }
        fs::create_dir_all(desk.path("data/filings")).unwrap();
        for date in Calendar::default().previous(date(SESSION)).iter_days().take(25) {
            desk.story(&format!("{date}T01:00"), "Rackwatch", &format!("Weather for {date}"), "It stayed dry.");
        }
        desk
    }

    /// Under the scratch folder, which holds `desk/` and `data/`.
    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
        self
    }

    pub fn append(&self, path: &str, line: &str) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        writeln!(fs::File::options().append(true).create(true).open(self.path(path)).unwrap(), "{line}").unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Daily bars to the end of March that wobble by about 1% a day, close at 100 on Monday 8 March, and from then on
    /// change only by `moves`: a date and a percentage each.
    pub fn prices(&self, symbol: &str, moves: &[(&str, f64)]) -> &Self {
        self.wobbly_prices(symbol, 1.0, moves)
    }

    pub fn wobbly_prices(&self, symbol: &str, wobble: f64, moves: &[(&str, f64)]) -> &Self {
        let calendar = Calendar::default();
        let days = date("2026-11-02").iter_days().take(150).filter(|day| calendar.is_trading_day(*day));
        let phase: f64 = symbol.bytes().map(f64::from).sum();
        let (mut close, mut csv) = (100.0, String::from("date,close,volume\n"));
        for (index, day) in days.enumerate() {
            // All share one wave, so each has a beta near one, and each has a smaller wave of its own.
            let wave = (index as f64 * 2.0).sin() * 0.75 + (index as f64 * phase).sin() * 0.3;
            close *= 1.0 + moves.iter().find(|(on, _)| date(on) == day).map_or(0.0, |(_, percent)| percent / 100.0);
            let shown = if day < date("2027-03-08") { 100.0 + wave * wobble } else { close };
            csv += &format!("{day},{shown:.4},1000000\n");
        }
        self.write(&format!("data/prices/{symbol}.csv"), csv)
    }

    /// Each trade is a New York time such as "2027-03-10T05:25", a price and a volume.
    pub fn trades(&self, symbol: &str, trades: &[(&str, f64, u64)]) -> &Self {
        let rows = trades.iter().map(|(time, price, volume)| format!("{},{price},{volume}\n", new_york(time)));
        self.write(&format!("data/intraday/{symbol}.csv"), format!("time,price,volume\n{}", rows.collect::<String>()))
    }

    pub fn story(&self, time: &str, publisher: &str, title: &str, summary: &str) -> &Self {
        let url = format!("https://example.com/{}/{time}", publisher.replace(' ', "-"));
        let story = json!({ "published_at": new_york(time), "title": title, "summary": summary, "publisher": publisher, "url": url });
        self.append("data/news/stories.jsonl", &story.to_string())
    }

    /// An 8-K with one item, such as "8.01 Other Events", and one paragraph for each line of `body`.
    pub fn filing(&self, cik: u64, time: &str, item: &str, body: &str) -> &Self {
        let stamp = format!("{}00", time.replace(['-', 'T', ':'], ""));
        let (accession, title) = (format!("{cik:010}-27-{}", &stamp[6..12]), item.split_once(' ').unwrap().1);
        let body: String = body.lines().map(|line| format!("<p>{line}</p>\n")).collect();
        let submission = format!(
            "<SEC-DOCUMENT>{accession}.txt\n<SEC-HEADER>\n<ACCEPTANCE-DATETIME>{stamp}\nACCESSION NUMBER:\t{accession}\n\
             CONFORMED SUBMISSION TYPE:\t8-K\nITEM INFORMATION:\t{title}\nFILER:\n\tCOMPANY CONFORMED NAME:\tTEST CO\n\
             \tCENTRAL INDEX KEY:\t{cik:010}\n</SEC-HEADER>\n<DOCUMENT>\n<TYPE>8-K\n<FILENAME>a.htm\n<TEXT>\n\
             <html><body><p>FORM 8-K</p>\n<p>Item {item}</p>\n{body}<p>SIGNATURE</p></body></html>\n</TEXT>\n</DOCUMENT>\n"
        );
        self.write(&format!("data/filings/{accession}.txt"), submission)
    }

    /// The program, in the scratch folder, with none of the caller's keys or proxies.
    pub fn program(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dawnbrief"));
        command.current_dir(self.0.path()).env_clear().stdin(Stdio::null()).args(["--desk", "desk"]).args(args);
        command
    }

    pub fn call(&self, args: &[&str]) -> Ran {
        Ran::from(self.program(args).output().unwrap())
    }

    /// `run` on the data folder as of a date or time.
    pub fn run(&self, as_of: &str, options: &[&str]) -> Brief {
        self.call(&[&["run", "--data", "data", "--json", "--as-of", as_of], options].concat()).brief()
    }

    pub fn morning(&self) -> Brief {
        self.run(TODAY, &[])
    }

    pub fn daily(&self, date: &str) -> Brief {
        self.run(date, &["--daily"])
    }

    /// The rows of `leads`, `claims` or `gaps` for the last run.
    pub fn ledger(&self, name: &str) -> Vec<Value> {
        self.call(&[name, "--json"]).json().as_array().unwrap().clone()
    }
}

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {}\n{}", self.stdout, self.stderr))
    }

    pub fn brief(&self) -> Brief {
        let json = self.json();
        let path = json["files"]["markdown"].as_str().unwrap_or_else(|| panic!("no brief: {}", self.stderr));
        Brief { status: self.status, markdown: fs::read_to_string(path).unwrap(), json }
    }
}

pub struct Brief {
    pub status: i32,
    pub json: Value,
    pub markdown: String,
}

impl Brief {
    /// Everything above the appendix.
    pub fn page(&self) -> &str {
        self.markdown.split("## Source appendix").next().unwrap()
    }

    pub fn section(&self, heading: &str) -> &str {
        let rest =
            self.markdown.split(&format!("## {heading}\n")).nth(1).unwrap_or_else(|| panic!("{}", self.markdown));
        rest.split("\n## ").next().unwrap().trim()
    }

    pub fn status_of(&self, ticker: &str) -> &str {
        self.list("companies").iter().find(|company| company["ticker"] == ticker).unwrap()["status"].as_str().unwrap()
    }

    /// The percentage and cause of a flagged move in the window "session" or "overnight".
    pub fn moved(&self, ticker: &str, window: &str) -> Option<(f64, &str)> {
        let found = self.list("moves").iter().find(|moved| moved["ticker"] == ticker && moved["window"] == window)?;
        Some((found["percent"].as_f64().unwrap(), found["cause"].as_str().unwrap()))
    }

    pub fn list(&self, name: &str) -> &[Value] {
        self.json[name].as_array().unwrap()
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.page().contains(words), "{words:?} is not in:\n{}", self.markdown);
        self
    }

    #[track_caller]
    pub fn never_says(&self, words: &str) -> &Self {
        assert!(!self.page().contains(words), "{words:?} is in:\n{}", self.markdown);
        self
    }
}

fn date(text: &str) -> NaiveDate {
    text.parse().unwrap()
}

fn new_york(time: &str) -> String {
    let (day, clock) = time.split_once('T').unwrap();
    domain::time::rfc3339(domain::time::at(date(day), clock.parse().unwrap()))
}
