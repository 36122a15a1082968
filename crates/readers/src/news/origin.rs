//! Whose reporting a story is: its own outlet's, another's that it credits, or a company's own release.

use domain::{
    Ticker,
    evidence::{Evidence, Trust},
    rules::registry::{Access, Publisher, Registry},
    words::Phrases,
};

use super::{
    cues::Mark,
    names::{Mention, Party},
    statement::Statement,
    wording::FORMS,
};

#[derive(Debug)]
pub struct Outlets {
    publishers: Vec<Publisher>,
    /// Every publisher's names, tagged with its position in `publishers`.
    names: Phrases<usize>,
    /// The words before and after a name that is being credited.
    credits: Vec<(&'static str, &'static str)>,
}

pub struct Origin {
    pub name: String,
    pub trust: Trust,
    pub issuer: Option<Ticker>,
}

impl Outlets {
    pub fn new(registry: &Registry) -> Self {
        let publishers = registry.publishers().to_vec();
        let names = publishers.iter().enumerate().flat_map(|(position, publisher)| {
            let names = std::iter::once(&publisher.name).chain(&publisher.aliases).chain(&publisher.domains);
            names.filter(|name| !name.ends_with('*')).map(move |name| (name, position))
        });
        let credits = FORMS.list("credits").iter().filter_map(|credit| credit.split_once("{}")).collect();
        Self { names: Phrases::new(names), publishers, credits }
    }

    /// The publishers that `text` names, each with whether it is credited.
    fn named_in<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (&'a Publisher, bool)> {
        let found = self.names.find(text).into_iter();
        found.filter(|(span, _)| text[span.clone()].contains(char::is_uppercase)).map(|(span, position)| {
            let is_at = |start: Option<usize>, words: &str| {
                start
                    .and_then(|start| text.get(start..start + words.len()))
                    .is_some_and(|found| found.eq_ignore_ascii_case(words))
            };
            let is_credit = |(before, after): &(&str, &str)| {
                is_at(span.start.checked_sub(before.len()), before) && is_at(Some(span.end), after)
            };
            (&self.publishers[*position], self.credits.iter().any(is_credit))
        })
    }

    /// An unlicensed or blocked publisher whose work a story is, or passes on. A broker's note needs no credit line.
    pub fn forbidden_in<'a>(&'a self, story: &'a Evidence, is_broker_note: bool) -> Option<&'a Publisher> {
        let used = self.named_in(&story.text).filter(|(_, is_credited)| *is_credited || is_broker_note);
        used.map(|(publisher, _)| publisher)
            .chain(self.publisher_of(story))
            .filter(|publisher| publisher.access >= Access::Unlicensed)
            .max_by_key(|publisher| publisher.access)
    }

    fn publisher_of(&self, story: &Evidence) -> Option<&Publisher> {
        self.publishers
            .iter()
            .filter(|publisher| publisher.name == story.from.publisher)
            .max_by_key(|publisher| publisher.access)
    }

    pub fn is_wire(&self, story: &Evidence) -> bool {
        self.publisher_of(story).is_some_and(|publisher| publisher.wire)
    }

    pub fn origin(&self, story: &Evidence, mentions: &[Mention], statements: &[Statement]) -> Origin {
        let from = &story.from;
        if let Some(issuer) =
            from.issuer.clone().or_else(|| self.is_wire(story).then(|| issuer(mentions, statements)).flatten())
        {
            return Origin { name: issuer.to_string(), trust: Trust::Primary, issuer: Some(issuer) };
        }
        let mut credited = self
            .named_in(&story.text)
            .filter(|(publisher, is_credited)| *is_credited && publisher.trust != Trust::Primary);
        let name = credited.next().map_or(&from.publisher, |(publisher, _)| &publisher.name);
        Origin { name: name.clone(), trust: from.trust, issuer: None }
    }
}

/// The company behind a release on a press wire: it opens the headline, and speaks first in the text.
fn issuer(mentions: &[Mention], statements: &[Statement]) -> Option<Ticker> {
    let opener = mentions.first().filter(|mention| mention.span.start == 0 && mention.is_company())?;
    let speech = statements.iter().find(|statement| !statement.is_headline && statement.is(Mark::Act))?;
    let speaker =
        mentions.iter().find(|mention| mention.span.start >= speech.span.start && mention.party != Party::Sector)?;
    let speaks_first = speaker.party == opener.party && speaker.span.start == speech.span.start;
    opener.party.ticker().filter(|_| speaks_first).cloned()
}
