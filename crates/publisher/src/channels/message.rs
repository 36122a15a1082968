//! What is said, in plain text. Each channel lays it out and escapes it in its own way.

use domain::{brief::PARTIAL_LINE, text::one_line};
use url::Url;

use crate::Page;

pub(super) const LINK_LABEL: &str = "Open the full brief";
/// In characters, so that the opening alone fits every channel however it is escaped.
const LONGEST_OPENING_LINE: usize = 400;

#[derive(Clone, Debug, Default)]
pub struct Message {
    /// The same on every try at one message, and different for any other.
    pub key: String,
    /// A document's name.
    pub title: String,
    pub partial: bool,
    /// Words before the headline, such as "Late".
    pub labels: Vec<&'static str>,
    /// Makes sense alone on a lock screen.
    pub headline: String,
    /// A few short lines about the delivery itself.
    pub notes: Vec<String>,
    pub parts: Vec<Part>,
    pub link: Option<Url>,
    pub document: Option<Document>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Part {
    pub heading: String,
    /// Most important first.
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    /// Shown in bold. May be empty.
    pub opening: String,
    /// Follows the opening directly.
    pub text: String,
    /// A source's address, in a document.
    pub link: Option<String>,
}

/// The whole brief, for the channels that can carry it.
#[derive(Clone, Debug)]
pub struct Document {
    /// With markers and the appendix.
    pub parts: Vec<Part>,
    /// For the PDF.
    pub page: Page,
}

impl Message {
    /// The lines that come first and are never left out: the partial line, the headline and the notes.
    pub(super) fn opening(&self) -> Vec<String> {
        let partial = self.partial.then(|| PARTIAL_LINE.to_owned());
        partial.into_iter().chain([self.labelled_headline()]).chain(self.notes.iter().map(|note| clip(note))).collect()
    }

    /// One line for a notification or a subject.
    pub(super) fn preview(&self) -> String {
        self.opening()[..=usize::from(self.partial)].join(" ")
    }

    fn labelled_headline(&self) -> String {
        clip(&self.labels.iter().map(|label| format!("{label}. ")).chain([self.headline.clone()]).collect::<String>())
    }

    /// Lays out as many whole lines as `fits` allows. The parts take turns, so that a long one cannot push out the
    /// gaps at the end, and each says how many lines it left out.
    pub(super) fn fitted<T>(&self, lay_out: impl Fn(&[Part]) -> T, fits: impl Fn(&T) -> bool) -> T {
        let whole = lay_out(&self.parts);
        if fits(&whole) {
            return whole;
        }
        let first = |counts: &[usize]| -> Vec<Part> {
            self.parts.iter().zip(counts).map(|(part, count)| part.first(*count)).collect()
        };
        let mut counts = vec![0; self.parts.len()];
        let mut growing: Vec<usize> = (0..counts.len()).collect();
        while !growing.is_empty() {
            growing.retain(|&index| {
                counts[index] += 1;
                let grew = counts[index] <= self.parts[index].lines.len() && fits(&lay_out(&first(&counts)));
                counts[index] -= usize::from(!grew);
                grew
            });
        }
        lay_out(&first(&counts))
    }
}

impl Part {
    fn first(&self, count: usize) -> Self {
        let left_out = self.lines.len().saturating_sub(count);
        let rest = (left_out > 0).then(|| Line::plain(format!("{left_out} more in the full brief.")));
        Self { heading: self.heading.clone(), lines: self.lines.iter().take(count).cloned().chain(rest).collect() }
    }

    pub(super) fn text(&self) -> String {
        let text = |Line { opening, text, link }: &Line| match link {
            Some(link) => format!("{opening}{text} {link}"),
            None => format!("{opening}{text}"),
        };
        self.lines.iter().map(text).collect::<Vec<_>>().join("\n")
    }
}

impl Line {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

/// Cuts between words, so that no figure is shortened into another.
fn clip(text: &str) -> String {
    let line = one_line(text);
    match line.char_indices().nth(LONGEST_OPENING_LINE) {
        Some((end, _)) => format!("{} …", line[..end].rsplit_once(' ').map_or("", |(kept, _)| kept)),
        None => line,
    }
}

/// For Slack, and for text between HTML or XML tags.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Length as the chat services count it.
pub(super) fn units(text: &str) -> usize {
    text.encode_utf16().count()
}
