//! Which companies a text names, as opposed to words that only look like them.

use std::cmp::Reverse;

use domain::{Ticker, rules::universe::Universe, text::Span, words::Phrases};

use super::{
    distinct,
    wording::{FORMS, first_word, is_capitalised, is_listed, is_possessive, last_word},
};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Party {
    Covered(Ticker),
    Watched(String),
    /// A word by which the press names the sector.
    Sector,
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub span: Span,
    pub party: Party,
    /// Whether it only describes somebody else: "Acme supplier Bolt".
    pub is_passing: bool,
}

#[derive(Debug)]
pub struct Names {
    spellings: Phrases<(Party, Spelling)>,
    business: Phrases<()>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Spelling {
    FalseMatch,
    Name,
    Ambiguous,
    Symbol,
}

/// How much a match proves by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Proof {
    Sure,
    NeedsContext,
    /// A symbol of one or two letters counts only in a story that surely names its company.
    NeedsName,
    Against,
}

impl Names {
    pub fn new(universe: &Universe) -> Self {
        let mut spellings: Vec<(&str, (Party, Spelling))> = Vec::new();
        for company in &universe.companies {
            let party = Party::Covered(company.ticker.clone());
            let is_ambiguous = |name: &str| company.ambiguous.iter().any(|word| word.eq_ignore_ascii_case(name));
            let names = std::iter::once(&company.name).chain(&company.aliases).filter(|name| !is_ambiguous(name));
            spellings.extend(names.map(|name| (name.as_str(), (party.clone(), Spelling::Name))));
            spellings
                .extend(company.ambiguous.iter().map(|name| (name.as_str(), (party.clone(), Spelling::Ambiguous))));
            spellings.extend(
                company.false_matches.iter().map(|name| (name.as_str(), (party.clone(), Spelling::FalseMatch))),
            );
            spellings.push((company.ticker.as_str(), (party, Spelling::Symbol)));
        }
        for watched in &universe.watched {
            let names = std::iter::once(&watched.name).chain(&watched.aliases);
            spellings.extend(names.map(|name| (name.as_str(), (Party::Watched(watched.name.clone()), Spelling::Name))));
        }
        spellings.extend(universe.sector_words.iter().map(|word| (word.as_str(), (Party::Sector, Spelling::Name))));
        Self { spellings: Phrases::new(spellings), business: FORMS.phrases("business") }
    }

    /// The mentions in a story, from left to right.
    pub fn find(&self, text: &str) -> Vec<Mention> {
        let matches = self.matches(text).into_iter();
        let found: Vec<_> = matches
            .filter_map(|(span, party, spelling)| Some((proof(text, &span, party, spelling)?, span, party)))
            .collect();
        let with =
            |wanted: Proof| distinct(found.iter().filter(|(proof, ..)| *proof == wanted).map(|(.., party)| *party));
        let (sure, vetoed, doubtful) = (with(Proof::Sure), with(Proof::Against), with(Proof::NeedsContext));
        let has_context = !sure.is_empty() || doubtful.len() > 1 || self.business.is_in(text);
        let holds = |proof: Proof, party: &Party| match proof {
            Proof::Sure => true,
            Proof::NeedsContext => sure.contains(&party) || (has_context && !vetoed.contains(&party)),
            Proof::NeedsName => sure.contains(&party),
            Proof::Against => false,
        };
        let held = found.iter().filter(|(proof, _, party)| holds(*proof, party));
        held.map(|(_, span, party)| Mention::new(text, span.clone(), party)).collect()
    }

    /// Every match but the known false ones.
    pub fn find_any(&self, text: &str) -> Vec<Mention> {
        let is_word = |span: &Span, spelling| {
            spelling == Spelling::Symbol && span.len() == 1 && !is_capitalised(&text[span.clone()])
        };
        let matches = self.matches(text).into_iter();
        let kept = matches.filter(|(span, _, spelling)| *spelling != Spelling::FalseMatch && !is_word(span, *spelling));
        kept.map(|(span, party, _)| Mention::new(text, span, party)).collect()
    }

    /// Whether anything in `text` looks like a covered company.
    pub fn has_lookalike(&self, text: &str) -> bool {
        self.spellings.find_all(text).any(|(_, (party, _))| party.ticker().is_some())
    }

    fn matches<'a>(&'a self, text: &'a str) -> Vec<(Span, &'a Party, Spelling)> {
        let all = self.spellings.find_all(text);
        let mut found: Vec<_> = all.map(|(span, (party, spelling))| (span, party, *spelling)).collect();
        found.sort_by_key(|(span, _, spelling)| (span.start, Reverse(span.end), *spelling));
        found.dedup_by(|later, earlier| later.0.start < earlier.0.end);
        found
    }
}

fn proof(text: &str, span: &Span, party: &Party, spelling: Spelling) -> Option<Proof> {
    let (before, written, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
    let is_symbol = party.ticker().is_some_and(|ticker| ticker.as_str() == written);
    let is_qualified = before.ends_with('$')
        || (before.ends_with('(') && after.starts_with([')', ' ']))
        || before.trim_end().strip_suffix(':').is_some_and(|rest| is_listed("exchanges", last_word(rest)));
    match spelling {
        Spelling::FalseMatch => Some(Proof::Against),
        _ if *party == Party::Sector || (is_symbol && is_qualified) => Some(Proof::Sure),
        _ if !written.contains(char::is_uppercase) && written.contains(char::is_lowercase) => None,
        Spelling::Name => Some(Proof::Sure),
        Spelling::Ambiguous => (!is_common_noun(before)).then_some(Proof::NeedsContext),
        Spelling::Symbol if !is_symbol => None,
        Spelling::Symbol if written.len() > 3 && !is_shouted(before, after) => Some(Proof::Sure),
        Spelling::Symbol if written.len() > 2 => Some(Proof::NeedsContext),
        Spelling::Symbol => Some(Proof::NeedsName),
    }
}

/// Whether a neighbouring word is in capitals too, so that a symbol may be an ordinary word.
fn is_shouted(before: &str, after: &str) -> bool {
    [last_word(before), first_word(after)].iter().any(|word| word.len() > 1 && !word.contains(char::is_lowercase))
}

/// Whether what comes `before` makes a word an ordinary noun: "Our Motto", "5 Meter", "Acme's Lending Branch".
fn is_common_noun(before: &str) -> bool {
    let previous = last_word(before);
    let is_owned = || {
        let mut earlier = before.rsplit(' ').skip(2);
        is_capitalised(previous) && earlier.next().is_some_and(is_possessive)
    };
    let is_measure = previous.len() < 4 && previous.parse::<u32>().is_ok();
    is_listed("determiners", previous) || is_measure || is_owned()
}

impl Mention {
    fn new(text: &str, span: Span, party: &Party) -> Self {
        let is_passing = is_listed("describers", first_word(&text[span.end..]))
            || is_listed("comparers", last_word(text[..span.start].trim_end_matches(['.', ' '])));
        Self { span, party: party.clone(), is_passing }
    }

    /// Whether it names a company in its own right.
    pub fn is_company(&self) -> bool {
        !self.is_passing && self.party != Party::Sector
    }
}

impl Party {
    pub fn ticker(&self) -> Option<&Ticker> {
        if let Self::Covered(ticker) = self { Some(ticker) } else { None }
    }

    /// As a link in the rules names it.
    pub fn name(&self) -> &str {
        match self {
            Self::Covered(ticker) => ticker.as_str(),
            Self::Watched(name) => name,
            Self::Sector => "the sector",
        }
    }
}

pub fn tickers<'a>(mentions: impl IntoIterator<Item = &'a Mention>) -> Vec<Ticker> {
    distinct(mentions.into_iter().filter_map(|mention| mention.party.ticker().cloned()))
}
