use dawnbrief_publisher::{FILES, Publisher, TemplateError};
use domain::files::DeskFiles;

use crate::morning::Morning;

fn desk_with(name: &str, template: &str) -> Result<Publisher, TemplateError> {
    let mut files = DeskFiles::from_iter(FILES.iter().copied());
    files.insert(format!("rules/templates/{name}"), template);
    Publisher::new(&files)
}

#[test]
fn a_desk_can_replace_one_template() {
    let publisher = desk_with("style.css.hbs", "h1 { color: teal }").unwrap();
    let html = publisher.html(&Morning::usual().page());
    assert!(html.contains("h1 { color: teal }") && html.contains("<h1>Widgets"));
}

#[test]
fn a_broken_template_is_refused_by_file_and_line() {
    let mistakes = [
        ("brief.md.hbs", "{{title}}\n{{#each parts}}{{/if}}", "each"),
        ("brief.md.hbs", "{{title}}\n{{titel}}", "titel"),
        ("brief.html.hbs", "{{title}}\n{{shout title}}", "shout"),
        ("receipt.html.hbs", "{{#each excerpts}}\n{{source.author}}\n{{/each}}", "author"),
    ];
    for (name, template, cause) in mistakes {
        let error = desk_with(name, template).unwrap_err().to_string();
        assert!(error.starts_with(&format!("rules/templates/{name} line 2: ")) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_template_that_fails_only_on_the_day_gives_way_to_the_built_in_one() {
    let publisher = desk_with("brief.md.hbs", "{{appendix.sources.[0].link}}").unwrap();
    let markdown = publisher.markdown(&Morning::empty().page());
    assert!(markdown.starts_with("# Widgets"));
    assert!(markdown.contains("Set with the built-in template. rules/templates/brief.md.hbs line 1"));
}
