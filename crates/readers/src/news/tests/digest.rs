use super::*;

#[test]
fn many_stories_of_one_event_are_one_update() {
    let news = Feed::new()
        .story("09 08:00", WIRE, "Kavira agrees to buy Quillon Optics for $3 billion")
        .story("09 09:00", TRADE, "Kavira to acquire laser maker Quillon")
        .read();
    let updates = news.updates(&ticker("KVRA"));
    assert_eq!((updates.len(), updates[0].origins.len()), (1, 2));
    assert_eq!(updates[0].quote.text(), "Kavira agrees to buy Quillon Optics for $3 billion");
}

#[test]
fn previews_publicity_old_events_and_one_unknown_outlet_give_no_update() {
    for (publisher, text) in [
        (WIRE, "Kavira is set to report earnings next week"),
        (WIRE, "Kavira unveils a new logo for its chips"),
        (WIRE, "Kavira could raise its guidance, says an analyst"),
        (WIRE, "Kavira adjusts to a new era\nKavira reported strong earnings last month."),
        (WIRE, "Brandt adjusts price target on Kavira to $90"),
        (BLOG, "Kavira agrees to buy Quillon Optics"),
    ] {
        assert!(Feed::new().story("09 10:00", publisher, text).read().updates(&ticker("KVRA")).is_empty(), "{text}");
    }
    let retold = Feed::new().story("05 08:00", WIRE, "Kavira to acquire laser maker Quillon").story(
        "09 08:00",
        TRADE,
        "Kavira agrees to buy Quillon Optics",
    );
    assert!(retold.read().updates(&ticker("KVRA")).is_empty());
}

#[test]
fn an_unknown_outlets_specific_headline_is_a_weak_update() {
    let strength = |publisher| {
        let news = Feed::new().story("09 10:00", publisher, "Kavira Q4 revenue jumps 40% to $900 million").read();
        news.updates(&ticker("KVRA"))[0].strength
    };
    assert_eq!((strength(BLOG), strength(TRADE)), (4, 5));
}

#[test]
fn a_watched_customers_news_raises_a_theme_without_a_ticker() {
    let text = "Halvex cuts its capital spending plan by $5 billion";
    let themes = Feed::new().story("09 10:00", WIRE, text).read().themes();
    assert_eq!((themes[0].name.as_str(), &themes[0].watched[..]), ("Capex", &["Halvex".to_owned()][..]));
    assert!(Feed::new().story("09 10:00", BLOG, text).read().themes().is_empty());
}

#[test]
fn a_denial_or_another_amount_is_a_conflict() {
    let conflicts = |publisher, text| {
        let first = "Kavira wins $2 billion switch contract with Halvex, sources say";
        Feed::new().story("09 08:00", WIRE, first).story("09 10:00", publisher, text).read().conflicts()
    };
    assert!(conflicts(JOURNAL, "Kavira denies that it won a switch contract with Halvex")[0].is_denial);
    assert!(!conflicts(JOURNAL, "Halvex awarded Kavira a switch contract worth $700 million")[0].is_denial);
    for (publisher, text) in [
        (JOURNAL, "Kavira declined to comment on a switch contract with Halvex"),
        (JOURNAL, "Halvex awarded Kavira a switch contract worth $2.04 billion"),
        (JOURNAL, "Kavira denies that its founder is leaving the board"),
        (BLOG, "Kavira denies that it won a switch contract with Halvex"),
    ] {
        assert!(conflicts(publisher, text).is_empty(), "{text}");
    }
}
