use dawnbrief_publisher::Page;
use domain::{evidence::Clearance, gap::Severity};

use super::*;
use crate::morning::{Morning, NOTE, RELEASE};

fn brief(morning: &Morning, clearance: Clearance) -> Message {
    Message::brief(&morning.run, &Page::new(&morning.admitted(), clearance))
}

#[test]
fn the_headline_makes_sense_alone() {
    let message = brief(&Morning::usual(), Clearance::Public);
    assert_eq!(message.headline, "Widgets 10 Mar: NVDA -6.9%, material update. 1 material, 0 unresolved, 1 gap.");
    assert!(!message.partial && brief(&Morning::usual().partial(), Clearance::Public).partial);
}

#[test]
fn a_note_reaches_only_a_channel_cleared_for_it() {
    let [public, internal] =
        [Clearance::Public, Clearance::Internal].map(|c| format!("{:?}", brief(&Morning::usual(), c)));
    let [note, release] = [NOTE, RELEASE].map(|sentence| sentence.trim_end_matches('.'));
    assert!(internal.contains(note) && !public.contains(note) && public.contains(release));
}

#[test]
fn only_new_gaps_that_are_severe_enough_escalate() {
    let escalated = |change: fn(&mut domain::gap::Gap)| {
        let mut morning = Morning::empty();
        morning.gap("A broker note is not licensed.");
        change(&mut morning.run.gaps[0]);
        Message::escalation(&morning.admitted(), Clearance::Public, Severity::High)
            .map(|message| format!("{message:?}"))
    };
    assert!(escalated(|_| {}).unwrap().contains("1 new gap to look at. A broker note is not licensed."));
    assert!(!escalated(|gap| gap.clearance = Clearance::Internal).unwrap().contains("broker"));
    assert_eq!(escalated(|gap| gap.age = 1), None);
    assert_eq!(escalated(|gap| gap.severity = Severity::Medium), None);
}
