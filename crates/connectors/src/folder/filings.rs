//! `filings/`: full submissions, known by their headers until one is asked for.

use domain::{
    Ticker, Time,
    rules::universe::{Company, Universe},
    source::{Answer, File, Problem},
};
use readers::filing::Header;

use super::listing::Entry;
use crate::providers::no_cik;

pub struct Filings {
    /// Oldest first.
    known: Vec<Filing>,
    unreadable: Vec<(Option<Ticker>, Problem)>,
}

struct Filing {
    entry: Entry,
    header: Header,
    accepted: Time,
    tickers: Vec<Ticker>,
}

impl Filings {
    pub fn index(files: &[Entry], universe: &Universe) -> Self {
        let mut filings = Self { known: Vec::new(), unreadable: Vec::new() };
        for entry in files {
            match Filing::read(entry, universe) {
                Ok(filing) => filings.known.push(filing),
                Err(problem) => filings.unreadable.push((entry.ticker().map(|(ticker, _)| ticker), problem)),
            }
        }
        filings.known.sort_by_key(|filing| filing.accepted);
        filings
    }

    pub fn since(&self, universe: &Universe, ticker: &Ticker, since: Time, as_of: Time) -> Result<Answer, Problem> {
        let mut answer = Answer::default();
        let window = || self.known.iter().filter(|filing| since < filing.accepted && filing.accepted <= as_of);
        for filing in window().filter(|filing| filing.tickers.contains(ticker)) {
            match filing.file(ticker) {
                Ok(file) if answer.files.iter().any(|other| other.content.hash == file.content.hash) => {}
                Ok(file) => answer.files.push(file),
                Err(problem) => answer.incomplete.push(problem),
            }
        }
        for (named, problem) in &self.unreadable {
            match named {
                Some(named) if named == ticker => answer.incomplete.push(problem.clone()),
                Some(named) if universe.company(named).is_some() => {}
                _ => answer.skipped.push(problem.clone()),
            }
        }
        let lacks_cik = universe.company(ticker).is_some_and(|company| company.ciks.is_empty());
        if lacks_cik && window().any(|filing| filing.tickers.is_empty()) {
            answer.incomplete.push(no_cik(ticker));
        }
        Ok(answer)
    }

    pub fn prior(&self, ticker: &Ticker, form: &str, item: Option<&str>, before: Time) -> Result<Answer, Problem> {
        let prior = self.known.iter().rfind(|Filing { header, accepted, tickers, .. }| {
            let has_item = item.is_none_or(|item| header.items.iter().any(|own| own == item));
            *accepted < before && header.form == form && has_item && tickers.contains(ticker)
        });
        Ok(Answer { files: Vec::from_iter(prior.map(|filing| filing.file(ticker)).transpose()?), ..Answer::default() })
    }
}

impl Filing {
    fn read(entry: &Entry, universe: &Universe) -> Result<Self, Problem> {
        let header = Header::parse(&entry.head(Header::BYTES as u64)?);
        let (accepted, header) = header.and_then(|header| Some((header.accepted?, header))).ok_or_else(|| {
            entry.problem("has no EDGAR header with an acceptance time", "Save the complete submission text file")
        })?;
        let named = entry.ticker().map(|(ticker, _)| ticker);
        let owns = |company: &&Company| {
            header.is_about(&company.ciks) || (company.ciks.is_empty() && named.as_ref() == Some(&company.ticker))
        };
        let tickers = universe.companies.iter().filter(owns).map(|company| company.ticker.clone()).collect();
        Ok(Self { entry: entry.clone(), header, accepted, tickers })
    }

    fn file(&self, ticker: &Ticker) -> Result<File, Problem> {
        let mut file = self.entry.file(self.entry.bytes()?);
        if !file.url.contains(&self.header.accession) {
            file.url = format!("file:filings/{}/{}", self.header.accession, file.name);
        }
        Ok(File { ticker: Some(ticker.clone()), published_at: Some(self.accepted), ..file })
    }
}
