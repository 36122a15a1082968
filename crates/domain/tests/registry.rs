use dawnbrief_domain::{
    evidence::Trust,
    files::DeskFiles,
    rules::{Rules, registry::Access},
};

#[test]
fn a_publisher_is_matched_by_its_exact_domain() {
    let registry = Rules::built_in().registry;
    let trust = |url| registry.publisher(None, url).trust;
    assert_eq!([trust("https://www.reuters.com/a"), trust("https://uk.reuters.com/a")], [Trust::High; 2]);
    assert_eq!([trust("https://reuters.com.example.net/a"), trust("https://notreuters.com/a")], [Trust::Low; 2]);
}

#[test]
fn blocked_beats_allowed() {
    let mut files = DeskFiles::default();
    let publishers = r#"publishers = [{ name = "Good", trust = "high" }, { name = "Bad", domains = ["bad.example"], access = "blocked" }]"#;
    files.insert("rules/registry.toml", publishers);
    assert_eq!(
        Rules::load(&files).unwrap().registry.publisher(Some("Good"), "https://bad.example/1").access,
        Access::Blocked
    );
}
