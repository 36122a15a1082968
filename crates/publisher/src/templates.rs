//! The Markdown and HTML briefs, from templates that a desk can replace.

use domain::{
    built_in,
    files::{BuiltIn, DeskFiles},
};
use handlebars::{Handlebars, RenderError, handlebars_helper, html_escape};

use crate::{
    markdown,
    page::{Line, Page, signed_words},
};

/// The templates, by their paths within a desk. Each is known to the others by its file name less `.hbs`.
pub const FILES: &[BuiltIn] = &[
    built_in!("rules/templates/brief.md.hbs"),
    built_in!("rules/templates/brief.html.hbs"),
    built_in!("rules/templates/companies.html.hbs"),
    built_in!("rules/templates/line.html.hbs"),
    built_in!("rules/templates/receipt.html.hbs"),
    built_in!("rules/templates/style.css.hbs"),
    built_in!("rules/templates/trace.html.hbs"),
];
const FOLDER: &str = "rules/templates/";
const MARKDOWN: &str = "brief.md";
const HTML: &str = "brief.html";

#[derive(Debug)]
pub struct Publisher {
    markdown: Handlebars<'static>,
    html: Handlebars<'static>,
}

#[derive(Debug, thiserror::Error)]
#[error("{FOLDER}{name}.hbs line {line}: {cause}. Correct it, or delete the file to use the built-in template.")]
pub struct TemplateError {
    name: String,
    line: usize,
    cause: String,
}

handlebars_helper!(markdown_line: |line: Line| markdown::line(&line));
handlebars_helper!(from_one: |index: u64| index + 1);
handlebars_helper!(signed: |text: str| signed_words(text).map(|(word, sign)| match sign {
    Some(sign) => format!("<span class=\"{}\">{}</span>", sign.name(), html_escape(word)),
    None => html_escape(word),
}).collect::<String>());

impl Publisher {
    /// Fails if one of the desk's templates does not parse, or names a field or a helper that does not exist.
    pub fn new(files: &DeskFiles) -> Result<Self, TemplateError> {
        let (mut markdown, mut html) = (registry(), registry());
        markdown.register_escape_fn(markdown::escape);
        for &file in FILES {
            let name = file.0.trim_start_matches(FOLDER).trim_end_matches(".hbs");
            let registry = if name == MARKDOWN { &mut markdown } else { &mut html };
            registry.register_template_string(name, files.or_built_in(file)).map_err(|error| TemplateError {
                name: name.to_owned(),
                line: error.pos().map_or(1, |(line, _)| line),
                cause: error.reason().to_string(),
            })?;
        }
        let publisher = Self { markdown, html };
        if FILES.iter().any(|&file| files.or_built_in(file) != file.1) {
            let specimen = Page::specimen();
            for name in [MARKDOWN, HTML] {
                publisher.render(name, &specimen)?;
            }
        }
        Ok(publisher)
    }

    pub fn markdown(&self, page: &Page) -> String {
        self.render_or_fall_back(MARKDOWN, page)
    }

    /// One self-contained file, with no script and no request.
    pub fn html(&self, page: &Page) -> String {
        self.render_or_fall_back(HTML, page)
    }

    /// A template can still fail on a page unlike the specimen. The brief ships all the same, and says why it differs.
    fn render_or_fall_back(&self, name: &str, page: &Page) -> String {
        let rendered = self.render(name, page).or_else(|error| {
            let mut page = page.clone();
            page.appendix.notes.push(Line::text(format!("Set with the built-in template. {error}")));
            Self::new(&DeskFiles::default())?.render(name, &page)
        });
        rendered.expect("the built-in templates render any page")
    }

    fn render(&self, name: &str, page: &Page) -> Result<String, TemplateError> {
        let registry = if name == MARKDOWN { &self.markdown } else { &self.html };
        registry.render(name, page).map_err(|error: RenderError| TemplateError {
            cause: error.reason().to_string(),
            line: error.line_no.unwrap_or(1),
            name: error.template_name.unwrap_or_else(|| name.to_owned()),
        })
    }
}

fn registry() -> Handlebars<'static> {
    let mut registry = Handlebars::new();
    registry.set_strict_mode(true);
    registry.set_prevent_indent(true);
    registry.register_helper("markdown", Box::new(markdown_line));
    registry.register_helper("from_one", Box::new(from_one));
    registry.register_helper("signed", Box::new(signed));
    registry
}
