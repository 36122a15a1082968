//! Periods as analysts write them: "Q2 FY25", "F2Q25", "2025Q2", "FY26E", "second quarter of fiscal 2025".

use std::{fmt, sync::LazyLock};

use chrono::{Datelike, Months, NaiveDate};
use domain::text::Span;
use regex::{Captures, Regex};

use crate::filing::{self, Length};

/// Ends this close are of one period: a quarter of 13 weeks ends near, not on, the end of a month.
const SAME_END_DAYS: i64 = 45;
const ORDINALS: [&str; 4] = ["first", "second", "third", "fourth"];

static PERIOD: LazyLock<Regex> = LazyLock::new(|| {
    let quarter = |name: &str| {
        let ordinal = format!("(?:{})[ -](?:fiscal[ -])?quarter", ORDINALS.join("|"));
        format!("(?:f|c|fiscal[ -]|calendar[ -])?(?P<{name}>q[1-4]|[1-4]q|{ordinal})")
    };
    let year = "(?:(?:fy|cy|f|(?:fiscal|calendar)(?: year)?) ?(?:'|’)?(?:20)?[0-9]{2}|(?:'|’)[0-9]{2}|20[0-9]{2})[ea]?";
    let forms = [
        format!("{}(?:(?: of |[ /:-]*){year}|[0-9]{{2}}[ea]?)?", quarter("before")),
        format!("{year}(?:[ /-]*{})?", quarter("after")),
        format!("(?:full[ -]year|annual)(?: {year})?"),
    ];
    Regex::new(&format!(r"(?i)(?-u:\b)(?:{})(?-u:\b)", forms.join("|"))).expect("a valid pattern")
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    /// `None` for a whole year.
    quarter: Option<u32>,
    year: Option<i32>,
    /// `None` where it does not say, which is taken as fiscal.
    is_fiscal: Option<bool>,
}

/// A quarter or a year, by when it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dated {
    pub end: NaiveDate,
    pub is_year: bool,
    /// Its fiscal year and quarter as the company numbers them, where that is known.
    pub numbered: Option<(i32, Option<u32>)>,
}

impl Period {
    pub(crate) fn find(text: &str) -> impl Iterator<Item = (Span, Self)> {
        PERIOD.captures_iter(text).map(|found| (found.get_match().range(), Self::of(&found)))
    }

    fn of(found: &Captures) -> Self {
        let (whole, named) = (found.get_match(), found.name("before").or(found.name("after")));
        let quarter = named.and_then(|named| {
            let named = named.as_str().to_lowercase();
            let ordinal = (1..).zip(ORDINALS).find_map(|(number, word)| named.starts_with(word).then_some(number));
            ordinal.or(named.chars().find_map(|c| c.to_digit(10)))
        });
        let mut rest = whole.as_str().to_owned();
        if let Some(named) = named {
            rest.replace_range(named.start() - whole.start()..named.end() - whole.start(), "");
        }
        let digits: String = rest.chars().filter(char::is_ascii_digit).collect();
        let marks = rest.to_lowercase().replace("of", "").replace("full", "");
        let is_fiscal = marks.contains('f') || whole.as_str().to_lowercase().contains("fiscal");
        Self {
            quarter,
            year: digits.parse::<i32>().ok().map(|year| 2000 + year % 100),
            is_fiscal: (is_fiscal || marks.contains('c')).then_some(is_fiscal),
        }
    }

    /// Whether it could be fiscal or calendar for a company whose year ends in this month.
    pub(crate) fn is_ambiguous(self, year_end: u32) -> bool {
        self.is_fiscal.is_none() && year_end != 12
    }

    /// `None` if it names no year.
    pub(crate) fn dated(self, year_end: u32) -> Option<Dated> {
        let month = if self.is_fiscal == Some(false) { 12 } else { year_end };
        let after_year = NaiveDate::from_ymd_opt(self.year?, month, 1)? + Months::new(1);
        let end = (after_year - Months::new(3 * (4 - self.quarter.unwrap_or(4)))).pred_opt()?;
        let numbered = (self.is_fiscal != Some(false)).then_some((self.year?, self.quarter));
        Some(Dated { end, is_year: self.quarter.is_none(), numbered })
    }

    /// Whether it can mean `other`. With no year, it means that quarter of any year.
    pub(crate) fn names(self, other: Dated, year_end: u32) -> bool {
        let years = self.year.map_or(other.end.year() - 1..=other.end.year() + 1, |year| year..=year);
        years.filter_map(|year| Self { year: Some(year), ..self }.dated(year_end)).any(|dated| dated.is(other))
    }
}

/// "Q2 FY2027", "CY2027", "Q2".
impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.is_fiscal == Some(false) { "CY" } else { "FY" };
        match (self.quarter, self.year) {
            (Some(quarter), Some(year)) => write!(f, "Q{quarter} {kind}{year}"),
            (Some(quarter), None) => write!(f, "Q{quarter}"),
            (None, Some(year)) => write!(f, "{kind}{year}"),
            (None, None) => f.write_str("a full year"),
        }
    }
}

impl Dated {
    /// `None` for a month, or a period whose end the filing does not give.
    pub(crate) fn of(period: &filing::Period) -> Option<Self> {
        let is_year = period.length.filter(|length| matches!(length, Length::Quarter | Length::Year))? == Length::Year;
        let quarter = period.quarter.filter(|_| !is_year).map(u32::from);
        let numbered = period.year.filter(|_| is_year || quarter.is_some()).map(|year| (year, quarter));
        Some(Self { end: period.end?, is_year, numbered })
    }

    /// The numbers decide where both have them, since some companies number a year by when it starts.
    pub(crate) fn is(self, other: Self) -> bool {
        match self.numbered.zip(other.numbered) {
            Some((ours, theirs)) => ours == theirs,
            None => self.is_year == other.is_year && (self.end - other.end).num_days().abs() <= SAME_END_DAYS,
        }
    }

    pub(crate) fn ends_by(self, other: Self) -> bool {
        (self.end - other.end).num_days() <= SAME_END_DAYS
    }
}
