//! The Markdown and HTML briefs, from templates that a desk can replace.

use domain::{
    built_in,
    files::{BuiltIn, DeskFiles},
};
use handlebars::{Handlebars, handlebars_helper};

use crate::{
    markdown,
    page::{Line, Page},
};

const MARKDOWN: BuiltIn = built_in!("rules/templates/brief.md.hbs");
const HTML: BuiltIn = built_in!("rules/templates/brief.html.hbs");

/// The templates, by their paths within a desk.
pub const FILES: &[BuiltIn] = &[MARKDOWN, HTML];

#[derive(Debug)]
pub struct Publisher {
    markdown: Handlebars<'static>,
    html: Handlebars<'static>,
}

#[derive(Debug, thiserror::Error)]
#[error("{file} line {line}: {cause}. Correct it, or delete the file to use the built-in template.")]
pub struct TemplateError {
    pub file: String,
    pub line: usize,
    pub cause: String,
}

handlebars_helper!(markdown_line: |line: Line| markdown::line(&line));
handlebars_helper!(from_one: |index: u64| index + 1);

impl Publisher {
    pub fn new(files: &DeskFiles) -> Result<Self, TemplateError> {
        let mut markdown = registry(files, MARKDOWN)?;
        markdown.register_escape_fn(markdown::escape);
        Ok(Self { markdown, html: registry(files, HTML)? })
    }

    pub fn markdown(&self, page: &Page) -> String {
        self.markdown.render(MARKDOWN.0, page).unwrap_or_else(|error| error.to_string())
    }

    pub fn html(&self, page: &Page) -> String {
        self.html.render(HTML.0, page).unwrap_or_else(|error| error.to_string())
    }
}

fn registry(files: &DeskFiles, template: BuiltIn) -> Result<Handlebars<'static>, TemplateError> {
    let mut registry = Handlebars::new();
    registry.set_strict_mode(true);
    registry.register_helper("markdown", Box::new(markdown_line));
    registry.register_helper("from_one", Box::new(from_one));
    registry.register_template_string(template.0, files.or_built_in(template)).map_err(|error| TemplateError {
        file: template.0.to_owned(),
        line: error.pos().map_or(1, |(line, _)| line),
        cause: error.reason().to_string(),
    })?;
    Ok(registry)
}
