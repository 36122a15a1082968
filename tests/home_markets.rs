//! A home listing against the US one.

use crate::support::Desk;

/// KVRA fell 6% on Tuesday. Its home shares trade at a fifth of the price, in another currency.
fn listed_at_home(market: &str, zone: &str, shares: &[(&str, f64, u64)], rate: f64) -> Desk {
    let desk = Desk::quiet();
    let home = format!(
        "ciks = [101], home = {{ symbol = \"11.XX\", market = \"{market}\", currency = \"XXD\", zone = \"{zone}\" }}"
    );
    desk.write("desk/rules/universe.toml", desk.read("desk/rules/universe.toml").replace("ciks = [101]", &home));
    desk.prices("KVRA", &[("2027-03-09", -6.0)]).trades("11.XX", shares);
    desk.trades("XXD=X", &[("2027-03-08T00:00", 30.0, 0), ("2027-03-09T23:00", rate, 0)]);
    desk
}

fn in_taipei(shares: &[(&str, f64, u64)], rate: f64) -> Desk {
    listed_at_home("Taipei", "Asia/Taipei", shares, rate)
}

#[test]
fn a_home_fall_that_only_catches_up_is_neither_a_new_move_nor_a_cause() {
    let brief = in_taipei(&[("2027-03-09T00:30", 600.0, 1), ("2027-03-10T00:30", 570.0, 1)], 30.3).morning();
    brief.says("Taipei -5.0% and XXD -1.0%, against -6.0% in the US over the same hours, so the two agree.");
    assert_eq!((brief.moved("KVRA", "session"), brief.moved("KVRA", "overnight")), (Some((-6.0, "none")), None));
}

#[test]
fn a_change_in_the_premium_is_news() {
    let brief = in_taipei(&[("2027-03-09T00:30", 600.0, 1), ("2027-03-10T00:30", 540.0, 1)], 30.0).morning();
    brief.says("Taipei -10.0% and XXD 0.0%, against -6.0% in the US over the same hours, a difference of -4.0 points.");
}

#[test]
fn a_home_market_that_is_shut_says_so_and_its_last_move_is_not_reused() {
    let brief = in_taipei(&[("2027-03-08T00:30", 600.0, 1), ("2027-03-09T00:30", 540.0, 1)], 30.0).morning();
    brief.says("Taipei shows no trade today").never_says("-10.0%");
}

#[test]
fn a_market_that_closes_in_the_us_morning_is_compared_from_that_hour_or_not_at_all() {
    let shares = [("2027-03-09T11:30", 600.0, 1), ("2027-03-10T05:25", 576.0, 1)];
    let desk = listed_at_home("Amsterdam", "Europe/Amsterdam", &shares, 30.0);
    desk.morning().never_says("Amsterdam");
    desk.trades("KVRA", &[("2027-03-09T11:30", 98.0, 9000), ("2027-03-10T05:25", 94.08, 9000)]);
    desk.morning().says("Amsterdam -4.0% and XXD 0.0%, against -4.0% in the US over the same hours, so the two agree.");
}
