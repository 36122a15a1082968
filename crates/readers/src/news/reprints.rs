//! Copies of one story become one report, and a corrected story replaces its earlier version.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::LazyLock,
};

use chrono::TimeDelta;
use domain::words::Phrases;

use super::{
    cues::Mark,
    genre::{Reason, SetAside},
    report::{Report, headline},
    wording::{FORMS, Terms, hashed, words},
};

/// Texts are compared by their runs of this many words.
const RUN_WORDS: usize = 3;
/// A copy is judged by its opening, since feeds cut stories at different lengths.
const OPENING_WORDS: usize = 80;
/// A run is looked up in this many of the latest stories that hold it, so that boilerplate costs no more than news.
const LATEST: usize = 6;
const COPY_PERCENT: usize = 60;
/// Later than this, the same wording with new figures is the next quarter's story.
const CORRECTED_WITHIN: TimeDelta = TimeDelta::days(3);

static CORRECTIONS: LazyLock<Phrases<()>> = LazyLock::new(|| FORMS.phrases("corrections"));

/// What a copy shares with its original.
struct Print {
    runs: BTreeSet<u64>,
    figures: Vec<String>,
    is_negated: bool,
    /// The position of the report that now stands for this text.
    report: usize,
}

enum Likeness {
    Copy,
    Version,
    /// The same wording with other facts that corrects nothing: another origin's, or another day's.
    Rival,
}

/// One report for each text, oldest first.
pub fn fold(mut reports: Vec<Report>, set_aside: &mut Vec<SetAside>) -> Vec<Report> {
    reports.sort_by(|a, b| {
        (a.published_at, Reverse(a.trust), &a.evidence.id).cmp(&(b.published_at, Reverse(b.trust), &b.evidence.id))
    });
    reports.dedup_by(|later, earlier| later.evidence.id == earlier.evidence.id);
    let (mut kept, mut prints): (Vec<Report>, Vec<Print>) = (Vec::new(), Vec::new());
    let mut holders: HashMap<u64, Vec<usize>> = HashMap::new();
    for report in reports {
        let mut print = Print::of(&report, kept.len());
        let earlier = closest(&print, &prints, &holders)
            .filter(|earlier| kept[earlier.report].companies.first() == report.companies.first());
        match earlier.map(|earlier| (earlier, likeness(&report, &print, &kept[earlier.report], earlier))) {
            Some((earlier, Likeness::Copy)) => {
                let standing = &mut kept[earlier.report];
                set_aside.push(add_reprint(standing, report));
                continue;
            }
            Some((earlier, Likeness::Version)) => {
                print.report = earlier.report;
                set_aside.push(replace(&mut kept[earlier.report], report));
            }
            Some((_, Likeness::Rival)) | None => match report.has_denial().then(|| retracted(&report, &kept)).flatten()
            {
                Some(position) => {
                    print.report = position;
                    set_aside.push(replace(&mut kept[position], report));
                }
                None => kept.push(report),
            },
        }
        print.runs.iter().for_each(|run| holders.entry(*run).or_default().push(prints.len()));
        prints.push(print);
    }
    kept.sort_by_key(|report| report.published_at);
    kept
}

impl Print {
    fn of(report: &Report, position: usize) -> Self {
        let opening = words(&report.evidence.text).take(OPENING_WORDS).map(str::to_lowercase);
        let (figures, plain): (Vec<String>, Vec<String>) =
            opening.partition(|word| word.starts_with(|c: char| c.is_ascii_digit()));
        Self {
            runs: plain.windows(RUN_WORDS.min(plain.len()).max(1)).map(hashed).collect(),
            figures,
            is_negated: report
                .statements
                .iter()
                .take(2)
                .any(|statement| statement.is(Mark::Negation) || statement.is(Mark::Denial)),
            report: position,
        }
    }

    /// Whether one has the other's figures, and perhaps more where it runs longer.
    fn has_facts_of(&self, other: &Self) -> bool {
        let within = |a: &Self, b: &Self| a.figures.iter().all(|figure| b.figures.contains(figure));
        self.is_negated == other.is_negated && (within(self, other) || within(other, self))
    }
}

/// The earlier text that most of this one repeats. Of several versions, the one with the same facts.
fn closest<'a>(print: &Print, prints: &'a [Print], holders: &HashMap<u64, Vec<usize>>) -> Option<&'a Print> {
    let mut shared: BTreeMap<usize, usize> = BTreeMap::new();
    for holder in print.runs.iter().filter_map(|run| holders.get(run)).flat_map(|all| all.iter().rev().take(LATEST)) {
        *shared.entry(*holder).or_default() += 1;
    }
    let alike = shared.into_iter().map(|(holder, count)| (&prints[holder], count));
    alike
        .filter(|(earlier, count)| count * 100 >= earlier.runs.len().min(print.runs.len()) * COPY_PERCENT)
        .max_by_key(|(earlier, count)| (print.has_facts_of(earlier), *count))
        .map(|(earlier, _)| earlier)
}

fn likeness(report: &Report, print: &Print, standing: &Report, earlier: &Print) -> Likeness {
    let is_correction =
        CORRECTIONS.is_in(headline(&report.evidence)) && !CORRECTIONS.is_in(headline(&standing.evidence));
    let is_same_source = report.origin == standing.origin;
    let is_soon = report.published_at - standing.published_at <= CORRECTED_WITHIN;
    if print.has_facts_of(earlier) && !(is_correction && is_same_source) {
        Likeness::Copy
    } else if is_same_source && is_soon && (is_correction || is_same_headline(report, standing)) {
        Likeness::Version
    } else {
        Likeness::Rival
    }
}

/// Whether two headlines differ only in figures and small words, as opposed to two notes from one template.
fn is_same_headline(a: &Report, b: &Report) -> bool {
    let terms = |report: &Report| {
        Terms::of(words(headline(&report.evidence)).filter(|word| word.starts_with(char::is_alphabetic)))
    };
    terms(a).iter().eq(terms(b).iter())
}

/// The latest report whose headline event the same origin now denies.
fn retracted(denial: &Report, kept: &[Report]) -> Option<usize> {
    let is_denied = |report: &Report| {
        report.news().any(|(statement, event)| statement.is_headline && denial.denial_of(event).is_some())
    };
    let recent = kept
        .iter()
        .enumerate()
        .rev()
        .take_while(|(_, report)| denial.published_at - report.published_at <= CORRECTED_WITHIN);
    let mut own = recent.filter(|(_, report)| report.origin == denial.origin && !report.has_denial());
    own.find(|(_, report)| report.named.iter().any(|ticker| denial.named.contains(ticker)) && is_denied(report))
        .map(|(position, _)| position)
}

/// The most trusted copy stands for all, under the earliest time.
fn add_reprint(standing: &mut Report, mut copy: Report) -> SetAside {
    if copy.trust > standing.trust && standing.replaces.is_empty() {
        copy.published_at = standing.published_at;
        copy.reprints = std::mem::take(&mut standing.reprints);
        std::mem::swap(standing, &mut copy);
    }
    standing.reprints.push(copy.evidence.clone());
    SetAside { evidence: copy.evidence, reason: Reason::Reprint, companies: copy.named }
}

fn replace(standing: &mut Report, version: Report) -> SetAside {
    let old = std::mem::replace(standing, version);
    // A corrected figure leaves the event as old as it was; a denial is news of its own.
    if !standing.has_denial() {
        standing.published_at = old.published_at;
    }
    standing.replaces = old.replaces;
    standing.replaces.push(old.fingerprint);
    SetAside { evidence: old.evidence, reason: Reason::Replaced, companies: old.named }
}
