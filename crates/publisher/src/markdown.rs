//! Lines as Markdown. People read the raw text too, so a character is escaped only where it could be taken for markup.

use crate::page::{Line, Phrase};

pub fn line(line: &Line) -> String {
    let mut escaper = Escaper::new(line.phrases().map(|phrase| phrase.text.as_str()));
    let mut set = |phrases: &[Phrase]| {
        phrases.iter().map(|phrase| escaper.escape(&phrase.text) + &phrase.ending()).collect::<Vec<_>>().join(" ")
    };
    let (opening, body) = (set(&line.opening), set(&line.body));
    let text = if opening.is_empty() { not_a_block(body) } else { format!("**{opening}** {body}") };
    let link = line.link.as_ref().map(|link| format!(" <{link}>")).unwrap_or_default();
    text.trim_end().to_owned() + &link
}

/// Text that stands alone, such as a title.
pub fn escape(text: &str) -> String {
    not_a_block(Escaper::new([text]).escape(text))
}

/// `~` and `$` are markup only in pairs, so one escaper follows a whole line.
struct Escaper {
    tildes_pair: bool,
    after_dollar: bool,
}

impl Escaper {
    fn new<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let tildes: usize = texts.into_iter().map(|text| text.matches('~').count()).sum();
        Self { tildes_pair: tildes > 1, after_dollar: false }
    }

    fn escape(&mut self, text: &str) -> String {
        let mut escaped = String::with_capacity(text.len());
        for (at, character) in text.char_indices() {
            let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
            if character.is_control() {
                escaped += &format!("&#{};", u32::from(character));
                continue;
            }
            if self.is_markup(before, character, after) {
                escaped.push('\\');
            }
            escaped.push(character);
            self.after_dollar |= character == '$';
        }
        escaped
    }

    fn is_markup(&self, before: &str, character: char, after: &str) -> bool {
        match character {
            '\\' | '*' | '`' | '[' | ']' => true,
            '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            '<' => !after.starts_with(' ') && (after.contains('>') || !after.starts_with(|c: char| c.is_ascii_digit())),
            '&' => after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#').starts_with(';'),
            '~' => self.tildes_pair,
            // Maths closes at a dollar sign with no space before it.
            '$' => after.starts_with('$') || (self.after_dollar && !before.is_empty() && !before.ends_with(' ')),
            _ => false,
        }
    }
}

/// Keeps the start of a line, such as "- 4.6%" or "2027. ", from opening a list, a heading or a quotation.
fn not_a_block(mut line: String) -> String {
    let digits = line.len() - line.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let mut rest = line[digits..].chars();
    let opens_block = match (digits, rest.next(), rest.next()) {
        (0, Some('#' | '>'), _) => true,
        (0, Some('-' | '+'), next) => next.is_none_or(|next| next == ' ' || next == '-'),
        (1.., Some('.' | ')'), next) => next.is_none_or(|next| next == ' '),
        _ => false,
    };
    if opens_block {
        line.insert(digits, '\\');
    }
    line
}
