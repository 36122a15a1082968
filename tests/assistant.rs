//! The MCP server, through the official SDK's client.

use rmcp::{ServiceExt, model::CallToolRequestParams, transport::TokioChildProcess};
use serde_json::{Value, json};

use crate::{
    steering::busy,
    support::{Desk, TODAY},
};

/// The text of each call's reply.
async fn ask(desk: &Desk, clearance: &str, calls: &[(&'static str, Value)]) -> Vec<String> {
    let server = tokio::process::Command::from(desk.program(&["mcp", "--clearance", clearance]));
    let client = ().serve(TokioChildProcess::new(server).unwrap()).await.unwrap();
    let tools = client.list_all_tools().await.unwrap();
    assert!(
        tools.len() == 5 && tools.iter().all(|tool| tool.annotations.as_ref().unwrap().read_only_hint == Some(true))
    );
    let mut replies = Vec::new();
    for (name, arguments) in calls {
        let call = CallToolRequestParams::new(*name).with_arguments(arguments.as_object().unwrap().clone());
        replies.push(client.call_tool(call).await.unwrap().content[0].as_text().unwrap().text.clone());
    }
    client.cancel().await.unwrap();
    replies
}

#[tokio::test]
async fn an_assistant_reads_claims_with_receipts_gaps_and_evidence() {
    let desk = busy();
    desk.daily(TODAY);
    let calls = [
        ("briefs", json!({})),
        ("claims", json!({ "ticker": "kvra" })),
        ("gaps", json!({ "run": TODAY })),
        ("search_evidence", json!({ "query": "Zeltrin supply" })),
        ("brief", json!({ "run": "1999" })),
    ];
    let replies = ask(&desk, "public", &calls).await;
    let expected = [TODAY, "Fabline-Daily/2027-03-09T08:00", "VEXQ's 7.0% rise", "Meridell Wire", "there is no run"];
    for (reply, expected) in replies.iter().zip(expected) {
        assert!(reply.contains(expected), "{reply}");
    }
}

#[tokio::test]
async fn nothing_above_its_clearance_reaches_the_assistant() {
    let desk = busy();
    desk.write(
        "desk/rules/registry.toml",
        r#"publishers = [{ name = "Meridell Wire", trust = "high", clearance = "licensed" }]"#,
    );
    desk.call(&["ask", "Is our Zeltrin contact right?"]);
    desk.daily(TODAY);
    let calls = [
        ("brief", json!({})),
        ("claims", json!({})),
        ("gaps", json!({})),
        ("search_evidence", json!({ "query": "Zeltrin" })),
    ];
    assert!(ask(&desk, "public", &calls).await.iter().all(|reply| !reply.contains("Zeltrin")));
    assert!(ask(&desk, "internal", &calls).await.iter().all(|reply| reply.contains("Zeltrin")));
}
