//! The documents in a full submission, and which of them are worth reading.

use domain::text::{Span, count_words};

use super::{Header, MOST_DOCUMENT_BYTES, ReadError};
use crate::html::Page;

/// An exhibit of pictures with fewer words than this has its content in the pictures.
const FEWEST_WORDS: usize = 25;

pub struct Submission<'a> {
    /// Empty for a single document.
    pub header: Header,
    pub main: Document<'a>,
    exhibits: Vec<Document<'a>>,
    /// Whether the file stops before the submission does.
    is_cut: bool,
}

#[derive(Clone, Copy)]
pub struct Document<'a> {
    /// "8-K", "EX-99.1". Empty for a file without EDGAR's wrapper.
    kind: &'a str,
    pub body: &'a str,
}

pub struct LaidOut {
    pub page: Page,
    pub main: Span,
    pub exhibits: Vec<Span>,
    pub unreadable: Vec<String>,
}

impl<'a> Submission<'a> {
    pub fn split(source: &'a str) -> Result<Self, ReadError> {
        let source = source.trim_start_matches('\u{feff}').trim();
        let header = Header::parse(source.as_bytes());
        if header.is_none() && !source.starts_with("<DOCUMENT>") {
            let is_cut = has_at_start(source, "<html") && !has_at_end(source, "</html>");
            let main = Document { kind: "", body: source };
            return Ok(Self { header: Header::default(), main, exhibits: Vec::new(), is_cut });
        }
        let header = header.unwrap_or_default();
        let mut documents: Vec<Document> = source.split("<DOCUMENT>").skip(1).filter_map(Document::parse).collect();
        if documents.is_empty() {
            return Err(ReadError::Damaged("no document follows the header".into()));
        }
        let main = documents.remove(documents.iter().position(|document| document.kind == header.form).unwrap_or(0));
        let is_cut = !source.ends_with("</DOCUMENT>") && !has_at_end(source, "</sec-document>");
        documents.retain(|document| document.kind.starts_with("EX-99") || document.kind.starts_with("EX-13"));
        Ok(Self { header, main, exhibits: documents, is_cut })
    }

    pub fn form(&self) -> String {
        if self.header.form.is_empty() { self.main.kind } else { &self.header.form }.into()
    }

    /// The main document, if it is data and not a page.
    pub fn xml(&self) -> Option<&'a str> {
        let body = self.main.body.strip_prefix("<XML>").unwrap_or(self.main.body).trim_start();
        let is_xml = body.starts_with("<?xml") || body.starts_with("<ownershipDocument");
        (is_xml && !has_at_start(body, "<html") && body.len() <= MOST_DOCUMENT_BYTES).then_some(body)
    }

    pub fn lay_out(&self) -> Result<LaidOut, ReadError> {
        let (encoded, readable): (Vec<&Document>, Vec<_>) = self.exhibits.iter().partition(|one| one.is_encoded());
        if readable.iter().fold(self.main.body.len(), |sum, exhibit| sum + exhibit.body.len()) > MOST_DOCUMENT_BYTES {
            return Err(ReadError::TooLarge(MOST_DOCUMENT_BYTES));
        }
        let mut page = Page::default();
        let main = if self.main.is_encoded() { 0..0 } else { self.main.push_to(&mut page) };
        if main.is_empty() {
            return Err(ReadError::Empty);
        }
        let (mut exhibits, mut unreadable) = (Vec::new(), Vec::new());
        for exhibit in &readable {
            let span = exhibit.push_to(&mut page);
            let has_pictures = || exhibit.body.contains("<img") || exhibit.body.contains("<IMG");
            match count_words(&page.text[span.clone()]) {
                0..FEWEST_WORDS if has_pictures() => unreadable.push(format!("{} is pictures", exhibit.kind)),
                0 => unreadable.push(format!("{} is empty", exhibit.kind)),
                _ => exhibits.push(span),
            }
        }
        // A PDF beside a page of the same type is a courtesy copy.
        let kinds: std::collections::HashSet<&str> = readable.iter().map(|exhibit| exhibit.kind).collect();
        let lone = encoded.iter().filter(|exhibit| !kinds.contains(exhibit.kind));
        unreadable.extend(lone.map(|exhibit| format!("{} is a PDF or picture", exhibit.kind)));
        unreadable.extend(self.is_cut.then(|| "the file is cut short".into()));
        Ok(LaidOut { page, main, exhibits, unreadable })
    }
}

impl<'a> Document<'a> {
    fn parse(wrapped: &'a str) -> Option<Self> {
        let (fields, body) = wrapped.split_once("<TEXT>")?;
        let kind = fields.split_once("<TYPE>")?.1.split(['\n', '<']).next()?.trim();
        Some(Self { kind, body: body.rsplit_once("</TEXT>").map_or(body, |(body, _)| body).trim() })
    }

    fn is_encoded(&self) -> bool {
        ["<PDF>", "begin 644 ", "%PDF"].iter().any(|start| self.body.starts_with(start))
    }

    fn push_to(&self, page: &mut Page) -> Span {
        let start = page.text.len();
        if ["<html", "<body", "<div", "<p>", "<p ", "<font", "<tr"].iter().any(|tag| has_at_start(self.body, tag)) {
            page.push_html(self.body);
        } else {
            page.push_plain(self.body);
        }
        start..page.text.len()
    }
}

/// How far into a file its opening marks are looked for.
const EDGE: usize = 4096;

fn has_at_start(text: &str, mark: &str) -> bool {
    text[..text.floor_char_boundary(EDGE)].to_ascii_lowercase().contains(mark)
}

fn has_at_end(text: &str, mark: &str) -> bool {
    text[text.floor_char_boundary(text.len().saturating_sub(200))..].to_ascii_lowercase().contains(mark)
}
