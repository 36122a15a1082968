//! A focus or an event in plain words: which companies, which themes, and what else to look for. It needs no model.

use domain::{
    Ticker,
    rules::{Rules, universe::Universe},
    source::Problem,
    steering::Focus,
    text::{self, one_line},
    words::Phrases,
};
use readers::news::NewsReader;

use super::terms::{is_listed, terms, words};
use crate::draft::words::{and, some_of};

const LONGEST: usize = 300;

pub fn read(text: &str, rules: &Rules) -> Result<Focus, Problem> {
    let (text, universe) = (one_line(text), &rules.universe);
    if text.chars().count() > LONGEST {
        return Err(Problem::new(
            format!("the request is longer than {LONGEST} characters"),
            "Name the companies and the event",
        ));
    }
    let mut named = NewsReader::new(rules).companies_asked_for(&text);
    let typed = words(&text).filter(|word| !is_listed("filler", word) || is_capitals(word));
    named.extend(typed.filter_map(|word| word.parse::<Ticker>().ok()));
    let on_theme = Phrases::new(
        universe
            .themes
            .iter()
            .flat_map(|theme| std::iter::once(&theme.name).chain(&theme.phrases).map(move |phrase| (phrase, theme))),
    );
    let mut themes: Vec<_> = on_theme.find(&text).into_iter().map(|(_, theme)| *theme).collect();
    themes.dedup_by_key(|theme| &theme.name);

    let company_names = universe.companies.iter().flat_map(|company| {
        [company.ticker.as_str(), &company.name].into_iter().chain(company.aliases.iter().map(String::as_str))
    });
    let without_names = blank(&blank(&text, &on_theme), &Phrases::new(company_names.map(|name| (name, ()))));
    let terms = terms(&without_names);
    let is_all_capitals = !text.contains(char::is_lowercase) && words(&text).count() > 3;
    terms.iter().filter(|_| !is_all_capitals).try_for_each(|term| refuse_unknown_ticker(term, universe))?;

    let watched = Phrases::new(universe.watched.iter().flat_map(|watched| {
        std::iter::once(&watched.name).chain(&watched.aliases).map(move |name| (name, &watched.name))
    }));
    let watched: Vec<&String> = watched.find(&text).into_iter().map(|(_, name)| *name).collect();
    let linked = universe.links.iter().filter(|link| watched.contains(&&link.from)).flat_map(|link| &link.to);
    let touched: Vec<Ticker> = linked.chain(themes.iter().flat_map(|theme| &theme.exposed)).cloned().collect();
    let covered = |among: &[Ticker]| {
        Some(universe.tickers().filter(|ticker| among.contains(ticker)).cloned().collect::<Vec<_>>())
            .filter(|found| !found.is_empty())
    };
    if covered(&named).is_none() && themes.is_empty() && terms.is_empty() {
        return Err(Problem::new(format!("{text:?} names nothing to look at"), "Name a company, a theme or an event"));
    }
    let tickers =
        covered(&named).or_else(|| covered(&touched)).unwrap_or_else(|| universe.tickers().cloned().collect());
    Ok(Focus { tickers, themes: themes.iter().map(|theme| theme.name.clone()).collect(), terms, text })
}

/// How it was understood, and what was not checked.
pub fn echo(focus: &Focus, universe: &Universe) -> String {
    let others: Vec<Ticker> = universe.tickers().filter(|ticker| !focus.tickers.contains(ticker)).cloned().collect();
    let mut parts = vec![if others.is_empty() { "every company".to_owned() } else { and(&focus.tickers) }];
    parts.extend(focus.themes.iter().map(|theme| format!("the theme {theme}")));
    parts.extend((!focus.terms.is_empty()).then(|| format!("news of “{}”", focus.terms.join(" "))));
    let unchecked = if others.is_empty() { String::new() } else { format!(" Not checked: {}.", some_of(&others)) };
    format!("Focus: “{}”, read as {}.{unchecked}", focus.text, parts.join("; "))
}

fn blank<T>(text: &str, phrases: &Phrases<T>) -> String {
    let mut text = text.to_owned();
    let spans: Vec<_> = phrases.find(&text).into_iter().map(|(span, _)| span).collect();
    spans.into_iter().rev().for_each(|span| text.replace_range(span, " "));
    text
}

fn is_capitals(word: &str) -> bool {
    word.chars().all(|c| c.is_ascii_uppercase() || c == '.')
}

fn refuse_unknown_ticker(word: &str, universe: &Universe) -> Result<(), Problem> {
    let watched = universe.watched.iter().flat_map(|watched| std::iter::once(&watched.name).chain(&watched.aliases));
    let in_rules = watched.chain(&universe.sector_words).chain(universe.themes.iter().flat_map(|theme| &theme.phrases));
    let is_known = in_rules.flat_map(|phrase| words(phrase)).any(|known| known.eq_ignore_ascii_case(word))
        || universe.benchmarks.all().any(|fund| fund.as_str() == word)
        || is_listed("acronyms", &word.replace('.', ""));
    if is_known || !is_capitals(word) || !(2..=5).contains(&word.len()) {
        return Ok(());
    }
    let fix = match text::nearest(word, universe.tickers().map(Ticker::as_str)) {
        Some(nearest) => format!("Write {nearest} if you meant that, or write it in lower case if it is no ticker"),
        None => format!(
            "Use one of {}, add it to rules/universe.toml, or write it in lower case if it is no ticker",
            some_of(&universe.tickers().cloned().collect::<Vec<_>>())
        ),
    };
    Err(Problem::new(format!("{word} is not a covered ticker"), fix))
}
