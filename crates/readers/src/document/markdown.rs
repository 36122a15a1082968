//! Markdown without its markup. What is struck out or commented out is no longer the writer's view, and is dropped.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::HEADING;
use crate::html::CELL_BREAK;

pub(super) fn text(markdown: &str) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut text = String::new();
    let mut struck = 0_usize;
    for (event, source) in Parser::new_ext(markdown, options).into_offset_iter() {
        match event {
            // One tilde is how analysts write "about", so only two strike out.
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough)
                if !markdown[source.start..].starts_with("~~") =>
            {
                text.push('~');
            }
            Event::Start(Tag::Strikethrough) => struck += 1,
            Event::End(TagEnd::Strikethrough) => struck = struck.saturating_sub(1),
            Event::Text(words) | Event::Code(words) if struck == 0 => text += &words,
            Event::Start(Tag::Heading { level, .. }) => {
                text += &format!("\n\n{} ", HEADING.to_string().repeat(level as usize));
            }
            Event::Start(Tag::Item) => text += "\n\n• ",
            Event::Start(Tag::TableCell) if !text.ends_with('\n') && !text.is_empty() => text += CELL_BREAK,
            Event::SoftBreak => text.push('\n'),
            Event::HardBreak
            | Event::End(
                TagEnd::Paragraph
                | TagEnd::Heading(_)
                | TagEnd::Item
                | TagEnd::TableHead
                | TagEnd::TableRow
                | TagEnd::CodeBlock
                | TagEnd::MetadataBlock(_),
            ) => text += "\n\n",
            _ => {}
        }
    }
    text
}
