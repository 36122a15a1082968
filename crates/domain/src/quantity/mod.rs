//! The one parser of figures in prose: "$9.42B", "(0.09)", "seven percent", "$43 billion, plus or minus 2%".

mod cursor;
mod scan;
#[cfg(test)]
mod tests;

use rust_decimal::{Decimal, dec};

pub use self::scan::find;
use crate::text::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quantity {
    pub span: Span,
    /// In whole units, so "$9.42B" is 9420000000 and "72.5%" is 72.5. The midpoint of a range.
    pub value: Decimal,
    /// What the last written digit is worth: 10000000 for "$9.42B".
    pub precision: Decimal,
    pub unit: Unit,
    pub sign: Sign,
    pub spread: Spread,
    /// Whether a word such as "million" set its size, so that a table's scale does not apply.
    pub is_scaled: bool,
    /// Whether it is written in words: "seven".
    pub is_spelled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// With the currency's symbol, as [`crate::number::Unit::Money`] takes it.
    Money(&'static str),
    Percent,
    BasisPoints,
    /// Percentage points.
    Points,
    Multiple,
    Plain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Unsigned,
    /// "+5%", "-5%", "negative 5%", "$(0.09)" or "(5)%". The value carries it.
    Written,
    /// "($0.09)" or "(9,420)": a loss in a table, but an aside in a sentence. The value is left positive.
    Bracketed,
}

/// How far a figure reaches to either side of its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    None,
    /// "$9 to $11" reaches 1.
    Range(Decimal),
    /// "$10, plus or minus 2%" reaches 0.2.
    PlusOrMinus(Decimal),
}

impl Quantity {
    /// The figure that is all of `cell`. Brackets make it negative, as in a table.
    pub fn parse(cell: &str) -> Option<Self> {
        let [only] = <[Self; 1]>::try_from(find(cell)).ok()?;
        let mut around = cell[..only.span.start].chars().chain(cell[only.span.end..].chars());
        around.all(|c| c.is_whitespace() || "()".contains(c)).then(|| Self { value: only.in_table(), ..only })
    }

    /// The value where brackets mean a negative.
    pub fn in_table(&self) -> Decimal {
        if self.sign == Sign::Bracketed { -self.value.abs() } else { self.value }
    }

    pub fn low(&self) -> Decimal {
        self.value - self.reach()
    }

    pub fn high(&self) -> Decimal {
        self.value + self.reach()
    }

    /// Whether it reads as a calendar year: "2027".
    pub fn is_year(&self) -> bool {
        let is_bare = self.unit == Unit::Plain && self.span.len() == 4 && !self.is_scaled;
        is_bare && (dec!(1900)..dec!(2200)).contains(&self.value)
    }

    /// Whether this is `exact`, rightly rounded to the digits written. A tie may go either way.
    pub fn is_rounding_of(&self, exact: Decimal) -> bool {
        rounds_to(exact, self.value, self.precision)
    }

    /// Whether this says what `source` says, allowing right rounding: "$9.4B" restates "$9.42B", but not the reverse.
    pub fn restates(&self, source: &Self) -> bool {
        let factor = match (source.unit, self.unit) {
            (Unit::BasisPoints, Unit::Points) => dec!(0.01),
            (Unit::Points, Unit::BasisPoints) => dec!(100),
            (from, to) if from == to => Decimal::ONE,
            _ => return false,
        };
        rounds_to(source.low() * factor, self.low(), self.precision)
            && rounds_to(source.high() * factor, self.high(), self.precision)
    }

    /// Whether both can be right: "$9.4B" and "$9.42B" agree.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.restates(other) || other.restates(self)
    }

    fn reach(&self) -> Decimal {
        match self.spread {
            Spread::None => Decimal::ZERO,
            Spread::Range(reach) | Spread::PlusOrMinus(reach) => reach,
        }
    }
}

fn rounds_to(exact: Decimal, written: Decimal, precision: Decimal) -> bool {
    exact.saturating_sub(written).abs() <= precision / dec!(2)
}
