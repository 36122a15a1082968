//! Whose price a sentence says moved, which way, and where it gives the reason.

use domain::text::Span;

use super::{
    cues::{Cue, Found, Link, Subject},
    distinct,
    kinds::Tone,
    names::{Mention, Party},
    sentence::Sentence,
    wording::first_word,
};

#[derive(Clone, Debug)]
pub struct PriceMove {
    pub direction: Tone,
    pub of: Vec<Party>,
    pub is_market_wide: bool,
}

/// A price move, and the words that are offered as its reason.
pub struct Explanation {
    pub price: PriceMove,
    pub effect: Span,
    pub reason: Option<Span>,
}

impl PriceMove {
    pub fn is_of_group(&self) -> bool {
        self.is_market_wide || self.of.contains(&Party::Sector)
    }
}

impl Sentence<'_> {
    /// `previous` is the price move of the sentence before, which "The fall came after..." goes on to explain.
    pub fn explanation(&self, previous: Option<&PriceMove>) -> Option<Explanation> {
        let referring = self.first(&(self.span.start..self.span.start + 1), Cue::Subject(Subject::TheMove));
        if let Some((price, referring)) = previous.zip(referring) {
            let link = self.cues(&self.span).find(|found| self.is_because(found, referring))?;
            return Some(Explanation {
                price: price.clone(),
                effect: referring.span.clone(),
                reason: Some(self.unconceded(link.span.end..self.span.end)),
            });
        }
        let main = self.main_clause();
        let moved = self.cues(&main).find_map(|found| Some((found, self.price_direction(found)?)));
        let pushed = self.cues(&main).find_map(|found| self.pushed(found, main.start));
        let Some((verb, direction)) = moved else { return pushed };
        let link = self.cues(&(verb.span.start..main.end)).find(|found| self.is_because(found, verb));
        let opens_with_reason = self
            .first(&(main.start..main.start + 1), Cue::Link(Link::Because))
            .is_some_and(|opener| self.is_because(opener, opener));
        let comma = self.text(&(main.start..verb.span.start)).rfind(", ").map(|at| main.start + at);
        let (effect, reason) = match (comma.filter(|_| opens_with_reason), link, pushed) {
            (Some(comma), ..) => (comma..main.end, Some(main.start..comma)),
            (_, link, Some(pushed)) if link.is_none() || pushed.effect.start <= verb.span.start => return Some(pushed),
            (_, Some(link), _) => (main.start..link.span.start, Some(self.unconceded(link.span.end..main.end))),
            (_, None, _) => (main, None),
        };
        Some(self.explained(self.unconceded(effect), direction, reason))
    }

    /// Without an opening concession, and without a second headline that "&" joins to the first one's reason.
    fn main_clause(&self) -> Span {
        let start = self.unconceded(self.span.clone()).start;
        let link = self.first(&self.span, Cue::Link(Link::Because)).filter(|_| self.is_headline);
        let joint = link.and_then(|link| Some(link.span.end + self.text(&(link.span.end..self.span.end)).find(" & ")?));
        start..joint.unwrap_or(self.span.end).max(start)
    }

    /// The direction of a cue that tells of a price, as opposed to revenue or costs.
    pub fn price_direction(&self, found: &Found) -> Option<Tone> {
        let Cue::Movement(direction) = found.cue else { return None };
        let (before, after) = (self.span.start..found.span.start, found.span.end..self.span.end);
        let is_within = |from: usize, words: usize| self.words_between(from, before.end) <= words;
        let is_metric = |found: &Found| found.cue == Cue::Subject(Subject::Metric);
        let is_adjective = self.cues(&after).any(|next| is_metric(next) && next.span.start == after.start + 1);
        let is_subject = |found: &&Found| matches!(found.cue, Cue::Subject(subject) if subject != Subject::TheMove);
        // "A drop in bank stocks" has its subject after it.
        let object =
            self.cues(&after).find(is_subject).filter(|next| self.words_between(after.start, next.span.start) <= 3);
        let is_noun_of_price = first_word(self.text(&after)) == "in"
            && object.is_some_and(|next| !is_metric(next) && self.text(&next.span).ends_with('s'));
        let subject = self.cues(&before).rfind(is_subject);
        let name = self.names(&before).rfind(|name| name.party != Party::Sector || is_within(name.span.end, 0));
        let is_price = match (subject, name) {
            _ if is_adjective => false,
            (None, _) if is_noun_of_price => true,
            (subject, Some(name)) if subject.is_none_or(|subject| subject.span.end <= name.span.start) => {
                let owns_shares = subject.is_some_and(|subject| !is_metric(subject));
                let owns_other = self.story[name.span.end..].starts_with(['\'', '’']) && !is_within(name.span.end, 1);
                is_within(name.span.end, if owns_shares { 6 } else { 3 }) && !owns_other
            }
            (Some(subject), _) => !is_metric(subject) && is_within(subject.span.end, 8),
            (None, _) => false,
        };
        is_price.then_some(direction)
    }

    /// Whether a cue after the verb of movement brings in its reason. "On Tuesday" does not, nor "despite relying on".
    fn is_because(&self, found: &Found, verb: &Found) -> bool {
        let is_date = |next: &Found| matches!(next.cue, Cue::Day(_) | Cue::Month(_));
        let clause_start = self.story[..found.span.start].rfind(',').map_or(0, |at| at + 1).max(verb.span.start);
        found.cue == Cue::Link(Link::Because)
            && !self.cues(&(found.span.end..found.span.end + 2)).any(is_date)
            && self.first(&(clause_start..found.span.start), Cue::Link(Link::Despite)).is_none()
            && self.first(&(verb.span.start..found.span.start), Cue::Link(Link::Reversing)).is_none()
    }

    /// "The event drags the shares", with the reason first.
    fn pushed(&self, found: &Found, start: usize) -> Option<Explanation> {
        let effect = self.unconceded(found.span.end..self.span.end);
        let direction = match found.cue {
            Cue::Link(Link::Lifts) => Tone::Good,
            Cue::Link(Link::Drags) => Tone::Bad,
            Cue::Link(Link::Sends) => self.cues(&effect).find_map(|later| self.price_direction(later))?,
            _ => return None,
        };
        let is_price = match self.cues(&effect).find(|later| matches!(later.cue, Cue::Subject(_))) {
            Some(subject) => subject.cue != Cue::Subject(Subject::Metric),
            None => self.companies(&effect).any(|name| self.words_between(effect.start, name.span.start) <= 1),
        };
        // "Acme drags down Bolt after weak guidance" has its reason on both sides.
        let goes_on = self.cues(&effect).any(|later| self.is_because(later, found));
        let has_event = self.cues(&(start..found.span.start)).any(|earlier| earlier.cue.kind().is_some());
        let reason = start..if goes_on && !has_event { effect.end } else { found.span.start };
        // In "Acme fell, dragging the sector down", one move only follows another.
        let is_a_move =
            !has_event && !goes_on && self.cues(&reason).any(|earlier| self.price_direction(earlier).is_some());
        (is_price && !is_a_move).then(|| self.explained(effect, direction, Some(reason)))
    }

    fn explained(&self, effect: Span, direction: Tone, reason: Option<Span>) -> Explanation {
        let subject = |subject| self.first(&effect, Cue::Subject(subject));
        let mut of = distinct(self.companies(&effect).map(|name| name.party.clone()));
        let opens_with_group = subject(Subject::Group).is_some_and(|found| found.span.start == effect.start);
        let is_market_wide = subject(Subject::Market).is_some() || opens_with_group;
        if self.names(&effect).any(|name| self.is_the_sector(name, &effect)) {
            of.push(Party::Sector);
        } else if of.is_empty()
            && subject(Subject::Shares).is_some()
            && !is_market_wide
            && !self.names_outsider(&effect)
        {
            of.extend(self.companies(&self.span).next().map(|name| &name.party).or(self.topic).cloned());
        }
        Explanation { price: PriceMove { direction, of, is_market_wide }, effect, reason }
    }

    /// Whether a sector word stands for the group ("lenders", "bank stocks") and not for one member ("the lender").
    fn is_the_sector(&self, name: &Mention, effect: &Span) -> bool {
        let is_headed = |found: &Found| {
            let gap = self.words_between(name.span.end, found.span.start);
            match found.cue {
                Cue::Subject(Subject::Group) => gap <= 2,
                Cue::Subject(Subject::Shares) => gap == 0 && self.text(&found.span).ends_with('s'),
                Cue::Movement(_) => gap == 0 && self.companies(effect).next().is_none(),
                _ => false,
            }
        };
        name.party == Party::Sector
            && (self.text(&name.span).ends_with('s') || self.cues(&(name.span.end..effect.end)).any(is_headed))
    }
}
