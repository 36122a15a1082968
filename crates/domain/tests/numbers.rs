use dawnbrief_domain::number::{Unit, fixed, round};
use proptest::prelude::*;
use rust_decimal::{Decimal, dec};

#[test]
fn figures_round_half_away_from_zero_and_keep_their_sign() {
    let cases = [
        (Unit::Change, dec!(3.85), "+3.9%"),
        (Unit::Change, dec!(-3.85), "-3.9%"),
        (Unit::Change, dec!(-0.04), "0.0%"),
        (Unit::BasisPoints, dec!(-3), "-300 bp"),
        (Unit::dollars(), dec!(9_420_000_000), "$9.42B"),
        (Unit::dollars(), dec!(999_960_000), "$1B"),
        (Unit::dollars(), dec!(-0.09), "-$0.09"),
        (Unit::Count, dec!(210000), "210,000"),
    ];
    for (unit, value, printed) in cases {
        assert_eq!(unit.print(value), printed);
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_printed_number_reads_back_as_its_rounding(digits in any::<i64>(), scale in 0_u32..12, places in 0_u32..4) {
        let value = Decimal::new(digits, scale);
        prop_assert_eq!(fixed(value, places).replace(',', "").parse::<Decimal>().unwrap(), round(value, places));
    }
}
