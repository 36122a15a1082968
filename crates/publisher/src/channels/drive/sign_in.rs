//! Google's sign-in for installed programs: the browser brings a code back to a loopback port, guarded by PKCE.

use std::{collections::HashMap, io, net::Ipv4Addr, time::Duration};

use domain::{rules::delivery, source::Problem};
use oauth2::{CsrfToken, PkceCodeChallenge, PkceCodeVerifier};
use reqwest::Client;
use secrecy::SecretString;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
    time::timeout,
};
use url::{Url, form_urlencoded};

use super::account::App;
use crate::channels::{Setup, http};

/// Only the files that this program makes.
const SCOPE: &str = "https://www.googleapis.com/auth/drive.file";
const LONGEST_REQUEST: u64 = 64 << 10;
/// A browser opens spare connections that never speak.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct SignIn {
    /// For the user to open in a browser on this machine.
    pub address: Url,
    app: App,
    client: Client,
    listener: TcpListener,
    redirect: String,
    state: CsrfToken,
    verifier: PkceCodeVerifier,
}

impl SignIn {
    pub async fn begin(rules: &delivery::Drive, setup: Setup<'_>) -> Result<Self, Problem> {
        let app = App::open(rules, setup)?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(deaf)?;
        let redirect = format!("http://{}", listener.local_addr().map_err(deaf)?);
        let (state, (challenge, verifier)) = (CsrfToken::new_random(), PkceCodeChallenge::new_random_sha256());
        let mut address = http::private(rules.sign_in_url.clone(), "sign_in_url")?;
        address.query_pairs_mut().extend_pairs([
            ("response_type", "code"),
            ("client_id", &app.id),
            ("redirect_uri", &redirect),
            ("scope", SCOPE),
            ("state", state.secret()),
            ("code_challenge", challenge.as_str()),
            ("code_challenge_method", challenge.method()),
            // Without these two, a second sign-in brings no refresh token.
            ("access_type", "offline"),
            ("prompt", "consent"),
        ]);
        Ok(Self { address, app, client: http::client(setup)?, listener, redirect, state, verifier })
    }

    /// Waits for the browser, and returns the refresh token.
    pub async fn finish(self) -> Result<SecretString, Problem> {
        let answer = loop {
            let (stream, _) = self.listener.accept().await.map_err(deaf)?;
            if let Ok(Ok(Some(answer))) = timeout(PATIENCE, self.serve(stream)).await {
                break answer;
            }
        };
        let denied = || Problem::new("Google did not grant access", "Sign in again and choose Allow");
        let grant = [
            ("grant_type", "authorization_code"),
            ("code", answer.get("code").ok_or_else(denied)?),
            ("redirect_uri", &self.redirect),
            ("code_verifier", self.verifier.secret()),
        ];
        let token = self.app.exchange(&self.client, &grant, "refresh_token").await;
        token.map(SecretString::from).map_err(|error| error.problem().clone())
    }

    /// The request's query, if it is the answer to this sign-in.
    async fn serve(&self, mut stream: TcpStream) -> io::Result<Option<HashMap<String, String>>> {
        let mut lines = BufReader::new((&mut stream).take(LONGEST_REQUEST)).lines();
        let request = lines.next_line().await?.unwrap_or_default();
        while lines.next_line().await?.is_some_and(|header| !header.is_empty()) {}
        let query = request.split([' ', '?']).nth(2).unwrap_or_default();
        let answer: HashMap<_, _> = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
        let is_ours = answer.get("state") == Some(self.state.secret());
        let (status, text) =
            if is_ours { ("200 OK", "Return to the terminal to finish.") } else { ("404 Not Found", "") };
        let page = format!("HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n{text}");
        stream.write_all(page.as_bytes()).await?;
        Ok(is_ours.then_some(answer))
    }
}

fn deaf(error: io::Error) -> Problem {
    Problem::new(format!("No local port could be opened: {error}"), "Allow this program to listen on 127.0.0.1")
}
