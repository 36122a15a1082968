//! One sentence, read for who did what, and whose price moved because of it.

use std::cmp::Reverse;

use chrono::Weekday;
use domain::text::{Span, count_words};

use super::{
    cues::{self, Cue, Found, Link, Mark, Subject},
    distinct,
    kinds::{Kind, Reach, Tone},
    names::{Mention, Party},
    passages::{self, Piece},
    wording::{Terms, first_word, is_capitalised, is_listed, is_title_case, words},
};

#[derive(Clone, Debug)]
pub struct Statement {
    /// What would be quoted.
    pub span: Span,
    pub is_headline: bool,
    pub event: Option<Event>,
    pub price: Option<PriceMove>,
    /// Whether it gives its event as the reason for its price move.
    pub explains: bool,
    pub named: Vec<Party>,
    pub days: Vec<Weekday>,
    /// How well it would read as a quotation. `None` if it cannot be quoted.
    pub polish: Option<i32>,
    marks: Vec<Mark>,
}

#[derive(Clone, Debug)]
pub struct Event {
    /// `None` for a reason that names someone or something but no listed kind of event.
    pub kind: Option<&'static Kind>,
    /// Whose event it is. Empty for an outsider's or the market's.
    pub actors: Vec<Party>,
    pub tone: Option<Tone>,
    /// Whether it is told as having taken place, and lately.
    pub is_fact: bool,
    pub terms: Terms,
}

#[derive(Clone, Debug)]
pub struct PriceMove {
    pub direction: Tone,
    pub of: Vec<Party>,
    pub is_market_wide: bool,
}

/// A sentence with its cues and names, all placed within the story's text.
struct Sentence<'a> {
    story: &'a str,
    span: Span,
    cues: Vec<Found>,
    mentions: Vec<&'a Mention>,
    /// The company that "it" and "the shares" stand for.
    topic: Option<&'a Party>,
}

/// The two halves of an explanation.
struct Halves {
    effect: Span,
    direction: Tone,
    reason: Option<Span>,
}

impl Statement {
    pub fn read(story: &str, piece: &Piece, mentions: &[Mention], topic: Option<&Party>) -> Self {
        let sentence = Sentence::new(story, piece.span.clone(), mentions, topic);
        let halves = sentence.halves();
        let price = halves.as_ref().map(|halves| sentence.price_move(halves));
        let reason = halves.as_ref().and_then(|halves| halves.reason.clone());
        let explained = reason.and_then(|reason| sentence.event(&reason, price.as_ref()));
        let explains = explained.is_some();
        let event = explained.or_else(|| sentence.event(&sentence.before_despite(piece.span.clone()), None));
        let span = passages::shortened(story, piece.span.clone(), sentence.needed_until(halves.as_ref()));
        let marks =
            sentence.cues.iter().filter_map(|found| if let Cue::Mark(mark) = found.cue { Some(mark) } else { None });
        let days =
            sentence.cues.iter().filter_map(|found| if let Cue::Day(day) = found.cue { Some(day) } else { None });
        Self {
            polish: sentence.polish(&span, piece),
            span,
            is_headline: piece.is_headline,
            event,
            price,
            explains,
            named: distinct(
                sentence.mentions.iter().filter(|mention| !mention.is_passing).map(|mention| mention.party.clone()),
            ),
            days: days.collect(),
            marks: distinct(marks),
        }
    }

    pub fn is(&self, mark: Mark) -> bool {
        self.marks.contains(&mark)
    }

    /// Its event, if it is told as a fact.
    pub fn fact(&self) -> Option<&Event> {
        self.event.as_ref().filter(|event| event.is_fact)
    }
}

impl Event {
    pub fn weight(&self) -> i32 {
        self.kind.map_or(2, |kind| kind.weight)
    }

    pub fn occasion(&self) -> &'static str {
        self.kind.map_or("", Kind::occasion)
    }

    /// Whether two outlets' words, about one company on one day, tell of the same thing.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let shared = self.terms.shared_with(&other.terms);
        let is_unique = self.kind.is_some_and(|kind| kind.reach == Reach::Company && kind.weight == 5);
        if self.occasion() == other.occasion() { is_unique || shared >= 1 } else { shared >= 4 }
    }
}

impl<'a> Sentence<'a> {
    fn new(story: &'a str, span: Span, mentions: &'a [Mention], topic: Option<&'a Party>) -> Self {
        let mentions: Vec<_> = mentions.iter().filter(|mention| span.contains(&mention.span.start)).collect();
        let placed = cues::find(&story[span.clone()])
            .into_iter()
            .map(|found| Found { span: span.start + found.span.start..span.start + found.span.end, ..found });
        let is_in_name = |found: &Found| {
            mentions.iter().any(|name| name.party != Party::Sector && name.span.contains(&found.span.start))
        };
        Self { cues: placed.filter(|found| !is_in_name(found)).collect(), story, span, mentions, topic }
    }

    fn cues_in(&self, part: &Span) -> impl DoubleEndedIterator<Item = &Found> + use<'_> {
        let part = part.clone();
        self.cues.iter().filter(move |found| part.contains(&found.span.start))
    }

    fn has(&self, part: &Span, cue: Cue) -> bool {
        self.cues_in(part).any(|found| found.cue == cue)
    }

    fn names_in(&self, part: &Span) -> impl DoubleEndedIterator<Item = &'a Mention> + use<'_, 'a> {
        let part = part.clone();
        self.mentions.iter().copied().filter(move |mention| part.contains(&mention.span.start))
    }

    fn words_between(&self, start: usize, end: usize) -> usize {
        self.story.get(start..end).map_or(0, count_words)
    }

    fn before_despite(&self, part: Span) -> Span {
        let despite = self.cues_in(&part).find(|found| found.cue == Cue::Link(Link::Despite));
        match despite {
            Some(found) if found.span.start == part.start => {
                self.story[part.clone()].find(", ").map_or(part.end, |at| part.start + at)..part.end
            }
            Some(found) => part.start..found.span.start,
            None => part,
        }
    }

    /// The direction of a cue that tells of a price, as opposed to revenue or costs.
    fn price_direction(&self, found: &Found) -> Option<Tone> {
        let Cue::Movement(direction) = found.cue else { return None };
        let (before, after) = (self.span.start..found.span.start, found.span.end..self.span.end);
        let is_near = |start: usize, end: usize, words: usize| self.words_between(start, end) <= words;
        let next = self
            .cues_in(&after)
            .find(|next| matches!(next.cue, Cue::Subject(_)) && is_near(after.start, next.span.start, 0));
        let subject = self.cues_in(&before).rev().find(|earlier| matches!(earlier.cue, Cue::Subject(_)));
        let name = self
            .names_in(&before)
            .rev()
            .find(|name| name.party != Party::Sector || is_near(name.span.end, before.end, 0));
        let is_price = match (subject, name) {
            _ if next.is_some_and(|next| next.cue == Cue::Subject(Subject::Metric)) => false,
            (subject, Some(name)) if subject.is_none_or(|subject| subject.span.end <= name.span.start) => {
                let owns_shares = subject.is_some_and(|subject| subject.cue != Cue::Subject(Subject::Metric));
                is_near(name.span.end, before.end, if owns_shares { 6 } else { 3 })
            }
            (Some(subject), _) => {
                subject.cue != Cue::Subject(Subject::Metric) && is_near(subject.span.end, before.end, 8)
            }
            (None, _) => false,
        };
        is_price.then_some(direction)
    }

    fn halves(&self) -> Option<Halves> {
        let moved = self.cues.iter().find_map(|found| Some((found, self.price_direction(found)?)));
        let pushed = self.cues.iter().find_map(|found| self.pushed(found));
        let Some((verb, direction)) = moved else { return pushed };
        let after = verb.span.start..self.span.end;
        let link = self.cues_in(&after).find(|found| self.is_because(found, verb));
        let opener = self
            .cues
            .first()
            .filter(|found| found.span.start == self.span.start && found.cue == Cue::Link(Link::Because));
        let comma = self.story[self.span.start..verb.span.start].rfind(", ").map(|at| self.span.start + at);
        Some(match (opener.and(comma), link, pushed) {
            (Some(comma), ..) => {
                Halves { effect: comma..self.span.end, direction, reason: Some(self.span.start..comma) }
            }
            (_, _, Some(pushed)) if pushed.effect.start <= verb.span.start => pushed,
            (_, Some(link), _) => {
                let effect = self.before_despite(self.span.start..link.span.start);
                Halves { effect, direction, reason: Some(self.before_despite(link.span.end..self.span.end)) }
            }
            (_, None, Some(pushed)) => pushed,
            (_, None, None) => Halves { effect: self.before_despite(self.span.clone()), direction, reason: None },
        })
    }

    /// Whether a cue after the verb of movement brings in its reason. "On Tuesday" does not, nor "despite relying on".
    fn is_because(&self, found: &Found, verb: &Found) -> bool {
        let is_date = |next: &Found| matches!(next.cue, Cue::Day(_)) && next.span.start == found.span.end + 1;
        let clause_start = self.story[..found.span.start].rfind(',').map_or(0, |at| at + 1).max(verb.span.start);
        found.cue == Cue::Link(Link::Because)
            && !self.cues.iter().any(is_date)
            && !self.has(&(clause_start..found.span.start), Cue::Link(Link::Despite))
    }

    /// "The event drags the shares", with the reason first.
    fn pushed(&self, found: &Found) -> Option<Halves> {
        let effect = self.before_despite(found.span.end..self.span.end);
        let direction = match found.cue {
            Cue::Link(Link::Lifts) => Tone::Good,
            Cue::Link(Link::Drags) => Tone::Bad,
            Cue::Link(Link::Sends) => self.cues_in(&effect).find_map(|later| self.price_direction(later))?,
            _ => return None,
        };
        let subject = self.cues_in(&effect).find(|later| matches!(later.cue, Cue::Subject(_)));
        let name = self.names_in(&effect).find(|name| name.is_company());
        let is_price = match subject {
            Some(subject) => subject.cue != Cue::Subject(Subject::Metric),
            None => name.is_some_and(|name| self.words_between(effect.start, name.span.start) <= 1),
        };
        // "Acme drags down Bolt after weak guidance" has its reason on both sides.
        let link = self.cues_in(&effect).find(|later| self.is_because(later, found));
        let has_event = self.cues_in(&(self.span.start..found.span.start)).any(|earlier| earlier.cue.kind().is_some());
        let reason = self.span.start..if link.is_some() && !has_event { effect.end } else { found.span.start };
        is_price.then_some(Halves { effect, direction, reason: Some(reason) })
    }

    fn price_move(&self, halves: &Halves) -> PriceMove {
        let effect = &halves.effect;
        let has = |subject| self.has(effect, Cue::Subject(subject));
        let mut of = distinct(self.names_in(effect).filter(|name| name.is_company()).map(|name| name.party.clone()));
        let is_plural = |name: &Mention| self.story[name.span.clone()].ends_with('s');
        let is_next_to_move = |name: &Mention| {
            let mut later = self.cues_in(&(name.span.end..effect.end));
            later.any(|found| {
                matches!(found.cue, Cue::Movement(_) | Cue::Subject(Subject::Group | Subject::Shares))
                    && self.words_between(name.span.end, found.span.start)
                        <= usize::from(found.cue == Cue::Subject(Subject::Group)) * 2
            })
        };
        let mut sector = self.names_in(effect).filter(|name| name.party == Party::Sector);
        let is_sector = sector.any(|name| is_plural(name) || is_next_to_move(name));
        let opens_with_group = self
            .cues_in(effect)
            .any(|found| found.cue == Cue::Subject(Subject::Group) && found.span.start == effect.start);
        let is_market_wide = has(Subject::Market) || opens_with_group;
        if is_sector {
            of.push(Party::Sector);
        } else if of.is_empty() && has(Subject::Shares) && !is_market_wide && !self.names_outsider(effect) {
            of.extend(
                self.names_in(&self.span)
                    .find(|name| name.is_company())
                    .map(|name| &name.party)
                    .or(self.topic)
                    .cloned(),
            );
        }
        PriceMove { direction: halves.direction, of, is_market_wide }
    }

    /// Whether `part` holds a proper name that the rules do not know.
    fn names_outsider(&self, part: &Span) -> bool {
        let is_known = |at: usize| {
            self.cues
                .iter()
                .map(|found| &found.span)
                .chain(self.mentions.iter().map(|name| &name.span))
                .any(|span| span.contains(&at))
        };
        let in_headline_case = is_title_case(&self.story[self.span.clone()]);
        let mut at = part.start;
        self.story[part.clone()].split(' ').any(|word| {
            let start = at;
            at += word.len() + 1;
            let bare = first_word(word);
            let is_owner = word.ends_with("'s") || word.ends_with("’s");
            let has_inner_capital = bare.chars().skip(2).any(char::is_uppercase) && bare.contains(char::is_lowercase);
            let stands_out = !in_headline_case && (start > self.span.start || !is_listed("starters", bare));
            is_capitalised(bare)
                && bare.len() > 2
                && bare.contains(char::is_lowercase)
                && (is_owner || has_inner_capital || stands_out)
                && !is_known(start)
                && !is_listed("common", bare)
                && !is_listed("not_names", bare)
        })
    }

    /// The event told in `part`, which is the reason for `moved` if that is given.
    fn event(&self, part: &Span, moved: Option<&PriceMove>) -> Option<Event> {
        let cue = self.main_event(part);
        let kind = cue.and_then(|found| found.cue.kind());
        if kind.is_none() && !(moved.is_some() && self.names_outsider(part)) {
            return None;
        }
        let is = |mark| self.has(part, Cue::Mark(mark));
        let is_told = moved.is_some()
            || is(Mark::Act)
            || is(Mark::Hedge)
            || self
                .cues_in(part)
                .any(|found| matches!(found.cue, Cue::Movement(_)) && self.price_direction(found).is_none());
        // What follows the event may look ahead without making the event itself a guess.
        let upto = self.span.start..cue.map_or(part.end, |found| self.clause_end(found.span.end, part));
        let is_doubtful =
            [Mark::Preview, Mark::Old, Mark::View].into_iter().any(|mark| self.has(&upto, Cue::Mark(mark)));
        let mut unnamed = Vec::new();
        let mut at = part.start;
        for name in self.names_in(part) {
            unnamed.extend(self.story.get(at..name.span.start));
            at = name.span.end;
        }
        unnamed.extend(self.story.get(at..part.end));
        Some(Event {
            kind,
            actors: cue.map(|cue| self.actors(part, cue, moved)).unwrap_or_default(),
            tone: self.tone(part).or(kind.and_then(|kind| kind.tone)),
            is_fact: is_told && !is_doubtful && !self.story[self.span.clone()].ends_with('?'),
            terms: Terms::of(unnamed),
        })
    }

    /// The heaviest event in `part`. A broker's reasons are not events of their own.
    fn main_event(&self, part: &Span) -> Option<&Found> {
        let events = || self.cues_in(part).filter_map(|found| Some((found, found.cue.kind()?)));
        let is_brokers = events().next().is_some_and(|(_, kind)| kind.is_broker_note);
        let eligible = events().filter(|(_, kind)| kind.is_broker_note || !is_brokers);
        eligible.min_by_key(|(_, kind)| Reverse(kind.weight)).map(|(found, _)| found)
    }

    fn clause_end(&self, from: usize, part: &Span) -> usize {
        self.story.get(from..part.end).and_then(|rest| rest.find(", ")).map_or(part.end, |at| from + at)
    }

    fn actors(&self, part: &Span, cue: &Found, moved: Option<&PriceMove>) -> Vec<Party> {
        let (before, after) = (part.start..cue.span.start, cue.span.end..self.clause_end(cue.span.end, part));
        let companies = |part: &Span| self.names_in(part).filter(|name| name.is_company()).collect::<Vec<_>>();
        let reach = cue.cue.kind().map_or(Reach::Market, |kind| kind.reach);
        let is_source = |name: &&Mention| {
            words(&self.story[after.start..name.span.start]).next_back().is_some_and(|word| is_listed("sources", word))
        };
        let mut named = match reach {
            Reach::Market => return Vec::new(),
            Reach::Parties => companies(&(part.start..after.end)),
            Reach::Company => self.last_list(companies(&before)),
        };
        if named.is_empty() {
            named = companies(&after).into_iter().skip_while(|name| !is_source(name)).collect();
        }
        let mut actors = distinct(named.iter().map(|name| name.party.clone()));
        let is_own = self.has(&before, Cue::Mark(Mark::TheCompany));
        let has_subject =
            named.first().is_some_and(|name| name.span.start < cue.span.start) || self.names_outsider(&before);
        if !has_subject && (actors.is_empty() || reach == Reach::Parties) {
            let implied = match moved.map(|moved| &moved.of[..]) {
                Some([only]) => Some(only),
                Some([first, ..]) if is_own => Some(first),
                Some(_) => None,
                None => self.topic.filter(|_| is_own || reach == Reach::Company),
            };
            actors.extend(implied.filter(|party| **party != Party::Sector && !actors.contains(party)).cloned());
        }
        actors
    }

    /// The names that stand together at the end: "Acme and Bolt" in "Cog fell; Acme and Bolt".
    fn last_list(&self, mut names: Vec<&'a Mention>) -> Vec<&'a Mention> {
        let is_joined = |pair: &[&Mention]| {
            let between = &self.story[pair[0].span.end..pair[1].span.start];
            pair[0].party == pair[1].party
                || words(between).all(|word| is_listed("list_words", word) || is_listed("exchanges", word))
        };
        let start = names.windows(2).rposition(|pair| !is_joined(pair)).map_or(0, |at| at + 1);
        names.split_off(start)
    }

    fn tone(&self, part: &Span) -> Option<Tone> {
        let tones = self.cues_in(part).filter_map(|found| match found.cue {
            Cue::Tone(tone) => Some(tone),
            _ => None,
        });
        let balance: i32 = tones.map(|tone| if tone == Tone::Good { 1 } else { -1 }).sum();
        (balance != 0).then_some(if balance > 0 { Tone::Good } else { Tone::Bad })
    }

    /// Where the last word that a quotation must keep ends: the event, its actor, and any hedge or denial.
    fn needed_until(&self, halves: Option<&Halves>) -> usize {
        let part = halves.and_then(|halves| halves.reason.clone()).unwrap_or(self.span.clone());
        let event = self.main_event(&part).map_or(part.end, |found| found.span.end);
        let moved = self.cues.iter().find(|found| self.price_direction(found).is_some()).map(|found| found.span.end);
        let act = self.cues.iter().find(|found| found.cue == Cue::Mark(Mark::Act)).map(|found| found.span.end);
        let cautions = self.cues.iter().filter(|found| matches!(found.cue, Cue::Mark(Mark::Hedge | Mark::Denial)));
        cautions.map(|found| found.span.end).chain(moved).chain(act).fold(event, usize::max)
    }

    fn polish(&self, quoted: &Span, piece: &Piece) -> Option<i32> {
        let words = &self.story[quoted.clone()];
        let length = count_words(words);
        if !piece.is_whole
            || !(4..=60).contains(&length)
            || words.ends_with('?')
            || self.has(quoted, Cue::Mark(Mark::Teaser))
        {
            return None;
        }
        let figures = domain::quantity::find(words);
        let has_amount =
            figures.iter().any(|figure| matches!(figure.unit, domain::quantity::Unit::Money(_)) && figure.is_scaled);
        let merits = [
            (has_amount, 2),
            (self.has(quoted, Cue::Mark(Mark::Act)), 2),
            (self.names_in(quoted).any(Mention::is_company), 1),
            (length < 8, -1),
            (length > 30, -2),
            (length > 40, -3),
            (is_listed("back_references", first_word(words)), -2),
            (self.has(quoted, Cue::Mark(Mark::View)), -2),
            (words.matches([':', '(']).count() > 2, -1),
        ];
        Some(merits.into_iter().filter(|(holds, _)| *holds).map(|(_, points)| points).sum())
    }
}
