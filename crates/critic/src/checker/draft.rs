//! The sentences of an analyst's draft.

use domain::text;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// The sentences of Markdown or plain text, without markup. Headings, code and front matter state nothing.
pub fn draft_sentences(draft: &str) -> Vec<String> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let (mut prose, mut is_skipped) = (String::new(), false);
    for event in Parser::new_ext(draft, options) {
        match event {
            Event::Start(Tag::Heading { .. } | Tag::CodeBlock(_) | Tag::MetadataBlock(_) | Tag::TableHead) => {
                is_skipped = true
            }
            Event::End(TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::MetadataBlock(_) | TagEnd::TableHead) => {
                is_skipped = false
            }
            _ if is_skipped => {}
            Event::Text(words) | Event::Code(words) => prose.push_str(&words),
            Event::SoftBreak | Event::End(TagEnd::TableCell) => prose.push(' '),
            Event::HardBreak
            | Event::Start(Tag::Item)
            | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::TableRow) => prose.push('\n'),
            _ => {}
        }
    }
    let sentences = text::sentences(&prose).into_iter().map(|span| prose[span].to_owned());
    sentences.filter(|sentence| text::count_words(sentence) > 0).collect()
}
