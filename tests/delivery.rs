//! `run` and `deliver` against channels that work, refuse or leave us in doubt.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::Stdio,
};

use crate::{
    inbox::{Inbox, NEW_DOCUMENT, SECRET, SLACK, TELEGRAM},
    support::{Desk, SESSION, TODAY},
};

fn states(desk: &Desk) -> Vec<String> {
    let status = desk.call(&["status", "--json"]).json();
    let channels = status["channels"].as_array().unwrap();
    channels.iter().map(|channel| channel["last"]["state"].as_str().unwrap_or("unused").to_owned()).collect()
}

#[tokio::test]
async fn a_brief_goes_to_every_channel_with_the_link_to_its_document() {
    let desk = Desk::quiet();
    let inbox = Inbox::of(&desk).await;
    assert_eq!(desk.run(TODAY, &["--no-deliver"]).status, 0);
    assert_eq!(states(&desk), ["unused"; 3]);
    assert_eq!(desk.morning().status, 0);
    assert_eq!(states(&desk), ["confirmed"; 3]);
    assert_eq!(inbox.previews(SLACK), ["Test sector 10 Mar: 0 material, 0 unresolved, 0 gaps."]);
    assert!(inbox.bodies(TELEGRAM)[0].contains("https://docs.example/doc"));
    assert!(inbox.bodies(NEW_DOCUMENT)[0].contains("Source appendix"));
}

#[tokio::test]
async fn a_failed_channel_holds_up_no_other_and_is_the_only_one_retried() {
    let desk = Desk::quiet();
    let inbox = Inbox::of(&desk).await;
    inbox.fail(Some((NEW_DOCUMENT, 403)));
    assert_eq!(desk.morning().status, 4);
    assert_eq!(states(&desk), ["confirmed", "confirmed", "failed"]);
    let chat = &inbox.bodies(SLACK)[0];
    assert!(chat.contains("Not saved to Google Drive") && chat.contains("Company watch"), "{chat}");
    assert_eq!(desk.call(&["deliver", "retry"]).status, 4);

    inbox.fail(None);
    std::fs::remove_dir_all(desk.path("data")).unwrap();
    assert_eq!(desk.call(&["deliver", "retry"]).status, 0);
    assert_eq!([SLACK, TELEGRAM, NEW_DOCUMENT].map(|path| inbox.bodies(path).len()), [1, 1, 1]);
}

#[tokio::test]
async fn a_resend_after_an_unknown_outcome_is_labelled_and_comes_unasked_only_once() {
    let desk = Desk::quiet();
    let inbox = Inbox::of(&desk).await;
    inbox.fail(Some((SLACK, 504)));
    assert_eq!([(); 3].map(|()| desk.daily(TODAY).status), [4; 3]);
    assert_eq!((states(&desk)[0].as_str(), inbox.bodies(SLACK).len()), ("unknown", 2));
    inbox.fail(None);
    assert_eq!(desk.call(&["deliver", "retry", "slack", "--run", TODAY]).status, 0);
    let labelled: Vec<_> = inbox.previews(SLACK).iter().map(|preview| preview.contains("Resend")).collect();
    assert_eq!((labelled, inbox.bodies(TELEGRAM).len()), (vec![false, true, true], 1));
}

#[tokio::test]
async fn a_large_unexplained_move_is_escalated_to_the_channels_that_ask() {
    let desk = Desk::quiet();
    let inbox = Inbox::of(&desk).await;
    desk.prices("VEXQ", &[(SESSION, -14.0)]).morning();
    let escalation = &inbox.previews(SLACK)[1];
    assert!(escalation.starts_with("Escalation. Test sector 10 Mar") && escalation.contains("VEXQ"), "{escalation}");
    assert_eq!(inbox.bodies(TELEGRAM).len(), 1);
}

#[tokio::test]
async fn a_partial_brief_says_so_first_and_no_secret_is_kept_or_shown() {
    let desk = Desk::quiet();
    let inbox = Inbox::of(&desk).await;
    inbox.fail(Some((SLACK, 404)));
    for ticker in ["KVRA", "OSMN", "VEXQ"] {
        desk.write(&format!("data/prices/{ticker}.csv"), "");
    }
    let ran = desk.call(&["run", "--data", "data", "--as-of", TODAY]);
    assert_eq!(ran.status, 4);
    assert!(inbox.previews(TELEGRAM)[0].starts_with("Partial brief: unresolved gaps remain.\n"));
    let database = String::from_utf8_lossy(&std::fs::read(desk.path("desk/dawnbrief.sqlite")).unwrap()).into_owned();
    for text in [ran.stdout, ran.stderr, desk.call(&["status"]).stdout, database] {
        assert!(!text.contains(SECRET));
    }
}

#[tokio::test]
async fn a_test_message_goes_to_the_named_channel() {
    let desk = Desk::quiet();
    assert_eq!(desk.call(&["deliver", "test"]).status, 2);
    let inbox = Inbox::of(&desk).await;
    assert_eq!(desk.call(&["deliver", "test", "pager"]).status, 2);
    assert_eq!(desk.call(&["deliver", "test", "slack"]).stdout, "test to slack: confirmed.\n");
    assert_eq!([SLACK, TELEGRAM].map(|path| inbox.bodies(path).len()), [1, 0]);
}

#[tokio::test]
async fn signing_in_saves_the_token_and_uploads_with_it() {
    let desk = Desk::quiet();
    let inbox = Inbox::of(&desk).await;
    let mut program =
        desk.program(&["deliver", "sign-in"]).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(program.stderr.take().unwrap()).lines().map(Result::unwrap);
    let address = lines.find(|line| line.starts_with("http")).unwrap();
    let after = |mark| address.split_once(mark).unwrap().1.split('&').next().unwrap();
    let mut browser = TcpStream::connect(format!("127.0.0.1:{}", after("127.0.0.1%3A"))).unwrap();
    write!(browser, "GET /?state={}&code=granted HTTP/1.1\r\n\r\n", after("state=")).unwrap();
    browser.read_to_end(&mut Vec::new()).unwrap();
    assert!(program.wait().unwrap().success());
    assert_eq!(desk.read("desk/secrets.env").matches("GRANT=").count(), 1);
    assert!(inbox.bodies("/token")[1].contains("refresh_token=1%2F%2Ffresh"));
    assert_eq!(inbox.bodies(NEW_DOCUMENT).len(), 1);
}
