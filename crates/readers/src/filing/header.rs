//! The SGML header of a full submission.

use chrono::NaiveDateTime;
use domain::{Time, time};

use super::words::FORMS;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header {
    pub form: String,
    pub accession: String,
    pub accepted: Option<Time>,
    /// The name of the company that the filing is about.
    pub company: String,
    /// The name of the first filer.
    pub filed_by: String,
    /// CIKs of those who filed: the company itself, or the owners and holders who report on it.
    pub filers: Vec<u64>,
    /// The CIK of the issuer or subject company, on an ownership form.
    pub subject: Option<u64>,
    /// Numbers such as "2.02". EDGAR lists titles here; an unknown one is left out.
    pub items: Vec<String>,
}

impl Header {
    /// Enough of a submission's start to hold its header.
    pub const BYTES: usize = 64 * 1024;

    /// `None` unless `bytes` start a full submission. They may stop anywhere.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let start = String::from_utf8_lossy(&bytes[..bytes.len().min(Self::BYTES)]);
        let mut header = Self::default();
        let mut is_subject = false;
        for line in start.lines().map(str::trim).take_while(|line| *line != "<DOCUMENT>") {
            let Some((key, value)) = line.split_once([':', '>']) else { continue };
            let value = value.trim();
            match key {
                "<ACCEPTANCE-DATETIME" => header.accepted = accepted(value),
                "ACCESSION NUMBER" => header.accession = value.into(),
                "CONFORMED SUBMISSION TYPE" => header.form = value.into(),
                "ITEM INFORMATION" => header.items.extend(item_number(value)),
                "ISSUER" | "SUBJECT COMPANY" => is_subject = true,
                "FILER" | "FILED BY" | "REPORTING-OWNER" => is_subject = false,
                "COMPANY CONFORMED NAME" if is_subject => header.company = value.into(),
                "COMPANY CONFORMED NAME" if header.filed_by.is_empty() => header.filed_by = value.into(),
                "CENTRAL INDEX KEY" if is_subject => header.subject = value.parse().ok(),
                "CENTRAL INDEX KEY" => header.filers.extend(value.parse::<u64>()),
                _ => {}
            }
        }
        if header.company.is_empty() {
            header.company.clone_from(&header.filed_by);
        }
        (!header.form.is_empty()).then_some(header)
    }

    /// Whether the filing is about one of these companies, and not merely by one as the holder of another's shares.
    pub fn is_about(&self, ciks: &[u64]) -> bool {
        match self.subject {
            Some(subject) => ciks.contains(&subject),
            None => self.filers.iter().any(|filer| ciks.contains(filer)),
        }
    }
}

/// The header gives the New York clock.
fn accepted(digits: &str) -> Option<Time> {
    let local = NaiveDateTime::parse_from_str(digits, "%Y%m%d%H%M%S").ok()?;
    Some(time::at(local.date(), local.time()))
}

fn item_number(title: &str) -> Option<String> {
    let title = title.to_lowercase();
    let (number, _) = FORMS.table("items").find(|(_, starts)| starts.iter().any(|start| title.starts_with(start)))?;
    Some(number.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_new_york_clock_and_numbers_the_items() {
        let header = Header::parse(
            b"<ACCEPTANCE-DATETIME>20310612162130\nACCESSION NUMBER:\t0000000007-31-000001\n\
              CONFORMED SUBMISSION TYPE:\t8-K\nITEM INFORMATION:\tResults of Operations and Financial Condition\n\
              FILER:\n\tCENTRAL INDEX KEY:\t0000000007\n",
        )
        .unwrap();
        assert_eq!(header.accepted.map(time::rfc3339).unwrap(), "2031-06-12T16:21:30-04:00");
        assert_eq!(header.items, ["2.02"]);
        assert!(header.is_about(&[7]));
    }

    #[test]
    fn an_ownership_form_is_about_its_issuer_and_not_its_owner() {
        let header = Header::parse(
            b"CONFORMED SUBMISSION TYPE: 4\nREPORTING-OWNER:\nCENTRAL INDEX KEY: 7\nISSUER:\nCENTRAL INDEX KEY: 8\n",
        )
        .unwrap();
        assert!(header.is_about(&[8]) && !header.is_about(&[7]));
    }
}
