//! The text of a note, transcript or presentation: one paragraph a line, with `# ` before a heading.

mod docx;
mod markdown;
mod pdf;
#[cfg(test)]
pub(crate) mod tests;
mod wrapping;

use std::path::Path;

use domain::{
    source::Problem,
    text::{Span, one_line, trimmed},
};

use crate::{
    html::{self, CELL_BREAK},
    table,
};

const MEGABYTE: usize = 1 << 20;
const LARGEST_FILE: usize = 64 * MEGABYTE;
/// Some thousands of pages.
const LONGEST_TEXT: usize = 16 * MEGABYTE;

/// What stands before a heading, once for each level.
pub const HEADING: char = '#';

/// Reads Markdown, text, HTML, PDF, DOCX, XLSX or CSV, as the extension of `name` says.
pub fn text(name: &str, bytes: &[u8]) -> Result<String, Problem> {
    if bytes.len() > LARGEST_FILE {
        return Err(too_large(name, LARGEST_FILE));
    }
    let decoded = || encoding_rs::UTF_8.decode(bytes).0.replace('\u{a0}', " ");
    let extension = Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let text = match extension.as_str() {
        "" | "txt" | "text" => wrapping::undo(&decoded()),
        "md" | "markdown" => wrapping::undo(&markdown::text(&decoded())),
        "htm" | "html" => html::text(&decoded()),
        "pdf" => wrapping::undo(&pdf::text(bytes).ok_or_else(|| damaged(name, "PDF"))?),
        "docx" => docx::text(name, bytes)?,
        "csv" | "tsv" => decoded(),
        "xlsx" => sheets(name, bytes)?,
        _ => {
            let cause = format!("{name} is not a kind of file that can be read");
            return Err(Problem::new(cause, "Save it as Markdown, text, HTML, PDF, DOCX or XLSX"));
        }
    };
    if text.len() > LONGEST_TEXT {
        Err(too_large(name, LONGEST_TEXT))
    } else if text.contains('\0') {
        Err(Problem::new(format!("{name} does not hold text"), "Give it the right extension, or save it as UTF-8"))
    } else if !text.contains(char::is_alphanumeric) {
        let fix = if extension == "pdf" { "If it is a scan, run text recognition on it" } else { "Fill or remove it" };
        Err(Problem::new(format!("{name} has no text"), fix))
    } else {
        Ok(text)
    }
}

/// The trimmed lines of `text` that are not blank.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = Span> {
    let mut end = 0;
    let spans = text.split_inclusive('\n').map(move |line| {
        end += line.len();
        trimmed(text, end - line.len()..end)
    });
    spans.filter(|span| !span.is_empty())
}

/// `span` without a list's bullet or number before it.
pub(crate) fn without_bullet(text: &str, span: Span) -> Span {
    let words = &text[span.clone()];
    let digits = words.bytes().take(2).take_while(u8::is_ascii_digit).count();
    let bullets: &[&str] = if digits == 0 { &["•", "* ", "- ", "– "] } else { &[". ", ") "] };
    let rest = bullets.iter().find_map(|bullet| words[digits..].strip_prefix(bullet));
    trimmed(text, rest.map_or(span.start, |rest| span.end - rest.len())..span.end)
}

fn sheets(name: &str, bytes: &[u8]) -> Result<String, Problem> {
    let rows = table::every_row(name, bytes)?.map(|cells| {
        cells.iter().map(|cell| one_line(cell)).filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(CELL_BREAK)
    });
    Ok(rows.filter(|row| !row.is_empty()).collect::<Vec<_>>().join("\n"))
}

fn damaged(name: &str, format: &str) -> Problem {
    let cause = format!("{name} is damaged, locked with a password or not a {format} file");
    Problem::new(cause, "Open it and save a new copy without a password")
}

fn too_large(name: &str, limit: usize) -> Problem {
    Problem::new(format!("{name} holds more than {} MB", limit / MEGABYTE), "Split it into smaller files")
}
