//! What every source of prices shares.

use rust_decimal::Decimal;

/// New shares for each old one, from "10:1", "1 : 4" or "3-for-2".
pub fn split_ratio(text: &str) -> Option<Decimal> {
    let text = text.to_lowercase();
    let (new, old) = [":", "for", "/"].iter().find_map(|mark| text.split_once(mark))?;
    let shares = |text: &str| text.trim_matches([' ', '-']).parse::<Decimal>().ok();
    shares(new)?.checked_div(shares(old)?)
}
