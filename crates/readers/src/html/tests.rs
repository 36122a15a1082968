use super::*;

#[test]
fn blocks_become_lines_and_inline_tags_add_no_space() {
    let html = "<h1>Results</h1><p>Sales were $<ix:nonFraction name='x'>95.2</ix:nonFraction>&nbsp;billion,\n of \
                <b>which</b> R&amp;D&#146;s part fell.<br>Next line</p>";
    assert_eq!(text(html), "Results\nSales were $95.2 billion, of which R&D’s part fell.\nNext line");
}

#[test]
fn hidden_content_is_skipped() {
    let html = "<title/><style>p{}</style><script>if (a<b) x='<p>'</script><ix:header>contexts</ix:header>\
                <div style='DISPLAY: none'><div>one</div>two</div><img hidden><p>Shown</p>";
    assert_eq!(text(html), "Shown");
}

#[test]
fn a_footnote_mark_does_not_join_its_number() {
    assert_eq!(text("EPS of $1.05<sup>1</sup> in the 3<sup>rd</sup> quarter"), "EPS of $1.05 in the 3rd quarter");
}

#[test]
fn rows_keep_their_cells_under_their_headers() {
    let html = "<table><tr><td rowspan=2>In millions<td colspan=6>Quarter<br>ended<tr><td colspan=3>2031<td colspan=3>2030\
                <tr><td>Profit<td>$<td>9,420<td><td>$<td>(12<td>)</table>After";
    let mut page = Page::default();
    page.push_html(html);
    assert_eq!(page.text, "In millions | Quarter ended\n2031 | 2030\nProfit | $9,420 | $(12)\nAfter\n");
    let columns = |row: usize| page.tables[0].rows[row].iter().map(|cell| cell.columns.clone()).collect::<Vec<_>>();
    assert_eq!(columns(1), [1..4, 4..7]);
    assert_eq!(columns(2), [0..1, 2..3, 5..6]);
}

#[test]
fn deep_nesting_is_read_like_any_other() {
    assert_eq!(text(&format!("{}deep", "<div><table><tr><td>".repeat(20_000))), "deep");
}
