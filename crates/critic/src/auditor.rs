//! The auditor trusts nothing about how the page was made: it parses the rendered Markdown afresh.

use std::{collections::BTreeSet, sync::LazyLock};

use domain::{
    brief::{APPENDIX, PARTIAL_LINE, Section, outline},
    evidence::EvidenceKind,
    rules::{Rules, registry::Access},
    run::{Action, Criterion, Failure, Target},
    text,
};
use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};
use regex::Regex;

use crate::Admitted;

static MARKER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[([cg]?[0-9]+(?:, ?[cg]?[0-9]+)*)\]").expect("valid"));
static FIGURE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[$€£][0-9][0-9.,]*|[0-9][0-9.,]*%").expect("valid"));

/// A brief as the reader will get it.
pub struct Rendered<'a> {
    pub markdown: &'a str,
    /// Whether the PDF's layout keeps page one on one sheet.
    pub fits_one_page: bool,
}

/// An empty result is a pass.
pub fn audit(admitted: &Admitted, rendered: &Rendered, rules: &Rules) -> Vec<Failure> {
    let document = Document::parse(rendered.markdown);
    let format = format(admitted, rendered, &document, rules).into_iter().map(|problem| (Criterion::Format, problem));
    let evidence = receipts(admitted, &document).into_iter().map(|problem| (Criterion::Evidence, problem));
    let on_page = format.chain(evidence).map(|(criterion, problem)| Failure {
        criterion,
        section: Section::Header,
        target: Target::Page,
        problem,
        action: Action::Rewrite,
    });
    on_page.chain(licences(admitted, rules)).collect()
}

/// The words above the appendix, markers aside.
pub fn page_words(markdown: &str) -> usize {
    let page = markdown.split(&format!("# {APPENDIX}\n")).next().unwrap_or(markdown);
    text::count_words(&MARKER.replace_all(page, ""))
}

/// The text that a reader sees, one block a line.
#[derive(Default)]
struct Document {
    headings: Vec<String>,
    page: String,
    appendix: String,
    /// The numbered sources in the appendix.
    sources: usize,
}

impl Document {
    fn parse(markdown: &str) -> Self {
        let mut document = Self::default();
        let (mut heading, mut numbered, mut in_appendix) = (None::<String>, false, false);
        for event in Parser::new(markdown) {
            let text = if in_appendix { &mut document.appendix } else { &mut document.page };
            match event {
                Event::Start(Tag::Heading { level: HeadingLevel::H2, .. }) => heading = Some(String::new()),
                Event::End(TagEnd::Heading(HeadingLevel::H2)) => {
                    in_appendix |= heading.as_deref() == Some(APPENDIX);
                    document.headings.extend(heading.take());
                }
                Event::Start(Tag::List(first)) => numbered = first.is_some(),
                Event::Start(Tag::Item) if in_appendix && numbered => document.sources += 1,
                Event::Text(words) | Event::Code(words) => heading.as_mut().unwrap_or(text).push_str(&words),
                Event::SoftBreak
                | Event::HardBreak
                | Event::End(TagEnd::Item | TagEnd::Paragraph | TagEnd::Heading(_)) => {
                    text.push('\n');
                }
                _ => {}
            }
        }
        document
    }
}

fn format(admitted: &Admitted, rendered: &Rendered, document: &Document, rules: &Rules) -> Vec<String> {
    let run = admitted.run();
    let mut problems = Vec::new();
    if run.is_partial() != (rendered.markdown.lines().next() == Some(PARTIAL_LINE)) {
        problems.push("the first line does not say whether the brief is partial".into());
    }
    let expected = outline(run.kind, run.is_partial()).into_iter().map(|(_, heading)| heading);
    if !document.headings.iter().eq(expected.chain([APPENDIX])) {
        problems.push("the sections are missing or out of order".into());
    }
    if run.quality.iter().any(|flag| !document.page.contains(flag)) {
        problems.push("the data-quality flags are missing".into());
    }
    let (words, most) = (page_words(rendered.markdown), rules.standard.page.most_words(run));
    if words > most {
        problems.push(format!("page one has {words} words, and the limit is {most}"));
    } else if !rendered.fits_one_page && rules.standard.page.needs_one_sheet(run) {
        problems.push("page one does not fit on one sheet".into());
    }
    problems
}

/// Every sentence arrived whole with its marker, every marker leads somewhere, and no other figure got in.
fn receipts(admitted: &Admitted, document: &Document) -> Vec<String> {
    let run = admitted.run();
    let mut problems = Vec::new();
    let plain = MARKER.replace_all(&document.page, "").replace(" .", ".");
    let claims: Vec<&str> = admitted.published().map(|verified| verified.claim().text.as_str()).collect();
    let on_page = run.items.iter().flat_map(|item| item.claims()).filter_map(|id| admitted.claim(id));
    for text in on_page.map(|verified| verified.claim().text.as_str()) {
        let words = MARKER.replace_all(text, "").replace(" .", ".");
        if !plain.contains(words.trim_end_matches('.')) {
            problems.push(format!("the sentence {text:?} did not reach the page as it was verified"));
        }
    }
    let stated =
        claims.iter().copied().chain(run.notices.iter().chain(&run.quality).chain([&run.title]).map(String::as_str));
    let stated: Vec<&str> = stated.chain(run.stops.iter().map(|stop| stop.detail.as_str())).collect();
    let (figures, quoted_markers) = (matches(&FIGURE, &stated), matches(&MARKER, &stated));
    for figure in matches(&FIGURE, &[&document.page]).difference(&figures) {
        problems.push(format!("the figure {figure} is on the page and in no claim"));
    }
    let groups = matches(&MARKER, &[&document.page]);
    let markers = groups.difference(&quoted_markers).flat_map(|group| group.trim_matches(['[', ']']).split(','));
    let markers: BTreeSet<&str> = markers.map(str::trim).collect();
    let calculations: BTreeSet<&str> = document.appendix.lines().filter_map(|line| line.split('.').next()).collect();
    let resolves = |marker: &str| match marker.split_at(1) {
        ("g", _) => run.gaps.iter().any(|gap| gap.id.to_string() == marker),
        ("c", _) => calculations.contains(marker),
        _ => marker.parse().is_ok_and(|number| (1..=document.sources).contains(&number)),
    };
    problems.extend(
        markers.iter().filter(|marker| !resolves(marker)).map(|marker| format!("marker [{marker}] leads nowhere")),
    );
    if markers.is_empty() && admitted.cited().next().is_some() {
        problems.push("the page has no markers".into());
    }
    problems
}

fn matches<'a>(pattern: &Regex, texts: &[&'a str]) -> BTreeSet<&'a str> {
    texts
        .iter()
        .flat_map(|text| pattern.find_iter(text))
        .map(|found| found.as_str().trim_end_matches(['.', ',']))
        .collect()
}

fn licences<'a>(admitted: &'a Admitted, rules: &'a Rules) -> impl Iterator<Item = Failure> + 'a {
    admitted.published().filter_map(move |verified| {
        let claim = verified.claim();
        let stories = claim.receipt.evidence().into_iter().filter_map(|id| admitted.evidence().get(id));
        let banned = stories
            .filter(|evidence| evidence.from.kind == EvidenceKind::News)
            .filter_map(|evidence| rules.registry.lookup(Some(&evidence.from.publisher), &evidence.from.url))
            .find(|publisher| publisher.access >= Access::Unlicensed)?;
        let item = admitted.run().items.iter().find(|item| item.claims().any(|id| *id == claim.id));
        Some(Failure {
            criterion: Criterion::Evidence,
            section: item.map_or(Section::Header, |item| item.section),
            target: Target::Claim(claim.id.clone()),
            problem: format!("{} is not licensed", banned.name),
            action: Action::Remove,
        })
    })
}
