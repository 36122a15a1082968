//! HTML to plain text: one block a line, and one table row a line with ` | ` between its cells.
//! It reads a stream of tags and builds no tree, so nesting costs nothing.

mod layout;
mod plain;
mod tags;
#[cfg(test)]
mod tests;

use std::ops::Range;

use domain::text::Span;

/// What stands between two cells of a row.
pub const CELL_BREAK: &str = " | ";
pub const BULLETS: [char; 6] = ['•', '·', '●', '▪', '◦', '■'];

/// Visible text, with the structure that plain text loses.
#[derive(Clone, Debug, Default)]
pub struct Page {
    pub text: String,
    pub tables: Vec<Table>,
    pub tagged: Vec<Tagged>,
}

/// Rows without text are left out.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub rows: Vec<Vec<Cell>>,
}

/// A currency sign, a closing bracket or a percent sign that was set in a cell of its own is part of its number's cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub span: Span,
    /// Places in the grid, so that a figure can be matched with the headers above it.
    pub columns: Range<usize>,
}

/// A visible inline XBRL fact.
#[derive(Clone, Debug, Default)]
pub struct Tagged {
    pub concept: String,
    pub context: String,
    pub unit: String,
    /// The power of ten that the printed number is multiplied by.
    pub scale: i32,
    pub is_negative: bool,
    pub span: Span,
}

/// The text that a browser would show.
pub fn text(html: &str) -> String {
    let mut page = Page::default();
    page.push_html(html);
    page.text.truncate(page.text.trim_end().len());
    page.text
}

impl Page {
    /// Adds a document below what is there, and ends it with a line break.
    pub fn push_html(&mut self, html: &str) {
        let mut layout = layout::Layout::new(self);
        tags::read(html, &mut layout);
        layout.finish();
    }
}
