use domain::rules::Rules;
use proptest::{prelude::*, test_runner::RngSeed};

use crate::steering::focus;

#[test]
fn a_watched_company_or_a_theme_covers_those_that_it_touches() {
    let rules = Rules::built_in();
    let covered = |text| domain::Ticker::list(&focus::read(text, &rules).unwrap().tickers);
    assert_eq!(covered("Azure outage"), "NVDA, AMD, ANET");
    assert_eq!(covered("CoWoS"), "NVDA, AMD, AVGO, TSM");
    assert_eq!(covered("only NVDA, avgo and hyperscaler capex"), "NVDA, AVGO");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_refused_or_read_as_covered_companies(text in "(\\PC|[ .$,\n]|NVDA|micron|capex|only|İ){0,24}") {
        static RULES: std::sync::LazyLock<Rules> = std::sync::LazyLock::new(Rules::built_in);
        if let Ok(focus) = focus::read(&text, &RULES) {
            prop_assert!(!focus.tickers.is_empty() && focus.tickers.iter().all(|ticker| RULES.universe.company(ticker).is_some()));
            prop_assert!(!focus::echo(&focus, &RULES.universe).contains('\n'));
        }
    }
}
