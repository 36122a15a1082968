//! Breaks lines of text into rows of a given width.

use super::style::{ACCENT, Colour, DOWN, Style, UP};
use crate::page::{Line, Phrase, Sign, signed_words};

/// A row's height over its type size.
const LEADING: f32 = 1.28;
const MARKER_SCALE: f32 = 0.8;

/// A strip of a column.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// Left out at the top of a column.
    pub space_above: f32,
    pub height: f32,
    /// Whether a column may start with it.
    pub may_start: bool,
    /// The marker that leads here.
    pub anchor: Option<String>,
    pub texts: Vec<Text>,
    pub strokes: Vec<Stroke>,
}

#[derive(Clone, Debug)]
pub struct Text {
    pub x: f32,
    pub text: String,
    pub style: Style,
    pub link: Option<Link>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Link {
    Web(String),
    Anchor(String),
}

/// A line through points, measured from the row's top left.
#[derive(Clone, Debug)]
pub struct Stroke {
    pub points: Vec<(f32, f32)>,
    pub width: f32,
    pub colour: Colour,
}

impl Text {
    pub fn new(text: impl Into<String>, style: Style) -> Self {
        Self { x: 0.0, text: text.into(), style, link: None }
    }

    pub fn at(self, x: f32) -> Self {
        Self { x, ..self }
    }

    pub fn width(&self) -> f32 {
        self.style.width(&self.text)
    }
}

impl Row {
    pub fn of(texts: Vec<Text>, style: Style) -> Self {
        Self { height: style.size * LEADING, texts, ..Self::default() }
    }

    /// Joins the text to the one before it where it can, which keeps the file small and its text searchable.
    fn push(&mut self, text: Text) {
        match self.texts.last_mut() {
            Some(last) if last.style == text.style && last.link == text.link => last.text += &text.text,
            _ => self.texts.push(text),
        }
    }
}

/// The rows of a line, between `indent` and `width`. A column breaks it only with three rows on each side.
pub fn wrap(line: &Line, style: Style, indent: f32, width: f32) -> Vec<Row> {
    let (mut rows, mut row, mut x) = (Vec::new(), Row::of(Vec::new(), style), indent);
    let words = words(line, style).into_iter().flat_map(|word| cut_to(word, width - indent));
    for word in words {
        let inked = word.iter().map(Text::width).sum::<f32>() - style.width(" ");
        if x > indent && x + inked > width {
            rows.push(std::mem::replace(&mut row, Row::of(Vec::new(), style)));
            x = indent;
        }
        for text in word {
            let advance = text.width();
            row.push(text.at(x));
            x += advance;
        }
    }
    rows.push(row);
    let count = rows.len();
    for (index, row) in rows.iter_mut().enumerate() {
        row.may_start = index == 0 || (index >= 3 && index + 3 <= count);
    }
    rows
}

/// What stays together on a row, each with the space after it. A phrase's markers stay with its last word.
fn words(line: &Line, style: Style) -> Vec<Vec<Text>> {
    let opening = line.opening.iter().flat_map(|phrase| phrase_words(phrase, style.bold()));
    let body = line.body.iter().flat_map(|phrase| phrase_words(phrase, style));
    let link = line.link.iter().map(|address| {
        vec![Text { link: Some(Link::Web(address.clone())), ..Text::new(address, style.coloured(ACCENT)) }]
    });
    opening.chain(body).chain(link).collect()
}

fn phrase_words(phrase: &Phrase, style: Style) -> Vec<Vec<Text>> {
    let coloured = |(piece, sign): (&str, Option<Sign>)| match sign {
        Some(Sign::Up) => Text::new(piece, style.coloured(UP)),
        Some(Sign::Down) => Text::new(piece, style.coloured(DOWN)),
        None => Text::new(piece, style),
    };
    let mut words: Vec<Vec<Text>> = Vec::new();
    for word in phrase.text.split_whitespace() {
        let pieces = signed_words(word).map(coloured);
        match words.last_mut() {
            // A change that starts a row could be taken for the next company's.
            Some(last) if signed_words(word).any(|(_, sign)| sign.is_some()) => {
                last.extend([Text::new(" ", style)].into_iter().chain(pieces));
            }
            _ => words.push(pieces.collect()),
        }
    }
    if let Some(last) = words.last_mut() {
        if let Some(first) = phrase.markers.split(',').next().filter(|marker| !marker.is_empty()) {
            let small = Style::plain(style.size * MARKER_SCALE).coloured(ACCENT);
            let link = Some(Link::Anchor(first.to_owned()));
            last.push(Text { link, ..Text::new(format!(" [{}]", phrase.markers), small) });
        }
        last.push(Text::new(&phrase.tail, style));
    }
    words.iter_mut().for_each(|word| word.push(Text::new(" ", style)));
    words
}

/// A word that is wider than a row, such as an address, may break after any character.
fn cut_to(word: Vec<Text>, width: f32) -> Vec<Vec<Text>> {
    if word.iter().map(Text::width).sum::<f32>() <= width {
        return vec![word];
    }
    let letter = |text: &Text, letter: char| vec![Text { link: text.link.clone(), ..Text::new(letter, text.style) }];
    word.iter().flat_map(|text| text.text.chars().map(move |character| letter(text, character))).collect()
}
