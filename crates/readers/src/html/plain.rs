//! Typewritten text, as older filings have it, laid out like HTML.

use super::{CELL_BREAK, Page};

/// A shorter line ends its paragraph, as a title does.
const SHORTEST_WRAPPED_LINE: usize = 45;

impl Page {
    /// Adds plain text below what is there. Wrapped lines are joined, and wide gaps part cells.
    pub fn push_plain(&mut self, plain: &str) {
        let mut is_wrapped = false;
        for line in plain.lines().map(str::trim) {
            let is_markup = line.starts_with('<') && line.ends_with('>');
            if is_markup || !line.contains(char::is_alphanumeric) {
                is_wrapped = false;
                continue;
            }
            let cells: Vec<String> =
                line.split("     ").map(domain::text::one_line).filter(|cell| !cell.is_empty()).collect();
            if is_wrapped && cells.len() == 1 {
                self.text.pop();
                self.text.push(' ');
            }
            self.text.push_str(&cells.join(CELL_BREAK));
            self.text.push('\n');
            is_wrapped = cells.len() == 1 && line.len() >= SHORTEST_WRAPPED_LINE;
        }
    }
}
