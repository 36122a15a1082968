//! A sentence as words, figures and marks.

use std::sync::LazyLock;

use domain::{
    quantity::{self, Quantity, Unit},
    text::Span,
};
use regex::{Captures, Regex};
use rust_stemmers::{Algorithm, Stemmer};

use super::lexicon::is_listed;

/// A word with its inner marks ("R&D", "U.S", "don't"), a short year ("'27") or a mark that parts clauses.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u:(?:FY|CY|Q[1-4]|[1-4]Q)\B)|(?i-u:(?:non|pre|anti|multi|e)-)?[\p{Alphabetic}0-9]+(?:[&.'’][\p{Alphabetic}0-9]+)*|['’][0-9]{2}|--|[,;:()—|?]| [-–] ")
        .expect("the pattern is valid")
});

/// A unit said after both ends of a range: "$3 per share to $3.20 per share".
static INNER_UNIT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)([0-9])( (?:per|a) (?:diluted |common )?(?:share|unit))( (?:to|and) \$[0-9])")
        .expect("the pattern is valid")
});

/// A figure given as a band: "low-to-mid single digits", "high teens", "mid-70s".
static BAND: LazyLock<Regex> = LazyLock::new(|| {
    let level = "(?:low|mid|high|upper)[- ]+(?:to[- ]+)?";
    Regex::new(&format!(
        r"(?i-u)\b(?:(?:{level})*(?:(?:single|double|triple)[- ]digits?|teens?)|(?:{level})+[1-9]0(?:s|%))"
    ))
    .expect("the pattern is valid")
});

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub span: Span,
    /// What its inflections share. For a figure or a year, its value.
    pub stem: String,
    pub kind: Kind,
    /// Whether it is in capitals among words that are not.
    pub is_acronym: bool,
    pub is_possessive: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Word,
    Mark,
    Year,
    Band,
    Figure(Quantity),
}

impl<'a> Token<'a> {
    fn new(text: &'a str, span: Span, stem: String, kind: Kind) -> Self {
        Self { text: &text[span.clone()], span, stem, kind, is_acronym: false, is_possessive: false }
    }

    pub fn is_word(&self) -> bool {
        self.kind == Kind::Word
    }

    pub fn is_percentage(&self) -> bool {
        matches!(&self.kind, Kind::Figure(found) if found.unit == Unit::Percent)
    }

    pub fn is_figure(&self) -> bool {
        matches!(self.kind, Kind::Band | Kind::Figure(_))
    }
}

pub fn tokens(sentence: &str) -> Vec<Token<'_>> {
    let bands = BAND.find_iter(sentence).map(|band| {
        let name = band.as_str().to_lowercase().replace("upper", "high").replace("to", "");
        let name = name.trim_end_matches(['s', '%']).replace(['-', ' '], "");
        Token::new(sentence, band.range(), name, Kind::Band)
    });
    let blanked = INNER_UNIT
        .replace_all(sentence, |found: &Captures| format!("{}{}{}", &found[1], " ".repeat(found[2].len()), &found[3]));
    let mut figures: Vec<Token> =
        bands.chain(quantity::find(&blanked).into_iter().filter_map(|found| figure(sentence, found))).collect();
    figures.sort_by_key(|figure| figure.span.start);
    figures.dedup_by(|later, earlier| later.span.start < earlier.span.end);

    let (mut tokens, mut at) = (Vec::new(), 0);
    for figure in figures {
        tokens.extend(words(sentence, at..figure.span.start));
        at = figure.span.end;
        tokens.push(figure);
    }
    tokens.extend(words(sentence, at..sentence.len()));
    if !sentence.contains(char::is_lowercase) {
        tokens.iter_mut().for_each(|token| token.is_acronym = false);
    }
    without_ticker_brackets(tokens)
}

/// "Acme (NYSE: ACME) rose" reads as "Acme ACME rose", so that the brackets part no clause.
fn without_ticker_brackets(tokens: Vec<Token>) -> Vec<Token> {
    let mut kept: Vec<Token> = Vec::with_capacity(tokens.len());
    for token in tokens {
        let open = match &kept[..] {
            _ if token.text != ")" => None,
            [.., open, ticker] if open.text == "(" && ticker.is_acronym => Some(kept.len() - 2),
            [.., open, _, colon, _] if open.text == "(" && colon.text == ":" => Some(kept.len() - 4),
            _ => None,
        };
        match open {
            Some(open) => drop(kept.drain(open..kept.len() - 1)),
            None => kept.push(token),
        }
    }
    kept
}

/// `None` for a number that is better read as a word: a label, a day, a short year or a count in a set phrase.
fn figure(sentence: &str, found: Quantity) -> Option<Token<'_>> {
    let before = &sentence[..found.span.start];
    let last_word = before.trim_end_matches([' ', '.']).rsplit(' ').next().unwrap_or_default();
    let is_bare = found.unit == Unit::Plain && !found.is_scaled;
    let is_short_year =
        found.span.len() == 2 && ["fiscal", "fy"].iter().any(|word| word.eq_ignore_ascii_case(last_word));
    if found.is_year() || (is_bare && is_short_year) {
        let year = format!("{}{}", if found.is_year() { "" } else { "20" }, found.value);
        return Some(Token::new(sentence, found.span, year, Kind::Year));
    }
    let in_phrase = found.is_spelled && (found.value == 1.into() || sentence[found.span.end..].starts_with(" months"));
    let is_label = is_listed("before_label", last_word) || before.ends_with(['\'', '’', '-']) || in_phrase;
    (!is_bare || !is_label).then(|| {
        Token::new(sentence, found.span.clone(), found.value.abs().normalize().to_string(), Kind::Figure(found))
    })
}

/// The words and marks within `span`.
pub fn words(text: &str, span: Span) -> impl Iterator<Item = Token<'_>> {
    let stemmer = Stemmer::create(Algorithm::English);
    WORD.find_iter(&text[span.clone()]).map(move |found| {
        let span = span.start + found.start()..span.start + found.end();
        let written = found.as_str();
        let digits = written.trim_start_matches(['\'', '’']);
        let is_attached = digits.len() < written.len() || text[..span.start].ends_with(char::is_alphanumeric);
        if is_attached && matches!(digits.len(), 2 | 4) && digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Token::new(text, span, format!("20{}", &digits[digits.len() - 2..]), Kind::Year);
        }
        if !written.starts_with(char::is_alphanumeric) {
            return Token::new(text, span, written.trim().to_owned(), Kind::Mark);
        }
        let (word, ending) = written.rsplit_once(['\'', '’']).filter(|(_, end)| end.len() < 3).unwrap_or((written, ""));
        let word = match ending {
            "t" => "not",
            "ll" => "will",
            _ if word.starts_with(|c: char| c.is_ascii_digit()) => {
                ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word)
            }
            _ => word,
        };
        Token {
            text: word,
            span,
            stem: stemmer.stem(&word.to_lowercase().replace('-', "")).into_owned(),
            kind: Kind::Word,
            is_acronym: word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_uppercase()),
            is_possessive: ending == "s",
        }
    })
}
