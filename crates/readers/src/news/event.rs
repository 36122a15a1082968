//! What a sentence says happened, and to whom.

use std::cmp::Reverse;

use domain::text::Span;

use super::{
    cues::{Cue, Found, Link, Mark, Subject},
    distinct,
    kinds::{Kind, Reach, Tone},
    names::{Mention, Party},
    price::PriceMove,
    sentence::Sentence,
    wording::{Terms, is_listed, is_possessive, last_word, words},
};

/// The weight of a reason that is of no listed kind.
const UNLISTED_WEIGHT: i32 = 2;
/// A name further than this many words after an event is no party to it.
const PARTY_WORDS: usize = 8;
/// A name this near before an event, with no verb between, is only its label: "the Acme supply deal".
const LABEL_WORDS: usize = 2;

#[derive(Clone, Debug)]
pub struct Event {
    /// `None` for a reason that names someone or tells of an act, but is of no listed kind.
    pub kind: Option<&'static Kind>,
    /// Whose event it is. Empty for an outsider's, the sector's or the market's.
    pub actors: Vec<Party>,
    pub tone: Option<Tone>,
    /// Whether it is told as having taken place, and lately.
    pub is_fact: bool,
    pub terms: Terms,
    /// Where the words that name it end.
    pub end: usize,
}

impl Event {
    pub fn weight(&self) -> i32 {
        self.kind.map_or(UNLISTED_WEIGHT, |kind| kind.weight)
    }

    pub fn occasion(&self) -> Option<&'static str> {
        self.kind.map(Kind::occasion)
    }

    pub fn is_major(&self) -> bool {
        self.kind.is_some_and(Kind::is_major)
    }

    pub fn is_earnings(&self) -> bool {
        self.kind.is_some_and(Kind::is_earnings)
    }

    /// Whether two outlets' words, about one company on one day, tell of the same thing.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let shared_parties = self.actors.iter().filter(|actor| other.actors.contains(actor)).count();
        let shared = self.terms.shared_with(&other.terms) + shared_parties.saturating_sub(1);
        match (self.occasion(), other.occasion()) {
            (Some(ours), Some(theirs)) if ours == theirs => self.is_earnings() || shared >= 1,
            (Some(_), Some(_)) => shared >= 4,
            _ => shared >= if self.terms.iter().count().min(other.terms.iter().count()) <= 2 { 1 } else { 2 },
        }
    }
}

impl<'a> Sentence<'a> {
    /// The event of a sentence that explains no move. What it concedes, or sets as the scene, is left out.
    pub fn plain_event(&self) -> Option<Event> {
        let part = self.unconceded(self.span.clone());
        let scene = self.first(&part, Cue::Mark(Mark::Scene));
        self.event(&(part.start..scene.map_or(part.end, |found| found.span.start)), None)
    }

    /// The event of a passage that the sentence's topic wrote itself.
    pub fn own_event(&self) -> Option<Event> {
        let cue = self.main_cue(&self.span)?;
        let (actors, terms) = (self.topic.into_iter().cloned().collect(), self.terms(&self.span));
        Some(Event {
            kind: cue.cue.kind(),
            actors,
            tone: self.tone(&self.span),
            is_fact: true,
            terms,
            end: cue.span.end,
        })
    }

    /// The event told in `part`, which is the reason for `moved` if that is given.
    pub fn event(&self, part: &Span, moved: Option<&PriceMove>) -> Option<Event> {
        let listed = self.main_cue(part);
        let kind = listed.and_then(|found| found.cue.kind());
        let cue = listed.or_else(|| {
            moved.and(self.cues(part).find(|found| matches!(found.cue, Cue::Mark(Mark::Act | Mark::Hedge))))
        });
        let reach = kind.map_or(Reach::Company, |kind| kind.reach);
        let actors = cue.map(|cue| self.actors(part, cue, reach, moved)).unwrap_or_default();
        // "Earnings" or "launches" that are nobody's in particular are no event.
        let is_somebodys = !actors.is_empty() || reach >= Reach::Sector || self.names_outsider(part);
        // A reason that only tells of another price move is circular.
        let is_circular = || {
            self.cues(part)
                .any(|found| found.cue == Cue::Subject(Subject::Market) || self.price_direction(found).is_some())
        };
        if !is_somebodys || (kind.is_none() && (moved.is_none() || is_circular())) {
            return None;
        }
        let end = cue.map_or(part.end, |found| found.span.end);
        // What follows the event may look ahead without making the event itself a guess.
        let told = self.span.start..self.to_comma(end..part.end).end;
        let is_doubtful =
            [Mark::Preview, Mark::Old, Mark::View, Mark::Denial].into_iter().any(|mark| self.is(&told, mark));
        Some(Event {
            kind,
            actors,
            tone: self.tone(part).or(kind.and_then(|kind| kind.tone)),
            is_fact: (moved.is_some() || self.is_told(part, end))
                && !is_doubtful
                && !self.text(&self.span).ends_with('?'),
            terms: self.terms(part),
            end,
        })
    }

    /// The heaviest event in `part`. A broker's reasons are not events of their own.
    fn main_cue(&self, part: &Span) -> Option<&Found> {
        let events = || self.cues(part).filter_map(|found| Some((found, found.cue.kind()?)));
        let is_brokers = events().next().is_some_and(|(_, kind)| kind.is_broker_note);
        let eligible = events().filter(|(_, kind)| kind.is_broker_note || !is_brokers);
        eligible.min_by_key(|(_, kind)| Reverse(kind.weight)).map(|(found, _)| found)
    }

    /// Whether `part` says that something took place, as opposed to merely naming a subject.
    fn is_told(&self, part: &Span, event_end: usize) -> bool {
        self.cues(part).any(|found| match found.cue {
            // "..., says a guest" tells who spoke, not what happened.
            Cue::Mark(Mark::Act) => found.span.start < event_end || !is_listed("attributions", self.text(&found.span)),
            Cue::Mark(Mark::Hedge) => true,
            Cue::Movement(_) => self.price_direction(found).is_none(),
            _ => false,
        })
    }

    fn actors(&self, part: &Span, cue: &Found, reach: Reach, moved: Option<&PriceMove>) -> Vec<Party> {
        if reach == Reach::Market {
            return Vec::new();
        }
        // In "Acme gains as Bolt faces delays", the delays are Bolt's alone.
        let links = self.cues(&(part.start..cue.span.start)).filter(|found| found.cue == Cue::Link(Link::Because));
        let clause =
            links.map(|link| link.span.end..cue.span.start).rfind(|rest| self.companies(rest).next().is_some());
        let (before, after) = (clause.unwrap_or(part.start..cue.span.start), self.to_comma(cue.span.end..part.end));
        let near =
            || self.companies(&after).filter(|name| self.words_between(after.start, name.span.start) <= PARTY_WORDS);
        let is_source = |at: usize| is_listed("sources", last_word(&self.story[..at]));
        // In "Acme drags down Bolt after weak guidance", the guidance is Acme's.
        let push = self.cues(&before).find(|found| matches!(found.cue, Cue::Link(Link::Drags | Link::Lifts)));
        let mut named: Vec<&Mention> =
            self.companies(&(before.start..push.map_or(before.end, |push| push.span.start))).collect();
        let owner = named.iter().any(|name| self.acts(name, &before));
        match reach {
            Reach::Company if named.is_empty() => named.extend(near().skip_while(|name| !is_source(name.span.start))),
            Reach::Company => named = self.last_list(named),
            Reach::Parties => named.extend(near().filter(|name| !self.is_brand(name))),
            Reach::Sector | Reach::Market => named.extend(near()),
        }
        let mut actors = distinct(named.iter().map(|name| name.party.clone()));
        let is_own = self.is(&before, Mark::TheCompany);
        let is_outsiders = |part: &Span| !is_own && self.names_outsider(part);
        let has_source = words(self.text(&after)).any(|word| is_listed("sources", word));
        let is_elses = match cue.cue.kind() {
            None => !actors.is_empty() || is_outsiders(&(before.start..after.end)),
            Some(kind) if kind.is_broker_note => !actors.is_empty(),
            Some(kind) if reach == Reach::Company => {
                !actors.is_empty()
                    || is_outsiders(&before)
                    || (has_source && !kind.is_earnings() && is_outsiders(&after))
            }
            Some(_) if reach == Reach::Parties => owner || is_outsiders(&before),
            Some(_) => !is_own,
        };
        if !is_elses {
            let implied = self.implied(moved, is_own, reach).into_iter();
            actors = distinct(implied.filter(|party| **party != Party::Sector).cloned().chain(actors));
        }
        actors
    }

    /// Whose an event is when its own words do not say: theirs whose price moved on it, or else the story's company's.
    fn implied<'b>(&'b self, moved: Option<&'b PriceMove>, is_own: bool, reach: Reach) -> Vec<&'b Party> {
        match moved {
            Some(moved) if is_own || moved.of.len() == 1 => moved.of.iter().take(1).collect(),
            Some(moved) if !moved.is_of_group() && moved.of.len() == 2 && reach == Reach::Company => {
                moved.of.iter().collect()
            }
            Some(_) => Vec::new(),
            None => {
                self.topic.filter(|_| !self.is_headline && (is_own || reach == Reach::Company)).into_iter().collect()
            }
        }
    }

    /// Whether a name owns or does the event ("Acme's deal", "Acme signed a deal") and is not its label ("Acme deal").
    fn acts(&self, name: &Mention, before: &Span) -> bool {
        let word = self.story[name.span.start..].split(' ').next().unwrap_or_default();
        is_possessive(word)
            || self.words_between(name.span.end, before.end) > LABEL_WORDS
            || self.is(&(name.span.end..before.end + 1), Mark::Act)
    }

    /// Whether a name only says whose goods are meant: "to buy Acme servers".
    fn is_brand(&self, name: &Mention) -> bool {
        self.names(&(name.span.end..name.span.end + 2)).any(|next| next.party == Party::Sector)
    }

    /// The names that stand together at the end: "Acme and Bolt" in "Cog fell when Acme and Bolt".
    fn last_list(&self, mut names: Vec<&'a Mention>) -> Vec<&'a Mention> {
        let is_joined = |pair: &[&Mention]| {
            let mut between = words(self.text(&(pair[0].span.end..pair[1].span.start)));
            pair[0].party == pair[1].party
                || between.all(|word| is_listed("list_words", word) || is_listed("exchanges", word))
        };
        let start = names.windows(2).rposition(|pair| !is_joined(pair)).map_or(0, |at| at + 1);
        names.split_off(start)
    }

    fn tone(&self, part: &Span) -> Option<Tone> {
        let count = |tone| self.cues(part).filter(|found| found.cue == Cue::Tone(tone)).count();
        match count(Tone::Good).cmp(&count(Tone::Bad)) {
            _ if self.is(part, Mark::Relief) => Some(Tone::Good),
            std::cmp::Ordering::Greater => Some(Tone::Good),
            std::cmp::Ordering::Less => Some(Tone::Bad),
            std::cmp::Ordering::Equal => self.cues(part).find_map(|found| self.trend(found)),
        }
    }

    /// The direction of a verb that an event's own words hold: "revenue falls".
    fn trend(&self, found: &Found) -> Option<Tone> {
        let Cue::Movement(direction) = found.cue else { return None };
        self.cues(&self.span)
            .any(|event| event.cue.kind().is_some() && event.span.contains(&found.span.start))
            .then_some(direction)
    }

    /// Without the names and sector words, which any two stories about a company share.
    pub fn terms(&self, part: &Span) -> Terms {
        let starts = std::iter::once(part.start).chain(self.names(part).map(|name| name.span.end));
        let ends = self.names(part).map(|name| name.span.start).chain([part.end]);
        Terms::of(starts.zip(ends).map(|(start, end)| self.text(&(start..end))))
    }
}
