//! Puts a paragraph that was wrapped to a margin back on one line, since a line break ends a sentence.

/// A shorter line was ended by its writer, not by the margin.
const NARROWEST_MARGIN: usize = 40;
/// In a text that is wrapped, a line of this length that stops in mid-sentence runs on, even into a capital.
const FULL_LINE: std::ops::Range<usize> = 60..140;

pub(super) fn undo(text: &str) -> String {
    let lines: Vec<&str> = text.split(['\n', '\r', '\u{c}']).map(str::trim).filter(|line| !line.is_empty()).collect();
    let is_wrapped = lines.windows(2).any(|pair| plainly_runs_on(pair[0], pair[1]));
    let mut joined = String::with_capacity(text.len());
    let mut previous = "";
    let mut is_after_blank = false;
    for line in text.lines().flat_map(|line| line.split(['\r', '\u{c}'])).map(str::trim) {
        if line.is_empty() {
            is_after_blank = true;
            continue;
        }
        let fills_line = is_wrapped && !is_after_blank && FULL_LINE.contains(&previous.len());
        if plainly_runs_on(previous, line) || (fills_line && is_open(previous) && can_continue(line)) {
            let is_split_word = previous.strip_suffix('-').is_some_and(|stem| stem.ends_with(char::is_alphabetic));
            joined += if is_split_word { "" } else { " " };
        } else if !joined.is_empty() {
            joined.push('\n');
        }
        joined += line;
        (previous, is_after_blank) = (line, false);
    }
    joined
}

fn plainly_runs_on(line: &str, next: &str) -> bool {
    line.len() >= NARROWEST_MARGIN && is_open(line) && next.starts_with(char::is_lowercase)
}

fn is_open(line: &str) -> bool {
    line.contains(char::is_alphabetic) && !line.starts_with(super::HEADING) && !line.ends_with(['.', '?', '!', ':'])
}

/// Not a bullet, a heading or a numbered item.
fn can_continue(line: &str) -> bool {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = after_number.starts_with(". ") || after_number.starts_with(") ");
    !is_numbered && line.starts_with(|c: char| c.is_alphanumeric() || "$€£(\"“".contains(c))
}
