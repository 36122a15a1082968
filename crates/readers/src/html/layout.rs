//! Lays text out in lines and cells as it arrives.

use std::ops::Range;

use super::{BULLETS, CELL_BREAK, Cell, Page, Table, Tagged};

/// Wider than any table that a person reads.
const MOST_COLUMNS: usize = 256;
/// A longer cell holds paragraphs, whose line breaks are kept.
const LONGEST_FLAT_CELL: usize = 300;

pub struct Layout<'a> {
    page: &'a mut Page,
    /// What is owed before the next word.
    gap: Gap,
    table: Table,
    row: Vec<Cell>,
    /// The columns of the open cell.
    columns: Range<usize>,
    /// For each column, the number of the last row that a cell from above reaches down to.
    reaches: Vec<usize>,
    row_number: usize,
    open_facts: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Gap {
    None,
    Space,
    Line,
    Cell,
}

impl<'a> Layout<'a> {
    pub fn new(page: &'a mut Page) -> Self {
        let (table, row, reaches, open_facts) = Default::default();
        Self { page, gap: Gap::Line, table, row, columns: 0..0, reaches, row_number: 0, open_facts }
    }

    pub fn write(&mut self, text: &str) {
        let is_blank = |c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{200b}' | '\u{feff}');
        for (index, word) in text.split(is_blank).enumerate() {
            if index > 0 {
                self.owe(Gap::Space);
            }
            if !word.is_empty() {
                self.write_word(word);
            }
        }
    }

    pub fn break_line(&mut self) {
        self.owe(Gap::Line);
    }

    fn owe(&mut self, gap: Gap) {
        if gap > self.gap {
            self.gap = gap;
        }
    }

    fn write_word(&mut self, word: &str) {
        let text = &mut self.page.text;
        let gap = std::mem::replace(&mut self.gap, Gap::None);
        match (gap, self.row.last_mut()) {
            (Gap::None, _) => {}
            (Gap::Space, _) => text.push(' '),
            (Gap::Line, _) if text.ends_with(BULLETS) => text.push(' '),
            (Gap::Line, _) => end_line(text),
            (Gap::Cell, Some(last)) if let Some(joint) = joint(&text[last.span.clone()], word) => {
                text.push_str(joint);
                // A number is placed by its own cell, not by the sign before or after it.
                if !word.starts_with([')', '%']) {
                    last.columns = self.columns.clone();
                }
            }
            (Gap::Cell, last) => {
                if last.is_some() {
                    text.push_str(CELL_BREAK);
                } else {
                    end_line(text);
                }
                self.row.push(Cell { span: text.len()..text.len(), columns: self.columns.clone() });
            }
        }
        // Word lists spell "non-GAAP" with a plain hyphen.
        text.extend(word.chars().map(|c| if matches!(c, '\u{2010}' | '\u{2011}') { '-' } else { c }));
        if let Some(cell) = self.row.last_mut() {
            cell.span.end = text.len();
        }
    }

    pub fn start_cell(&mut self, columns: usize, rows: usize) {
        let is_taken = |column: &usize| self.reaches.get(*column).is_some_and(|last| *last > self.row_number);
        let start = (self.columns.end..).find(|column| !is_taken(column)).unwrap_or_default();
        self.columns = start..start + columns.clamp(1, MOST_COLUMNS);
        if rows > 1 && self.columns.end <= MOST_COLUMNS {
            self.reaches.resize(MOST_COLUMNS, 0);
            self.reaches[self.columns.clone()].fill(self.row_number.saturating_add(rows));
        }
        self.gap = Gap::Cell;
    }

    pub fn start_row(&mut self) {
        self.end_row();
        self.row_number += 1;
    }

    pub fn end_row(&mut self) {
        let text = &mut self.page.text;
        if self.row.len() > 1 {
            for span in self.row.iter().map(|cell| &cell.span).filter(|span| span.len() <= LONGEST_FLAT_CELL) {
                if text[span.clone()].contains('\n') {
                    text.replace_range(span.clone(), &text[span.clone()].replace('\n', " "));
                }
            }
        }
        if !self.row.is_empty() {
            self.table.rows.push(std::mem::take(&mut self.row));
        }
        self.columns = 0..0;
        self.gap = Gap::Line;
    }

    /// A table inside another ends the outer one, which is there only to place it.
    pub fn end_table(&mut self) {
        self.end_row();
        self.reaches.clear();
        let table = std::mem::take(&mut self.table);
        if table.rows.iter().any(|row| row.len() > 1) {
            self.page.tables.push(table);
        }
    }

    pub fn start_fact(&mut self, fact: Tagged) {
        let at = self.page.text.len();
        self.open_facts.push(self.page.tagged.len());
        self.page.tagged.push(Tagged { span: at..at, ..fact });
    }

    pub fn end_fact(&mut self) {
        let Some(index) = self.open_facts.pop() else { return };
        let (text, span) = (&self.page.text, &mut self.page.tagged[index].span);
        *span = text.len() - text[span.start..].trim_start_matches([' ', '|', '\n']).len()..text.len();
    }

    pub fn finish(mut self) {
        self.end_table();
        end_line(&mut self.page.text);
    }
}

fn end_line(text: &mut String) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
}

/// What joins two cells that read as one: a sign and its number, or a bullet and its text.
fn joint(cell: &str, next_word: &str) -> Option<&'static str> {
    let is_currency = cell.len() <= 4 && cell.ends_with(['$', '€', '£', '¥']);
    // "2031" and "% of sales" are two headers.
    let is_figure = || {
        let last_digits = cell.bytes().rev().take_while(u8::is_ascii_digit).count();
        cell.len() < 40 && ((1..4).contains(&last_digits) || cell.ends_with(')')) && !cell.contains(char::is_alphabetic)
    };
    let closes = matches!(next_word, ")" | "%" | ")%" | "%)") && is_figure();
    if (is_currency && !next_word.starts_with(['$', '%'])) || closes {
        Some("")
    } else {
        BULLETS.iter().any(|bullet| cell.strip_prefix(*bullet) == Some("")).then_some(" ")
    }
}
