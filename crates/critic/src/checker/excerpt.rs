//! Whether part of a sentence means alone what it meant in the whole.

use super::{
    Checker,
    reading::{Class, Reading, Term, terms},
};
use crate::Rejection;

impl Checker {
    /// A company that is quoted in its own document needs no speaker named.
    pub(crate) fn check_excerpt(&self, [before, kept, after]: [&str; 3], is_own_word: bool) -> Result<(), Rejection> {
        let [before, kept, after] = [before, kept, after].map(|part| terms(part, &self.companies));
        let kept_at = before.len()..before.len() + kept.len();
        let mut whole = Reading::default();
        whole.add_sentence([before, kept, after].concat());
        // What stands beyond a semicolon or a bar is another statement.
        let parts = |at: &usize| matches!(whole.terms[*at].text, ";" | "|");
        let start = (0..kept_at.start).rfind(parts).unwrap_or(0);
        let end = (kept_at.end..whole.terms.len()).find(parts).unwrap_or(whole.terms.len());
        let is_dropped = |&marker: &usize| match whole.terms[marker].class {
            Class::Negation | Class::Hedge => {
                kept_at.clone().any(|at| whole.terms[at].is_content() && whole.scope(marker).contains(&at))
            }
            Class::Condition => true,
            Class::Hearsay => kept_at.clone().any(|at| whole.is_hearsay(marker, at)),
            Class::Saying => !is_own_word && whole.any(whole.sayer(marker), Term::is_topic),
            _ => false,
        };
        match (start..kept_at.start).chain(kept_at.end..end).find(is_dropped) {
            Some(dropped) => {
                Err(Rejection(format!("the quote leaves out the {:?} of its sentence", whole.terms[dropped].text)))
            }
            None => Ok(()),
        }
    }
}
