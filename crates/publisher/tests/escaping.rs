//! Outside text stays text, and every number and sign survives.

use domain::{
    brief::{Role, Section, Subject},
    claim::Claim,
};
use proptest::{prelude::*, test_runner::RngSeed};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use scraper::{Html, Selector};

use crate::morning::{Morning, publisher, story};

const AWKWARD: [&str; 10] = [
    "$9.4B vs $9.1B, or $5-$6 a share.",
    "From ~5% to ~7%, with R&D <10% and AT&amp;T.",
    "- 4.6% on the day.",
    "2027. That is the year.",
    "# Not a heading.",
    "<script>alert(1)</script> and <img src=x onerror=alert(1)>.",
    "[Click](javascript:alert(1)) or ![this](https://example.com/pixel) or <javascript:alert(1)>.",
    "**Bold**, _slanted_, snake_case, `code` and a \\ stay.",
    "</style></title>{{title}} stays.",
    "An escape \u{1b}[2J stays off the terminal.",
];

/// A page whose summary, and only question, is `text`.
fn saying(text: &str) -> Morning {
    let mut morning = Morning::empty();
    let (gap, _) = morning.gap(text);
    let claim = morning.claim(Claim::uncertainty(&[], text, vec![gap], vec![]));
    morning.item(Section::Summary, Subject::Plain, &[(Role::Fact, &claim)]);
    morning.item(Section::Questions, Subject::Plain, &[(Role::Fact, &claim)]);
    morning
}

/// The text of each paragraph and bullet, for a parser with maths and strikethrough on. Markup is shown as "¤".
fn blocks(markdown: &str) -> Vec<String> {
    let mut blocks = vec![String::new()];
    for event in
        Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TABLES)
    {
        match event {
            Event::Text(text) => blocks.last_mut().unwrap().push_str(&text),
            Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::Heading(_)) => blocks.push(String::new()),
            Event::Start(Tag::Paragraph | Tag::Item | Tag::List(_) | Tag::Heading { .. }) | Event::End(_) => {}
            _ => blocks.last_mut().unwrap().push('¤'),
        }
    }
    blocks
}

fn survives_markdown(text: &str) -> bool {
    blocks(&saying(text).markdown()).iter().filter(|block| **block == format!("{text} [g1]")).count() == 2
}

#[test]
fn markup_in_a_sentence_stays_text_in_markdown() {
    for text in AWKWARD {
        assert!(survives_markdown(text), "{}", saying(text).markdown());
        assert!(!saying(text).markdown().contains('\u{1b}'));
    }
}

#[test]
fn ordinary_prose_is_not_escaped() {
    let text = "-4.6% on $9.4B vs $9.1B, ~5% above plan; R&D <10% (S&P 500) in file_name #2.";
    assert!(saying(text).markdown().contains(&format!("\n{text} [g1]\n")));
}

#[test]
fn markup_in_a_sentence_stays_text_in_html() {
    for text in AWKWARD {
        let html = Html::parse_document(&publisher().html(&saying(text).page()));
        let claim = html.select(&Selector::parse(".claim").unwrap()).next().unwrap();
        assert_eq!(claim.text().collect::<String>(), text);
        assert_eq!(html.select(&Selector::parse("script, img, a").unwrap()).count(), 0);
    }
}

#[test]
fn only_web_addresses_become_links() {
    for address in ["javascript:alert(1)", " JavaScript:alert(1)", "data:text/html,x", "file:///home/me/a.md"] {
        let mut morning = Morning::empty();
        let mut from = story("Wire", address);
        from.title = "<img src=x> [a](b)".into();
        let quote = morning.quote(from, "Orders <b>rose</b>.");
        morning.item(Section::Summary, Subject::Plain, &[(Role::Fact, &quote)]);
        let html = Html::parse_document(&publisher().html(&morning.page()));
        assert_eq!(html.select(&Selector::parse("a, img, mark b").unwrap()).count(), 0);
        assert!(!blocks(&morning.markdown()).concat().contains('¤'));
        assert!(!morning.markdown().contains(address.trim()));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, failure_persistence: None, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_sentence_survives_markdown(text in r"[!-/:-@\[-`{-~a1]([!-/:-@\[-`{-~a1 ]|[$~a1 _<>]){0,14}[!-/:-@\[-`{-~a1]") {
        prop_assert!(survives_markdown(&text), "{}", saying(&text).markdown());
    }
}
