use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use dawnbrief_publisher::channels::{Receipt, SendError, SignIn};
use oauth2::{PkceCodeChallenge, PkceCodeVerifier};
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use wiremock::matchers::{method, path};

use super::*;

/// A Drive that keeps each file's metadata.
pub async fn fake() -> (MockServer, Arc<Mutex<Vec<Value>>>) {
    let (server, kept) = (MockServer::start().await, Arc::new(Mutex::new(Vec::<Value>::new())));
    let files = kept.clone();
    let respond = move |request: &Request| {
        let mut files = files.lock().expect("the files");
        let file =
            |index| json!({"id": format!("file{index}"), "webViewLink": format!("https://docs.example/{index}")});
        ResponseTemplate::new(200).set_body_json(match (request.method.as_str(), request.url.path()) {
            (_, "/token") => {
                json!({"access_token": "pass", "refresh_token": "lasting", "token_type": "Bearer", "expires_in": 3600})
            }
            ("GET", _) => {
                let query = &pairs(request.url.query().unwrap_or_default().as_bytes())["q"];
                let wanted =
                    |file: &Value| query.contains(file["appProperties"]["dawnbrief"].as_str().expect("a mark"));
                json!({"files": files.iter().position(wanted).map(file).into_iter().collect::<Vec<_>>()})
            }
            ("POST", _) => {
                files.push(metadata(request));
                file(files.len() - 1)
            }
            (_, path) => file(path[path.len() - 1..].parse().expect("an id")),
        })
    };
    Mock::given(any()).respond_with(respond).mount(&server).await;
    (server, kept)
}

/// The JSON body, or the first part of an upload.
pub fn metadata(request: &Request) -> Value {
    let body = String::from_utf8_lossy(&request.body);
    body.split("\r\n").find_map(|line| serde_json::from_str(line).ok()).unwrap_or_default()
}

fn pairs(form: &[u8]) -> HashMap<String, String> {
    url::form_urlencoded::parse(form).into_owned().collect()
}

#[tokio::test]
async fn a_second_try_updates_the_same_document() {
    let (server, files) = fake().await;
    let drive = open("drive", &server);
    for _ in 0..2 {
        assert_eq!(drive.send(&message(1)).await, Ok(Receipt::Confirmed("https://docs.example/1".parse().ok())));
    }
    let update = requests(&server).await.pop().unwrap();
    assert_eq!((update.method.as_str(), metadata(&update).get("parents")), ("PATCH", None));
    assert_eq!(update.headers["authorization"], "Bearer pass");
    let boundary =
        update.headers["content-type"].to_str().unwrap().strip_prefix("multipart/related; boundary=").unwrap();
    let body = String::from_utf8_lossy(&update.body);
    assert_eq!(body.matches(&format!("--{boundary}")).count(), 3);
    assert!(body.contains("R&amp;D &lt;10% *net* _of_ &lt;!channel&gt;"));

    drive.send(&Message { key: "another".into(), ..message(1) }).await.unwrap();
    let files = files.lock().unwrap();
    assert_eq!(files.len(), 3, "a folder and two documents");
    assert_eq!(files[1]["mimeType"], "application/vnd.google-apps.document");
    assert_eq!(files[1]["parents"], json!(["file0"]));
}

#[tokio::test]
async fn an_empty_page_is_not_the_end_of_the_search() {
    let (server, _) = fake().await;
    let more = ResponseTemplate::new(200).set_body_json(json!({"files": [], "nextPageToken": "two"}));
    Mock::given(method("GET")).respond_with(more).up_to_n_times(1).with_priority(1).mount(&server).await;
    open("drive", &server).probe().await.unwrap();
    assert!(requests(&server).await[2].url.as_str().contains("pageToken=two"));
}

#[tokio::test]
async fn each_failure_says_whether_to_retry_and_how_to_fix_it() {
    let reason = |reason| json!({"error": {"errors": [{"domain": "usageLimits", "reason": reason}]}});
    for (at, status, body, retry, words) in [
        ("/token", 400, json!({"error": "invalid_grant"}), false, "Testing"),
        ("/upload/drive/v3/files", 403, reason("storageQuotaExceeded"), false, "shared drive"),
        ("/upload/drive/v3/files", 404, reason("notFound"), false, "cannot see the folder"),
        ("/upload/drive/v3/files", 403, reason("userRateLimitExceeded"), true, "limiting"),
        ("/upload/drive/v3/files", 500, json!({}), true, "500"),
        ("/upload/drive/v3/files", 200, json!({}), true, "named no file"),
    ] {
        let (server, _) = fake().await;
        Mock::given(path(at))
            .respond_with(ResponseTemplate::new(status).set_body_json(body))
            .with_priority(1)
            .mount(&server)
            .await;
        let error = open("drive", &server).probe().await.unwrap_err();
        assert_eq!(matches!(error, SendError::Unavailable(..)), retry, "{error}");
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[tokio::test]
#[ignore = "needs openssl"]
async fn a_service_account_uploads_to_its_shared_folder() {
    let (server, files) = fake().await;
    let pem = std::process::Command::new("openssl").args(["genrsa", "2048"]).output().unwrap().stdout;
    let key = json!({
        "private_key": String::from_utf8(pem).unwrap(),
        "client_email": "desk@example.com",
        "token_uri": format!("{}/token", server.uri()),
    });
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, key.to_string()).unwrap();
    let settings =
        format!("{}key_file = '{}'\nfolder = 'shared'", settings("drive", &server.uri()), file.path().display());
    try_open(&settings, "", PATIENT).unwrap().send(&message(1)).await.unwrap();
    let grant = pairs(&requests(&server).await[0].body);
    assert_eq!(grant["grant_type"], "urn:ietf:params:oauth:grant-type:jwt-bearer");
    assert_eq!(grant["assertion"].split('.').count(), 3);
    assert_eq!(files.lock().unwrap()[0]["parents"], json!(["shared"]));
}

#[tokio::test]
async fn signing_in_takes_only_the_answer_to_its_own_request() {
    let (server, _) = fake().await;
    let Service::Drive(rules) = service(&settings("drive", &server.uri())) else { unreachable!() };
    let setup = Setup { secrets: &secrets(""), desk: Path::new("."), timeout: PATIENT };
    let sign_in = SignIn::begin(&rules, setup).await.unwrap();
    let asked = pairs(sign_in.address.query().unwrap().as_bytes());
    let browser = async {
        let visit = |query: String| reqwest::get(format!("{}/?{query}", asked["redirect_uri"]));
        assert_eq!(visit("state=other&code=wrong".into()).await.unwrap().status(), 404);
        assert_eq!(visit(format!("state={}&code=4%2Fright", asked["state"])).await.unwrap().status(), 200);
    };
    assert_eq!(tokio::join!(sign_in.finish(), browser).0.unwrap().expose_secret(), "lasting");
    let grant = pairs(&requests(&server).await[0].body);
    let challenge =
        PkceCodeChallenge::from_code_verifier_sha256(&PkceCodeVerifier::new(grant["code_verifier"].clone()));
    assert_eq!((grant["code"].as_str(), challenge.as_str()), ("4/right", asked["code_challenge"].as_str()));
}
