//! A sentence, label or header as a row of word kinds. A word that no list knows is `Other`, and is what stops a
//! segment's revenue from passing as the company's.

use std::{cmp::Reverse, sync::LazyLock};

use domain::{
    quantity::{self, Quantity, Sign, Unit},
    text::Span,
    words::Phrases,
};

use super::{Basis, Length, Period, period};
use crate::filing::words::{self, FIGURES};

/// A longer sentence or cell is read no further.
const MOST_BYTES: usize = 1500;
/// Words of a company's name that may follow "attributable to".
const LONGEST_OWNER: usize = 8;

#[derive(Clone, Debug)]
pub struct Token {
    pub span: Span,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Head(Head),
    PerShare,
    Basic,
    Diluted,
    /// "Percent of revenue", which makes a margin of the row above.
    ShareOfRevenue,
    Basis(Basis),
    /// "On a non-GAAP basis", which holds for the rest of its sentence.
    BasisWord,
    Period(Period),
    NextQuarter,
    Number(Quantity),
    /// A power of ten.
    Scale(u32),
    Currency(&'static str),
    /// Leads from a change to a level: "up 5% to $2 billion".
    Link,
    /// Not a filler, as "cost of revenue" is no revenue.
    Of,
    Past,
    /// Leads to a change: "up", "by".
    Change,
    /// Leads to another period's figure: "compared with".
    Comparison,
    Outlook,
    /// The end of a guided range, in a column header.
    Bound,
    Results,
    /// May stand before a subject: "reported".
    Opener,
    Today,
    /// Makes a figure hypothetical or partial: "excluding".
    Aside,
    /// Names part of a company: "segment".
    Part,
    Owner,
    And,
    Respectively,
    Filler,
    Comma,
    Stop,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Head {
    Revenue,
    Gross,
    Profit,
    Loss,
    Eps,
}

static WORDS: LazyLock<Phrases<Kind>> = LazyLock::new(|| {
    let listed =
        FIGURES.table("words").flat_map(|(name, list)| list.iter().map(move |word| (word.as_str(), kind(name))));
    Phrases::new(listed.chain(words::currencies().map(|(name, symbol)| (name, Kind::Currency(symbol)))))
});

fn kind(list: &str) -> Kind {
    let quarter = |quarter| Kind::Period(Period { quarter: Some(quarter), ..Period::lasting(Length::Quarter) });
    match list {
        "revenue" => Kind::Head(Head::Revenue),
        "gross" => Kind::Head(Head::Gross),
        "profit" => Kind::Head(Head::Profit),
        "loss" => Kind::Head(Head::Loss),
        "eps" => Kind::Head(Head::Eps),
        "per_share" => Kind::PerShare,
        "basic" => Kind::Basic,
        "diluted" => Kind::Diluted,
        "share_of_revenue" => Kind::ShareOfRevenue,
        "gaap" => Kind::Basis(Basis::Gaap),
        "non_gaap" => Kind::Basis(Basis::NonGaap),
        "basis" => Kind::BasisWord,
        "first" => quarter(1),
        "second" => quarter(2),
        "third" => quarter(3),
        "fourth" => quarter(4),
        "quarter" => Kind::Period(Period::lasting(Length::Quarter)),
        "year" => Kind::Period(Period::lasting(Length::Year)),
        "other_period" => Kind::Period(Period::lasting(Length::Other)),
        "next_quarter" => Kind::NextQuarter,
        "thousands" => Kind::Scale(3),
        "millions" => Kind::Scale(6),
        "billions" => Kind::Scale(9),
        "link" => Kind::Link,
        "of" => Kind::Of,
        "past" => Kind::Past,
        "change" => Kind::Change,
        "comparison" => Kind::Comparison,
        "outlook" => Kind::Outlook,
        "bound" => Kind::Bound,
        "results" => Kind::Results,
        "opener" => Kind::Opener,
        "today" => Kind::Today,
        "aside" => Kind::Aside,
        "part" => Kind::Part,
        "owner" => Kind::Owner,
        "and" => Kind::And,
        "respectively" => Kind::Respectively,
        "filler" => Kind::Filler,
        _ => panic!("no kind of word is named {list}"),
    }
}

/// The tokens of `text[span]`, with their spans in `text`.
pub fn read(text: &str, span: Span) -> Vec<Token> {
    let piece = &text[span.start..text.floor_char_boundary(span.end.min(span.start + MOST_BYTES))];
    let mut known: Vec<(Span, Kind)> = period::written(piece).map(|(span, one)| (span, Kind::Period(one))).collect();
    known.extend(WORDS.find_all(piece).map(|(span, kind)| (span, kind.clone())));
    known.extend(quantity::find(piece).into_iter().map(|found| (found.span.clone(), number(found, span.start))));
    known.sort_by_key(|(span, _)| (span.start, Reverse(span.end)));

    let (mut tokens, mut at) = (Vec::new(), 0);
    for (found, kind) in known {
        if found.start >= at {
            unknown(&piece[at..found.start], span.start + at, &mut tokens);
            push(text, &mut tokens, Token { span: span.start + found.start..span.start + found.end, kind });
            at = found.end;
        }
    }
    unknown(&piece[at..], span.start + at, &mut tokens);
    pass_over_owners(&mut tokens);
    tokens
}

/// The periods that the text is about, without those that it compares with.
pub fn periods(tokens: &[Token]) -> impl Iterator<Item = Period> {
    tokens.iter().enumerate().filter_map(|(index, token)| match token.kind {
        Kind::Period(period) if !is_compared(tokens, index) => Some(period),
        _ => None,
    })
}

/// The tokens before the first that looks ahead.
pub fn until_outlook(tokens: &[Token]) -> &[Token] {
    tokens.split(|token| token.kind == Kind::Outlook).next().unwrap_or_default()
}

/// Whether `tokens[index]` follows "from" or "compared with".
pub fn is_compared(tokens: &[Token], index: usize) -> bool {
    let before = tokens[..index].iter().rev().take_while(|token| token.kind != Kind::Comma);
    let mut before = before.filter(|token| !matches!(token.kind, Kind::Filler | Kind::Of | Kind::Number(_)));
    before.next().is_some_and(|token| token.kind == Kind::Comparison)
}

fn number(found: Quantity, offset: usize) -> Kind {
    let is_footnote = found.unit == Unit::Plain && found.sign == Sign::Bracketed && found.span.len() == 1;
    let span = offset + found.span.start..offset + found.span.end;
    if is_footnote { Kind::Filler } else { Kind::Number(Quantity { span, ..found }) }
}

fn unknown(gap: &str, offset: usize, tokens: &mut Vec<Token>) {
    let mut is_in_word = false;
    for (at, c) in gap.char_indices() {
        let kind = match c {
            ',' => Some(Kind::Comma),
            ';' | '|' => Some(Kind::Stop),
            _ => (c.is_alphanumeric() && !is_in_word).then_some(Kind::Other),
        };
        is_in_word = c.is_alphanumeric();
        tokens.extend(kind.map(|kind| Token { span: offset + at..offset + at + c.len_utf8(), kind }));
    }
}

/// Adds `token`, as part of the period before it if only small words lie between.
fn push(text: &str, tokens: &mut Vec<Token>, token: Token) {
    if let Kind::Period(next) = &token.kind {
        let is_small = |token: &&Token| {
            matches!(token.kind, Kind::Filler | Kind::Of) || (token.kind == Kind::Comma && next.length.is_none())
        };
        let between = tokens.iter().rev().take(4).take_while(is_small).count();
        if let Some(at) = tokens.len().checked_sub(between + 1)
            && let Kind::Period(earlier) = &tokens[at].kind
            && let Some(joined) = earlier.joined(next)
            // A date beside a period is its end only if the text says so.
            && (next.end.is_none() || text[tokens[at].span.start..token.span.start].to_ascii_lowercase().contains("end"))
        {
            tokens.truncate(at + 1);
            tokens[at] = Token { span: tokens[at].span.start..token.span.end, kind: Kind::Period(joined) };
            return;
        }
    }
    tokens.push(token);
}

/// "Attributable to Example Inc." says nothing about scope.
fn pass_over_owners(tokens: &mut [Token]) {
    let mut left = 0;
    for token in tokens {
        match token.kind {
            Kind::Owner => (token.kind, left) = (Kind::Filler, LONGEST_OWNER),
            Kind::Other | Kind::Comma | Kind::Filler | Kind::Part if left > 0 => {
                (token.kind, left) = (Kind::Filler, left - 1);
            }
            _ => left = 0,
        }
    }
}
