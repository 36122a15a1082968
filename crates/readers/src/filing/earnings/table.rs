//! Figures in tables. A cell is read only if its row's label and the headers over its column are wholly understood.

use domain::{
    quantity::{self, Quantity, Spread, Unit},
    text::Span,
};
use rust_decimal::Decimal;

use super::{
    Basis, Figure, Length, Metric, Period, When,
    prose::{has_figure, only_basis, only_period},
    subject::Subject,
    tokens::{self, Head, Kind, Token},
    vote::{Reading, Source},
};
use crate::html::{BULLETS, CELL_BREAK, Cell, Page};

/// Lines above a table that may be its title, and the most that one may hold.
const CAPTION_LINES: usize = 5;
const LONGEST_CAPTION: usize = 260;
const MOST_HEADER_ROWS: usize = 8;
const MOST_CELLS: usize = 64;

/// The rows of one table that hold a metric of the card.
pub struct Grid(Vec<Row>);

struct Row {
    span: Span,
    subject: Subject,
    caption: Caption,
    values: Vec<Value>,
}

/// What titles say about a whole table, and a header about a column.
#[derive(Clone, Copy, Default, PartialEq)]
struct Caption {
    period: Option<Period>,
    basis: Option<Basis>,
    scale: Option<u32>,
    currency: Option<&'static str>,
    is_outlook: bool,
    is_results: bool,
}

/// One cell, or the neighbours that spell out one range.
struct Value {
    span: Span,
    column: Caption,
}

pub fn grids<'a>(page: &'a Page, document: &'a Span) -> impl Iterator<Item = Grid> {
    page.tables.iter().filter_map(move |table| {
        let (start, end) = (table.rows.first()?.first()?.span.start, table.rows.last()?.last()?.span.end);
        if !document.contains(&start) || end > document.end {
            return None;
        }
        let caption = Caption::above(&page.text[document.start..start]);
        Some(Grid::read(&page.text, &table.rows, caption))
    })
}

impl Caption {
    /// What the titles at the end of `text` say. Prose that holds figures of its own is no title.
    fn above(text: &str) -> Self {
        let is_short =
            |line: &&str| line.len() <= LONGEST_CAPTION && !line.starts_with(BULLETS) && !line.contains(CELL_BREAK);
        let lines = text.lines().rev().take(CAPTION_LINES).take_while(is_short);
        let lines = lines.map(|line| (tokens::read(line, 0..line.len()), line.ends_with('.')));
        let titles = lines.take_while(|(tokens, _)| !has_figure(tokens)).map_while(|(tokens, is_sentence)| {
            let own = Self::of(&tokens);
            // A sentence may be about anything, so it counts only where it introduces guidance.
            if is_sentence { own.is_outlook.then_some(Self { basis: None, ..own }) } else { Some(own) }
        });
        titles.fold(Self::default(), |nearer, outer| nearer.under(&outer))
    }

    fn of(tokens: &[Token]) -> Self {
        let mut caption = Self { period: only_period(tokens), basis: only_basis(tokens), ..Self::default() };
        for token in tokens {
            match token.kind {
                Kind::Scale(power) => caption.scale = caption.scale.or(Some(power)),
                Kind::Currency(symbol) => caption.currency = caption.currency.or(Some(symbol)),
                Kind::Outlook => caption.is_outlook = true,
                Kind::Results => caption.is_results = true,
                _ => {}
            }
        }
        caption
    }

    fn under(self, outer: &Self) -> Self {
        Self {
            period: self.period.map(|own| own.under(outer.period.as_ref())).or(outer.period),
            basis: self.basis.or(outer.basis),
            scale: self.scale.or(outer.scale),
            currency: self.currency.or(outer.currency),
            is_outlook: self.is_outlook || outer.is_outlook,
            ..self
        }
    }
}

impl Grid {
    fn read(text: &str, rows: &[Vec<Cell>], mut caption: Caption) -> Self {
        let mut found: Vec<Row> = Vec::new();
        let mut headers: Vec<&[Cell]> = Vec::new();
        let mut section: Vec<Token> = Vec::new();
        // The subject of the last row of figures, until a header follows it.
        let mut above: Option<Subject> = None;
        let label_column = rows.iter().map(|row| row[0].columns.start).min().unwrap_or_default();
        for row in rows.iter().filter(|row| row.len() <= MOST_CELLS) {
            if row[1..].iter().any(|cell| holds_figure(text, cell)) {
                let label = tokens::read(text, row[0].span.clone());
                let subject = subject(&label, &section, above.as_ref());
                if let Some(subject) = subject.clone() {
                    let span = row[0].span.start..row[row.len() - 1].span.end;
                    let caption = Caption { basis: None, ..Caption::of(&label) }.under(&caption);
                    found.push(Row { span, subject, caption, values: values(text, &row[1..], &headers) });
                }
                above = Some(subject.unwrap_or_default());
                continue;
            }
            let has_label = row[0].columns.start == label_column || (row.len() == 1 && above.is_some());
            if has_label {
                section = tokens::read(text, row[0].span.clone());
                let own = Caption::of(&section);
                // Among the rows, only a bare "Non-GAAP" sets the basis of all that follow.
                let is_title = above.is_none() || section.iter().all(is_understood);
                caption = Caption { basis: own.basis.filter(|_| is_title), ..own }.under(&caption);
            }
            let cells = &row[usize::from(has_label)..];
            if !cells.is_empty() {
                if above.take().is_some() || headers.len() == MOST_HEADER_ROWS {
                    headers.clear();
                }
                headers.push(cells);
                let stated = cells.iter().map(|cell| Caption::of(&tokens::read(text, cell.span.clone())));
                caption.scale = stated.filter_map(|own| own.scale).next().or(caption.scale);
            }
        }
        Self(found)
    }
}

fn holds_figure(text: &str, cell: &Cell) -> bool {
    let is_figure = |token: &Token| matches!(&token.kind, Kind::Number(found) if !found.is_spelled);
    let words = &text[cell.span.clone()];
    // "June 30," waits for its year in the next row.
    let is_date = words.ends_with(',') || (words.contains("nded") && !words.contains('$'));
    !is_date && words.contains(char::is_numeric) && tokens::read(text, cell.span.clone()).iter().any(is_figure)
}

fn is_understood(token: &Token) -> bool {
    use Kind::{And, Basis, Bound, Comma, Currency, Filler, Of, Outlook, Period, Results, Scale};
    matches!(token.kind, Period(_) | Basis(_) | Scale(_) | Currency(_))
        || [Filler, Of, Comma, And, Outlook, Results, Bound].contains(&token.kind)
}

/// A label such as "Diluted" or "Percent of revenue" leans on its section or on the row above.
fn subject(label: &[Token], section: &[Token], above: Option<&Subject>) -> Option<Subject> {
    let read = |mut subject: Subject, tokens: &[Token]| {
        let is_small =
            |kind: &Kind| matches!(kind, Kind::Comma | Kind::And | Kind::Stop | Kind::Opener | Kind::Period(_));
        tokens.iter().all(|token| subject.take(&token.kind) || is_small(&token.kind)).then_some(subject)
    };
    if let Some(share) = label.iter().position(|token| token.kind == Kind::ShareOfRevenue) {
        let own = read(read(Subject::default(), &label[..share])?, &label[share + 1..])?;
        let subject = if own.head().is_some() { own } else { above?.clone() };
        return Some(subject).filter(|subject| subject.head() == Some(Head::Gross));
    }
    let own = read(Subject::default(), label)?;
    let is_bare = label.is_empty() || (own.head().is_none() && !own.bases.is_empty() && above.is_none());
    let subject = if own.head().is_some() { own } else { read(read(Subject::default(), section)?, label)? };
    Some(subject).filter(|subject| subject.head().is_some() && !is_bare)
}

fn values(text: &str, cells: &[Cell], headers: &[&[Cell]]) -> Vec<Value> {
    let mut values: Vec<Value> = Vec::new();
    let mut is_adjacent = false;
    for cell in cells {
        let is_over =
            |header: &&Cell| header.columns.start < cell.columns.end && cell.columns.start < header.columns.end;
        let over = headers.iter().flat_map(|row| row.iter().filter(is_over)).map(|header| &text[header.span.clone()]);
        // A note on units holds words that would disown the column.
        let is_note = |header: &&str| header.starts_with('(') && header.ends_with(')') && header.len() > 12;
        let header = over.filter(|header| !is_note(header)).collect::<Vec<_>>().join(" ");
        let tokens = tokens::read(&header, 0..header.len());
        let mut periods = tokens::periods(&tokens);
        let period = periods.next().map(|first| periods.try_fold(first, |joined, next| joined.joined(&next)));
        let is_joint = !text[cell.span.clone()].contains(char::is_numeric);
        if !tokens.iter().all(is_understood) || period == Some(None) {
            is_adjacent = false;
            continue;
        }
        let column = Caption { period: period.flatten(), ..Caption::of(&tokens) };
        match values.last_mut() {
            Some(last) if is_adjacent && (last.column == column || (is_joint && tokens.is_empty())) => {
                last.span.end = cell.span.end;
            }
            _ => values.push(Value { span: cell.span.clone(), column }),
        }
        is_adjacent = true;
    }
    values
}

/// `period` with the end date and year that the first statement of results gives it.
pub fn complete(period: Period, grids: &[Grid]) -> Period {
    let rows = grids.iter().flat_map(|grid| &grid.0).filter(|row| row.subject.head() == Some(Head::Revenue));
    let columns = |row: &Row| -> Vec<Period> {
        let captions = row.values.iter().map(|value| value.column.under(&row.caption));
        let periods = captions.filter(|caption| !caption.is_outlook).filter_map(|caption| caption.period);
        periods.filter(|column| column.length == period.length).collect()
    };
    let end = rows.clone().find_map(|row| columns(row).iter().filter_map(|column| column.end).max());
    let of_this_quarter = |column: &Period| column.year.filter(|_| column.quarter == period.quarter);
    let year = rows.clone().find_map(|row| columns(row).iter().filter_map(of_this_quarter).max());
    let end = if period.length == Some(Length::Month) { period.end } else { end.or(period.end) };
    Period { end, year: period.year.max(year), ..period }
}

pub fn read(text: &str, grids: &[Grid], reported: &Period) -> Vec<Reading> {
    let mut readings = Vec::new();
    for grid in grids {
        let mut revenue = None;
        for row in &grid.0 {
            let figures: Vec<_> = row.values.iter().filter_map(|value| row.figure(text, value, reported)).collect();
            let is_revenue = |figure: &&Figure| figure.slot() == (When::Reported, Metric::Revenue, Basis::Gaap);
            if let Some(figure) = figures.iter().map(|(figure, ..)| figure).find(is_revenue) {
                revenue = Some(figure.quantity.clone());
            }
            readings.extend(figures.into_iter().map(|(figure, names_basis, is_sure)| Reading {
                figure,
                source: Source::Table { revenue: revenue.clone() },
                names_basis,
                is_sure,
            }));
        }
    }
    readings
}

impl Row {
    /// The figure, whether its basis is named, and whether it can stand alone.
    fn figure(&self, text: &str, value: &Value, reported: &Period) -> Option<(Figure, bool, bool)> {
        let caption = value.column.under(&self.caption);
        let period = caption.period?;
        // A column of guidance for the quarter that is reported is the old guidance.
        let fits = |when: &When| if when.is_guidance() { caption.is_outlook } else { !value.column.is_outlook };
        let when = reported.place(&period).filter(fits)?;
        let mut quantity = quantity(text, value, when)?;
        // The sign may be in the label, or on the first figure alone.
        if quantity.unit == Unit::Plain && text[self.span.start..self.values[0].span.end].contains('%') {
            quantity.unit = Unit::Percent;
        }
        let (metric, mut quantity) = self.subject.measure(&quantity)?;
        if metric != Metric::GrossMargin {
            let in_row = quantity::find(&text[self.span.clone()]).into_iter().map(|found| found.unit);
            let units = std::iter::once(quantity.unit).chain(caption.currency.map(Unit::Money)).chain(in_row);
            quantity.unit = units.into_iter().find(|unit| matches!(unit, Unit::Money(_))).unwrap_or(Unit::Plain);
        }
        let needs_scale = matches!(metric, Metric::Revenue | Metric::GrossProfit) && !quantity.is_scaled;
        if let Some(power) = caption.scale.filter(|_| needs_scale) {
            quantity = scaled(quantity, Decimal::from(10_i64.pow(power)));
        }
        let basis = match (&self.subject.bases[..], metric) {
            ([Basis::NonGaap], Metric::Revenue) => return None,
            (_, Metric::Revenue) if caption.basis == Some(Basis::NonGaap) && !when.is_guidance() => return None,
            (_, Metric::Revenue) => Some(Basis::Gaap),
            ([basis], _) => Some(*basis),
            _ => caption.basis,
        };
        let has_length = period.length.is_some() || period.end.is_none();
        let has_column = value.column.period.is_some() || when.is_guidance() || self.values.len() == 1;
        let is_as_titled = when.is_guidance() || !caption.is_outlook || value.column.is_results;
        let is_sure = has_length && has_column && is_as_titled && !(needs_scale && caption.scale.is_none());
        let figure = Figure::new(metric, basis.unwrap_or(Basis::Gaap), when, quantity, self.span.clone());
        Some((figure, basis.is_some(), is_sure))
    }
}

/// The one figure in `value`. Guidance may give the ends of its range in cells of their own.
fn quantity(text: &str, value: &Value, when: When) -> Option<Quantity> {
    let cells: Vec<&str> = text[value.span.clone()].split(CELL_BREAK).collect();
    let spelled =
        match cells[..] {
            [low, high]
                if when.is_guidance() && quantity::find(high).first().is_some_and(|high| high.span.start == 0) =>
            {
                if low == high { low.into() } else { format!("{low} to {high}") }
            }
            _ if when.is_guidance() => cells.join(" "),
            _ => cells[0].into(),
        };
    let tokens = tokens::read(&spelled, 0..spelled.len());
    let is_plain = |token: &Token| matches!(token.kind, Kind::Number(_) | Kind::Filler | Kind::Currency(_));
    let [only] = <[Quantity; 1]>::try_from(quantity::find(&spelled)).ok()?;
    tokens.iter().all(is_plain).then(|| Quantity { span: value.span.clone(), ..only })
}

fn scaled(quantity: Quantity, factor: Decimal) -> Quantity {
    let spread = match quantity.spread {
        Spread::None => Spread::None,
        Spread::Range(reach) => Spread::Range(reach * factor),
        Spread::PlusOrMinus(reach) => Spread::PlusOrMinus(reach * factor),
    };
    Quantity {
        value: (quantity.value * factor).normalize(),
        precision: quantity.precision * factor,
        spread,
        ..quantity
    }
}
