//! Requests against the services' published specifications.

use serde_json::Value;

use super::*;

fn contract(path: &str) -> Value {
    let root = std::env::var("DAWNBRIEF_RECORDINGS").expect("DAWNBRIEF_RECORDINGS");
    serde_json::from_slice(&std::fs::read(format!("{root}/contracts/{path}")).expect("a contract")).expect("JSON")
}

#[tokio::test]
#[ignore = "needs DAWNBRIEF_RECORDINGS"]
async fn the_teams_card_is_an_adaptive_card() {
    let validator = jsonschema::validator_for(&contract("teams/adaptive-card-1.4.schema.json")).unwrap();
    let mut card = posted("teams", &message(3)).await["attachments"][0]["content"].take();
    validator.validate(&card).unwrap();
    card["body"][0]["inlines"][0]["weight"] = "heavy".into();
    assert!(!validator.is_valid(&card));
}

#[tokio::test]
#[ignore = "needs DAWNBRIEF_RECORDINGS"]
async fn the_telegram_message_follows_the_bot_api() {
    fn check(api: &Value, shape: &Value, value: &Value) {
        let fields = shape["fields"].as_array().unwrap();
        assert!(
            fields.iter().all(|field| field["required"] == false || !value[field["name"].as_str().unwrap()].is_null())
        );
        for (name, value) in value.as_object().unwrap() {
            let types = &fields.iter().find(|field| field["name"] == **name).expect(name)["types"];
            let named = || &api["types"][types[0].as_str().unwrap().trim_start_matches("Array of ")];
            let allows = |kind: &str| assert!(types.as_array().unwrap().contains(&kind.into()), "{name}");
            match value {
                Value::Object(_) => check(api, named(), value),
                Value::Array(items) => items.iter().for_each(|item| check(api, named(), item)),
                Value::Number(_) => allows("Integer"),
                Value::Bool(_) => allows("Boolean"),
                _ => allows("String"),
            }
        }
    }
    let api = contract("telegram/bot-api.json");
    check(&api, &api["methods"]["sendMessage"], &posted("telegram", &message(3)).await);
}

#[tokio::test]
#[ignore = "needs DAWNBRIEF_RECORDINGS"]
async fn drive_requests_follow_the_discovery_document() {
    let api = contract("google-drive/discovery.json");
    let (server, _) = drive::fake().await;
    for _ in 0..2 {
        open("drive", &server).send(&message(1)).await.unwrap();
    }
    let methods = ["list", "create", "update"].map(|name| &api["resources"]["files"]["methods"][name]);
    for request in requests(&server).await.iter().filter(|request| request.url.path() != "/token") {
        let method = methods.iter().find(|method| method["httpMethod"] == request.method.as_str()).unwrap();
        let upload = method["mediaUpload"]["protocols"]["simple"]["path"].as_str().unwrap_or_default();
        let paths = [format!("/drive/v3/{}", method["path"].as_str().unwrap()), upload.replace("{fileId}", "file1")];
        assert!(paths.iter().any(|path| path == request.url.path()), "{}", request.url);
        for (name, _) in request.url.query_pairs() {
            assert!(method["parameters"].get(&*name).or(api["parameters"].get(&*name)).is_some(), "{name}");
        }
        for name in drive::metadata(request).as_object().into_iter().flat_map(|fields| fields.keys()) {
            assert!(api["schemas"]["File"]["properties"].get(name).is_some(), "{name}");
        }
    }
}
