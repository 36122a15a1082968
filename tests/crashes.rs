//! The daily run, killed outright at seeded points and then run again.

use std::{
    ops::Range,
    process::Stdio,
    sync::{Arc, Mutex},
};

use rusqlite::{Connection, OpenFlags};

use crate::{
    inbox::{Inbox, NEW_DOCUMENT, SLACK, TELEGRAM},
    support::{Desk, SESSION, TODAY},
};

/// A token, a search and an upload for Drive, a brief each for Slack and Telegram, and an escalation.
const REQUESTS: usize = 6;

#[derive(Clone, Copy, Debug)]
enum Event {
    JournalRow(usize),
    /// A finished or temporary one, under `briefs/`.
    File(usize),
    Request(usize),
}

#[tokio::test]
async fn a_killed_run_resumes_to_the_same_brief_and_sends_no_unlabelled_copy() {
    survive(0..6).await;
}

#[tokio::test]
#[ignore = "takes minutes"]
async fn so_it_does_at_two_hundred_points() {
    survive(6..206).await;
}

async fn survive(seeds: Range<usize>) {
    let reference = morning();
    let (expected, rows) = (reference.daily(TODAY).markdown, journal_rows(&reference));
    let mut interrupted = 0;
    for seed in seeds.clone() {
        // Dropping a server blocks for good once a task that never yields has used up its turn.
        tokio::task::yield_now().await;
        let desk = morning();
        let inbox = Inbox::of(&desk).await;
        let point = |count: usize| 1 + (seed / 3 * 7919) % count;
        let event = [Event::JournalRow(point(rows)), Event::File(point(4)), Event::Request(point(REQUESTS))][seed % 3];
        interrupted += usize::from(kill_at(event, &desk, &inbox));

        let resumed = desk.daily(TODAY);
        assert_eq!((resumed.status, &resumed.markdown), (0, &expected), "{event:?}");
        let soundness: String = database(&desk).query_row("PRAGMA integrity_check", [], |row| row.get(0)).unwrap();
        assert_eq!((soundness.as_str(), journal_rows(&desk)), ("ok", rows), "{event:?}");
        assert_eq!(inbox.bodies(NEW_DOCUMENT).len(), 1, "{event:?}");
        let (escalations, briefs) = inbox.previews(SLACK).into_iter().partition(|text| text.starts_with("Escalation"));
        for copies in [briefs, escalations, inbox.previews(TELEGRAM)] {
            let is_sound = (1..=2).contains(&copies.len()) && copies[1..].iter().all(|copy| copy.contains("Resend"));
            assert!(is_sound, "{event:?}: {copies:?}");
        }
    }
    println!("{interrupted} of {} runs were interrupted", seeds.len());
    assert!(interrupted * 2 > seeds.len(), "the kills came too late to test anything");
}

fn morning() -> Desk {
    let desk = Desk::quiet();
    desk.prices("VEXQ", &[(SESSION, -14.0)]).prices("OSMN", &[(SESSION, -6.0)]);
    desk.filing(102, "2027-03-09T08:00", "8.01 Other Events", "Osmund expects a charge of $900 million this quarter.");
    desk
}

/// Whether the run was still going when the event came.
fn kill_at(event: Event, desk: &Desk, inbox: &Inbox) -> bool {
    let mut program = desk.program(&["run", "--daily", "--data", "data", "--as-of", TODAY]);
    let child = Arc::new(Mutex::new(program.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()));
    if let Event::Request(nth) = event {
        let (child, mut seen) = (child.clone(), 0);
        inbox.on_request(move || {
            seen += 1;
            if seen == nth {
                child.lock().unwrap().kill().unwrap();
            }
        });
    }
    loop {
        let has_come = match event {
            Event::JournalRow(nth) => journal_rows(desk) >= nth,
            Event::File(nth) => desk.path("desk/briefs").read_dir().unwrap().count() >= nth,
            Event::Request(_) => false,
        };
        std::thread::yield_now();
        let mut child = child.lock().unwrap();
        if has_come {
            child.kill().unwrap();
        }
        if let Some(status) = child.try_wait().unwrap() {
            return !status.success();
        }
    }
}

fn database(desk: &Desk) -> Connection {
    Connection::open_with_flags(desk.path("desk/dawnbrief.sqlite"), OpenFlags::SQLITE_OPEN_READ_ONLY).unwrap()
}

fn journal_rows(desk: &Desk) -> usize {
    database(desk).query_row("SELECT count(*) FROM journal", [], |row| row.get::<_, u32>(0)).unwrap_or(0) as usize
}
