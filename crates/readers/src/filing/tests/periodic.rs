//! Annual and quarterly reports: sections, inline XBRL and redlines.

use super::*;

pub fn quarterly(risks: &str) -> String {
    let context = |id: &str, start: &str, end: &str, segment: &str| {
        format!(
            "<xbrli:context id='{id}'>{segment}<xbrli:startDate>{start}</xbrli:startDate><xbrli:endDate>{end}</xbrli:endDate></xbrli:context>"
        )
    };
    let contexts = [
        context("ytd", "2031-01-27", "2031-10-26", ""),
        context("q", "2031-07-28", "2031-10-26", ""),
        context("part", "2031-07-28", "2031-10-26", "<xbrli:segment>Widgets</xbrli:segment>"),
        context("ago", "2030-07-29", "2030-10-27", ""),
    ];
    let fact = |name: &str, context: &str, rest: &str, digits: &str| {
        format!(
            "<ix:nonFraction name='us-gaap:{name}' contextRef='{context}' unitRef='u' {rest}>{digits}</ix:nonFraction>"
        )
    };
    let revenue = |context, digits| fact("Revenues", context, "scale='6'", digits);
    html(&format!(
        "<ix:header>{}<xbrli:unit id='u'><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit>\
         <ix:nonNumeric id='f1' name='dei:DocumentFiscalPeriodFocus'>Q3</ix:nonNumeric></ix:header>
        FORM <ix:nonNumeric name='dei:DocumentType' contextRef='ytd'>10-Q</ix:nonNumeric>
        Item 1. | Financial Statements | 3
        Item 1A. | Risk Factors | 30
        Item 1. Financial Statements
        Sales were ${} billion.
        Widgets | {}
        Revenue | {} | {} | {}
        Diluted | $({})
        Item 1. Legal Proceedings
        None.
        Item 1A. Risk Factors
        {risks}
        Item 1A
        Item 7 of our annual report says more.
        SIGNATURE",
        contexts.concat(),
        fact("Revenues", "q", "scale='9'", "9.4"),
        revenue("part", "12,000"),
        revenue("ytd", "25,000"),
        revenue("q", "9,420"),
        revenue("ago", "8,000"),
        fact("EarningsPerShareDiluted", "q", "sign='-'", "0.09"),
    ))
}

#[test]
fn the_card_is_the_whole_companys_quarter_with_scale_and_sign() {
    let filing = filing(&quarterly(""));
    assert_eq!(figures(&filing), "FQ3 (Oct)\nReported: revenue $9.42B, GAAP EPS -$0.09\nYearAgo: revenue $8B");
    assert_eq!(filing.card.unwrap().period.start.unwrap().to_string(), "2031-07-28");
}

#[test]
fn a_report_is_material_for_failed_controls_and_not_for_its_history() {
    let event =
        |form: &str, item: &str, body: &str| filing(&html(&format!("FORM {form}\nItem {item}\n{body}"))).verdict.event;
    let failed = "We concluded that our disclosure controls were not effective.";
    assert_eq!(event("10-Q", "4. Controls and Procedures", failed), "accounting problem");
    assert_eq!(
        event("20-F", "4. Information on the Company", "In 2016 we delisted from a local exchange."),
        "annual report"
    );
}

#[test]
fn item_numbers_that_repeat_across_parts_are_separate_sections() {
    let filing = filing(&quarterly("Demand may fall."));
    let names: Vec<&str> = filing.sections.iter().map(|section| section.name.as_str()).collect();
    assert_eq!(names, ["part_i_item_1", "part_ii_item_1", "part_ii_item_1a"]);
    assert!(filing.text[filing.sections[2].span.clone()].ends_with("says more.\n"));
}

#[test]
fn a_redline_ranks_new_language_and_passes_over_rolled_dates_and_moved_text() {
    let prior = filing(&quarterly(
        "As of July 27, 2031, we had four plants in the second quarter of fiscal 2032. Demand for our products may fall.
        One customer made up 16% of sales in the period. A fire closed our northern warehouse for two weeks.",
    ));
    let new = filing(&quarterly(
        "Demand for our products may fall.
        As of October 26, 2031, we had four plants in the third quarter of fiscal 2032.
        One customer made up 23% of sales in the period. We received a subpoena about exports to Halvex and cannot predict the result.",
    ));
    let redline = Redline::between(&prior, &new);
    let starts = |text: &str, changes: &[Change]| -> Vec<String> {
        changes.iter().map(|change| text[change.span.clone()][..24].into()).collect()
    };
    assert_eq!(starts(&new.text, &redline.added), ["We received a subpoena a", "One customer made up 23%"]);
    assert_eq!(starts(&prior.text, &redline.removed), ["A fire closed our northe", "One customer made up 16%"]);
    assert_eq!(redline.added[0].section, Some("risk factors"));
}

#[test]
fn a_redline_has_no_rows_exhibits_or_repeats_and_ranks_a_cut_sentence_last() {
    let new = filing(&quarterly(
        "A subpoena about exports to Halvex and Osmund could lead to a charge against the
        One buyer in the north took a fifth of all units.
        Large Buyers – One buyer in the north took a fifth of all units.
        Loans falling due within five years | $2,750
        Item 6. Exhibits
        Amended lease between the company and Dresden Estates.",
    ));
    let added = Redline::between(&filing(&quarterly("")), &new).added;
    let starts: Vec<&str> = added.iter().map(|change| &new.text[change.span.clone()][..10]).collect();
    assert_eq!(starts, ["One buyer ", "A subpoena"]);
}
