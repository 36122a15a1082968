//! Access tokens for Drive, from a user's refresh token or a service account's key.

use std::time::Duration;

use domain::{rules::delivery, source::Problem};
use reqwest::Client;
use url::Url;
use yup_oauth2::{ServiceAccountAuthenticator, ServiceAccountKey};

use crate::channels::{SendError, Setup, http};

/// A service account sees only what is shared with it, and needs this scope to see even that.
const SERVICE_SCOPE: &str = "https://www.googleapis.com/auth/drive";
const NEW_KEY: &str = "Download a new JSON key for the service account";

pub enum Account {
    User { app: App, refresh_token: String },
    Service { key: Box<ServiceAccountKey>, timeout: Duration },
}

/// The OAuth client that a user signs in to.
pub struct App {
    pub id: String,
    secret: String,
    token_url: Url,
}

impl Account {
    pub fn open(rules: &delivery::Drive, setup: Setup) -> Result<Self, Problem> {
        let Some(path) = &rules.key_file else {
            let signed_out = |unset: Problem| Problem::new(unset.cause, "Run `dawnbrief deliver sign-in`");
            let app = App::open(rules, setup)?;
            return Ok(Self::User {
                app,
                refresh_token: setup.secret(&rules.refresh_token).map_err(signed_out)?.into(),
            });
        };
        let malformed = || Problem::new(format!("{} is not a service account's key", path.display()), NEW_KEY);
        let key = yup_oauth2::parse_service_account_key(setup.file(path)?).map_err(|_| malformed())?;
        http::private(key.token_uri.parse().map_err(|_| malformed())?, "The key's token_uri")?;
        Ok(Self::Service { key: Box::new(key), timeout: setup.timeout })
    }

    pub async fn access_token(&self, client: &Client) -> Result<String, SendError> {
        match self {
            Self::User { app, refresh_token } => {
                let grant = [("grant_type", "refresh_token"), ("refresh_token", refresh_token)];
                app.exchange(client, &grant, "access_token").await
            }
            Self::Service { key, timeout } => {
                let refused = || SendError::refused("Google does not accept the service account's key", NEW_KEY);
                let builder = ServiceAccountAuthenticator::builder(*key.clone()).with_timeout(*timeout);
                match builder.build().await.map_err(|_| refused())?.token(&[SERVICE_SCOPE]).await {
                    Ok(token) => token.token().map(str::to_owned).ok_or_else(refused),
                    Err(yup_oauth2::Error::AuthError(_)) => Err(refused()),
                    Err(_) => Err(SendError::unavailable("Google sign-in could not be reached", None)),
                }
            }
        }
    }
}

impl App {
    pub fn open(rules: &delivery::Drive, setup: Setup) -> Result<Self, Problem> {
        Ok(Self {
            id: setup.secret(&rules.client_id)?.to_owned(),
            secret: setup.secret(&rules.client_secret)?.to_owned(),
            token_url: http::private(rules.token_url.clone(), "token_url")?,
        })
    }

    /// Trades `grant` for the token called `wanted`.
    pub async fn exchange(&self, client: &Client, grant: &[(&str, &str)], wanted: &str) -> Result<String, SendError> {
        let form = [grant, &[("client_id", &self.id), ("client_secret", &self.secret)]].concat();
        let reply = http::exchange("Google sign-in", client.post(self.token_url.clone()).form(&form)).await?;
        let answer = reply.json();
        match answer[wanted].as_str() {
            Some(token) => Ok(token.to_owned()),
            None if answer["error"] == "invalid_grant" => Err(SendError::refused(
                "The Google sign-in has expired or was revoked",
                "Run `dawnbrief deliver sign-in`, and publish the OAuth app: one left in Testing signs out after 7 days",
            )),
            None => Err(reply.error("Check the OAuth client's id and secret in secrets.env")),
        }
    }
}
