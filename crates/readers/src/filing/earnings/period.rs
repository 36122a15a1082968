//! Fiscal periods, as far as a text names them.

use std::{fmt, sync::LazyLock};

use chrono::{Datelike, Month, Months, NaiveDate};
use domain::text::Span;
use regex::Regex;

use super::When;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Period {
    pub length: Option<Length>,
    /// The fiscal quarter, 1 to 4.
    pub quarter: Option<u8>,
    /// The fiscal year, by the company's own numbering.
    pub year: Option<i32>,
    pub start: Option<NaiveDate>,
    pub end: Option<NaiveDate>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Length {
    Month,
    Quarter,
    Year,
    /// A half, nine months or a year to date, which the card never uses.
    Other,
}

const MONTH: &str = "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?\
                     |oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";

/// The periods that are written with digits. Those in words are in the word lists.
static WRITTEN: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        format!(r"(?<months>(?:{MONTH})\.? ?(?:through|to|-|~) ?(?:{MONTH}))"),
        format!(r"(?:(?<day>\d\d?) )?(?<month>{MONTH})\.?(?: (?<day_after>\d\d?)(?:st|nd|rd|th)?)?,? ?(?<of>20\d\d)"),
        r"(?:f?q(?<quarter>[1-4])|(?<quarter_first>[1-4])q)(?:[ -]?(?:fye?|cy)? ?(?:'|’)?(?<in>(?:20)?\d\d))?".into(),
        r"(?:fiscal year|fiscal|fye?) ?(?:'|’)?(?<fiscal>(?:20)?\d\d)".into(),
        r"(?<year>20\d\d)".into(),
    ];
    Regex::new(&format!(r"(?i-u)\b(?:{})\b", forms.join("|")).replace('’', "(?u:’)")).expect("a valid pattern")
});

/// The dates, quarters and years that `text` writes with digits.
pub fn written(text: &str) -> impl Iterator<Item = (Span, Period)> {
    WRITTEN.captures_iter(text).filter_map(|found| {
        let mut span = found.get_match().range();
        let number = |names: &[&str]| names.iter().find_map(|name| found.name(name)?.as_str().parse::<u32>().ok());
        let mut year = number(&["of", "in", "fiscal", "year"]).map(|year| 2000 + year as i32 % 100);
        // In "Q3 25%" and "Q3 12.5" the digits are a figure.
        let rest = text[span.end..].strip_prefix(['.', ',']).filter(|rest| rest.starts_with(char::is_numeric));
        if let Some(digits) = found.name("in").filter(|_| rest.is_some() || text[span.end..].starts_with('%')) {
            (span.end, year) = (digits.start(), None);
        }
        let quarter = number(&["quarter", "quarter_first"]).map(|quarter| quarter as u8);
        let period = match (found.name("month"), number(&["day", "day_after"])) {
            (Some(month), day) => {
                let month = month.as_str()[..3].parse::<Month>().ok()?.number_from_month();
                let first = NaiveDate::from_ymd_opt(year?, month, 1)?;
                let end = first.with_day(day.unwrap_or(first.num_days_in_month().into()));
                Period { length: day.is_none().then_some(Length::Month), end, ..Period::default() }
            }
            _ if found.name("months").is_some() => Period::lasting(Length::Other),
            _ => Period { length: quarter.map(|_| Length::Quarter), quarter, year, ..Period::default() },
        };
        Some((span, period))
    })
}

impl Period {
    pub(super) fn lasting(length: Length) -> Self {
        Self { length: Some(length), ..Self::default() }
    }

    /// Whether it says which period it is, and not only how long.
    pub(super) fn is_named(&self) -> bool {
        self.quarter.is_some() || self.year.is_some() || (self.end.is_some() && self.length.is_some())
    }

    /// Two neighbours as one, such as "third quarter" and "fiscal 2031", unless they name different periods.
    pub(super) fn joined(&self, next: &Self) -> Option<Self> {
        let clash = (self.quarter.is_some() && next.quarter.is_some())
            || (self.year.is_some() && next.year.is_some())
            || (self.end.is_some() && next.end.is_some());
        let length = match (self.length, next.length) {
            // "Quarter ended June 2031" is no month, and "fiscal year 2031 third quarter" is no year.
            (Some(Length::Month), other @ Some(_)) | (other @ Some(_), Some(Length::Month)) => other,
            (Some(Length::Other), Some(_)) | (Some(_), Some(Length::Other)) => Some(Length::Other),
            (Some(one), Some(other)) => Some(one.min(other)),
            (one, other) => one.or(other),
        };
        (!clash).then(|| Self { length, ..self.or(next) })
    }

    fn or(&self, other: &Self) -> Self {
        Self {
            length: self.length.or(other.length),
            quarter: self.quarter.or(other.quarter),
            year: self.year.or(other.year),
            start: self.start.or(other.start),
            end: self.end.or(other.end),
        }
    }

    /// With what a heading or caption adds, if the two can be the same period.
    pub(super) fn under(&self, heading: Option<&Self>) -> Self {
        match heading {
            // A date says which period it is, whatever the heading names.
            Some(heading) if self.end.is_none() && self.may_be(heading) => self.or(heading),
            Some(heading) => Self { length: self.length.or(heading.length), ..*self },
            None => *self,
        }
    }

    pub(super) fn may_be(&self, other: &Self) -> bool {
        fn fits<T: PartialEq>(one: Option<T>, other: Option<T>) -> bool {
            one.zip(other).is_none_or(|(one, other)| one == other)
        }
        fits(self.length, other.length)
            && fits(self.quarter, other.quarter)
            && fits(self.year, other.year)
            && fits(self.end, other.end)
    }

    /// Where `other` lies, seen from this reported period.
    pub(in crate::filing) fn place(&self, other: &Self) -> Option<When> {
        let days_before = self.end.zip(other.end).map(|(end, other)| (end - other).num_days());
        let years_before = self.year.zip(other.year).map(|(year, other)| year - other);
        // A bare year is a year, and a bare date is as long as this period.
        let length = other.length.or(other.end.and(self.length)).unwrap_or(Length::Year);
        if length == Length::Year && self.length == Some(Length::Quarter) {
            let is_last_quarter = self.quarter == Some(4);
            return match (days_before, years_before, other.year) {
                (Some(0), ..) => Some(When::FullYear),
                (Some(-380..0), ..) => Some(When::YearGuidance),
                (None, Some(0), _) | (None, None, None) if is_last_quarter => Some(When::FullYear),
                (None, Some(0), _) | (None, None, None) => Some(When::YearGuidance),
                (None, Some(-1), _) if is_last_quarter => Some(When::YearGuidance),
                _ => None,
            };
        }
        let in_a_year = match self.length.filter(|own| *own == length)? {
            Length::Month => 12,
            Length::Quarter => 4,
            _ => 1,
        };
        let quarters_before = self.quarter.zip(other.quarter).map(|(own, other)| i32::from(own) - i32::from(other));
        let steps = match (days_before, quarters_before, years_before) {
            (_, Some(quarters), Some(years)) => years * 4 + quarters,
            // A 52-week year moves its dates by up to a week or two.
            (Some(days), ..) => {
                let steps = (days as f64 * f64::from(in_a_year) / 365.0).round();
                Some(steps as i32).filter(|_| (days as f64 - steps * 365.0 / f64::from(in_a_year)).abs() < 25.0)?
            }
            _ if other.end.is_some() && quarters_before.is_none() => return None,
            (_, Some(quarters), None) => (quarters + 1).rem_euclid(4) - 1,
            (_, None, Some(years)) if other.quarter.is_none() => years * in_a_year,
            _ if !other.is_named() => 0,
            _ => return None,
        };
        match steps {
            0 => Some(When::Reported),
            _ if steps == in_a_year => Some(When::YearAgo),
            1 => Some(When::Prior),
            -1 if length == Length::Quarter => Some(When::Guidance),
            -1 if length == Length::Year => Some(When::YearGuidance),
            _ => None,
        }
    }

    /// The period that `when` stands for. Its end is right only to within a week or two.
    pub(super) fn shifted(&self, when: When) -> Self {
        let step = if self.length == Some(Length::Month) { 1 } else { 3 };
        let quarters_left = 4 - i32::from(self.quarter.unwrap_or(4)) % 4;
        let (months, length) = match when {
            When::Reported => return *self,
            When::Prior => (-step, self.length),
            When::YearAgo => (-12, self.length),
            When::Guidance => (step, self.length),
            When::FullYear => (0, Some(Length::Year)),
            When::YearGuidance => (3 * quarters_left, Some(Length::Year)),
        };
        let place = i32::from(self.quarter.unwrap_or(4)) - 1 + months / 3;
        let by = Months::new(months.unsigned_abs());
        Self {
            length,
            quarter: self.quarter.filter(|_| length == self.length).map(|_| place.rem_euclid(4) as u8 + 1),
            year: self.year.map(|year| year + place.div_euclid(4)),
            start: None,
            end: self
                .end
                .and_then(|end| if months < 0 { end.checked_sub_months(by) } else { end.checked_add_months(by) }),
        }
    }

    /// A short name that tells a fiscal quarter from a calendar one: "Q2", "FQ1 (Apr)", "FY2031", "June".
    pub fn short(&self) -> String {
        // A quarter that ends on the 2nd belongs to the month before.
        let month = self.end.and_then(|end| end.checked_sub_days(chrono::Days::new(7)));
        match (self.length, self.quarter, month, self.year) {
            (Some(Length::Month), _, Some(month), _) => month.format("%B").to_string(),
            (Some(Length::Year), _, _, Some(year)) => format!("FY{year}"),
            (Some(Length::Year), ..) => "full-year".into(),
            (_, Some(quarter), Some(month), _) if month.month() != u32::from(quarter) * 3 => {
                format!("FQ{quarter} ({})", month.format("%b"))
            }
            (_, Some(quarter), ..) => format!("Q{quarter}"),
            (_, None, Some(month), _) => format!("{}-quarter", month.format("%B")),
            _ => "quarterly".into(),
        }
    }
}

/// "Q1 FY2031", "June 2031".
impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.length, self.quarter, self.year, self.end) {
            (Some(Length::Month), _, _, Some(end)) => write!(f, "{}", end.format("%B %Y")),
            (_, Some(quarter), Some(year), _) => write!(f, "Q{quarter} FY{year}"),
            _ => f.write_str(&self.short()),
        }
    }
}
