//! A sentence with its cues and names, and the questions that can be put to any part of it.

use domain::text::{Span, count_words};

use super::{
    cues::{self, Cue, Found, Link, Mark},
    names::{Mention, Party},
    wording::{first_word, is_capitalised, is_listed, is_possessive, is_title_case},
};

/// Every span here is a span of the story's text.
pub struct Sentence<'a> {
    pub story: &'a str,
    pub span: Span,
    pub is_headline: bool,
    /// The company that "it" and "the shares" stand for.
    pub topic: Option<&'a Party>,
    cues: Vec<Found>,
    mentions: Vec<&'a Mention>,
}

impl<'a> Sentence<'a> {
    pub fn new(
        story: &'a str,
        span: Span,
        is_headline: bool,
        mentions: &'a [Mention],
        topic: Option<&'a Party>,
    ) -> Self {
        let mentions: Vec<_> = mentions.iter().filter(|mention| span.contains(&mention.span.start)).collect();
        let placed = cues::find(&story[span.clone()])
            .into_iter()
            .map(|found| Found { span: span.start + found.span.start..span.start + found.span.end, ..found });
        let is_in_name = |found: &Found| {
            mentions.iter().any(|name| name.party != Party::Sector && name.span.contains(&found.span.start))
        };
        Self { cues: placed.filter(|found| !is_in_name(found)).collect(), story, span, is_headline, mentions, topic }
    }

    /// Empty where `part` ends before it starts.
    pub fn text(&self, part: &Span) -> &'a str {
        self.story.get(part.clone()).unwrap_or_default()
    }

    pub fn cues(&self, part: &Span) -> impl DoubleEndedIterator<Item = &Found> + use<'_> {
        let part = part.clone();
        self.cues.iter().filter(move |found| part.contains(&found.span.start))
    }

    pub fn first(&self, part: &Span, cue: Cue) -> Option<&Found> {
        self.cues(part).find(|found| found.cue == cue)
    }

    pub fn is(&self, part: &Span, mark: Mark) -> bool {
        self.first(part, Cue::Mark(mark)).is_some()
    }

    pub fn names(&self, part: &Span) -> impl DoubleEndedIterator<Item = &'a Mention> + use<'_, 'a> {
        let part = part.clone();
        self.mentions.iter().copied().filter(move |mention| part.contains(&mention.span.start))
    }

    pub fn companies(&self, part: &Span) -> impl DoubleEndedIterator<Item = &'a Mention> + use<'_, 'a> {
        self.names(part).filter(|name| name.is_company())
    }

    pub fn words_between(&self, start: usize, end: usize) -> usize {
        count_words(self.text(&(start..end)))
    }

    /// `part` up to its first comma.
    pub fn to_comma(&self, part: Span) -> Span {
        part.start..self.text(&part).find(", ").map_or(part.end, |at| part.start + at)
    }

    /// `part` without what it concedes or undoes: "despite strong sales", "rebounding from weak ones".
    pub fn unconceded(&self, part: Span) -> Span {
        match self.cues(&part).find(|found| matches!(found.cue, Cue::Link(Link::Despite | Link::Reversing))) {
            Some(found) if found.span.start == part.start => self.to_comma(part.clone()).end..part.end,
            Some(found) => part.start..found.span.start,
            None => part,
        }
    }

    /// Whether `part` holds a proper name that the rules do not know.
    pub fn names_outsider(&self, part: &Span) -> bool {
        let known = || self.cues.iter().map(|found| &found.span).chain(self.mentions.iter().map(|name| &name.span));
        let has_telling_case = !is_title_case(self.text(&self.span));
        let mut at = part.start;
        self.text(part).split(' ').any(|word| {
            let start = at;
            at += word.len() + 1;
            let bare = first_word(word);
            let has_inner_capital = bare.chars().skip(2).any(char::is_uppercase);
            let stands_out = has_telling_case && (start > self.span.start || !is_listed("starters", bare));
            is_capitalised(bare)
                && bare.len() > 2
                && bare.contains(char::is_lowercase)
                && (is_possessive(word) || has_inner_capital || stands_out)
                && !known().any(|span| span.contains(&start))
                && !is_listed("common", bare)
                && !is_listed("not_names", bare)
        })
    }
}
