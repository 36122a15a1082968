//! The Federal Register: what the chosen agencies have published, or filed for publication.

use std::sync::Arc;

use async_trait::async_trait;
use domain::{
    Time,
    source::{Answer, NEWS_BACKGROUND, Request, Source, SourceError, SourceInfo, Story},
    time,
    words::Phrases,
};
use futures::future::join;
use serde::Deserialize;
use url::Url;

use super::{Setup, merged, not_served, supplementary};
use crate::{
    http::{Client, Pages},
    story::{story, told},
};

const FIELDS: [&str; 6] = ["title", "type", "abstract", "html_url", "publication_date", "agencies"];

struct FederalRegister {
    client: Client,
    agencies: Vec<String>,
    subjects: Phrases<()>,
}

pub fn open(setup: &Setup) -> Option<Arc<dyn Source>> {
    let agencies = Some(setup.rules.sources.federal_register.agencies.clone()).filter(|list| !list.is_empty())?;
    let universe = &setup.rules.universe;
    let subjects = universe.sector_words.iter().chain(universe.companies.iter().map(|company| &company.name));
    let subjects = Phrases::new(subjects.map(|phrase| (phrase, ())));
    Some(Arc::new(FederalRegister { client: setup.client("federal_register", "Federal Register"), agencies, subjects }))
}

#[async_trait]
impl Source for FederalRegister {
    fn info(&self) -> SourceInfo {
        supplementary(&self.client)
    }

    fn serves(&self, request: &Request) -> bool {
        matches!(request, Request::News { ticker: None, .. })
    }

    async fn fetch(&self, request: &Request, as_of: Time) -> Result<Answer, SourceError> {
        let Request::News { since, .. } = request else { return Err(not_served(&self.client)) };
        let [from, to] = [*since - NEWS_BACKGROUND, as_of].map(|time| time::date_of(time).to_string());
        let mut query = vec![("order", "newest"), ("per_page", "100")];
        query.extend([("conditions[publication_date][gte]", &*from), ("conditions[publication_date][lte]", &to)]);
        query.extend(self.agencies.iter().map(|agency| ("conditions[agencies][]", agency.as_str())));
        query.extend(FIELDS.map(|field| ("fields[]", field)));
        let published = self.read(self.client.url("documents.json", &query), *since);
        // A rule is on public inspection a day or more before it is published.
        let filed = self.read(self.client.url("public-inspection-documents/current.json", &[]), *since);
        merged(<[_; 2]>::from(join(published, filed).await))
    }
}

impl FederalRegister {
    async fn read(&self, url: Url, since: Time) -> Result<Answer, SourceError> {
        let Pages { items, incomplete } =
            self.client.pages(url, |page: Page| (page.results, page.next_page_url)).await?;
        Ok(told(items.into_iter().filter_map(|document| self.story(document)), since, incomplete))
    }

    /// Most notices are routine, so one counts only if it names the sector or a company.
    fn story(&self, document: Document) -> Option<Story> {
        let published_at = document.filed_at.or(document.publication_date).as_deref().and_then(readers::table::moment);
        let story = story(&document.title?, document.r#abstract.as_deref(), document.html_url, published_at);
        let is_ours = document.agencies.iter().flat_map(|agency| &agency.slug).any(|slug| self.agencies.contains(slug));
        let is_notice = document.r#type.as_deref() == Some("Notice");
        let matters = !is_notice || self.subjects.is_in(&story.title) || self.subjects.is_in(&story.summary);
        (is_ours && matters).then(|| Story { publisher: Some(self.client.name().into()), ..story })
    }
}

#[derive(Deserialize)]
struct Page {
    /// Always there, as `results` is not, so it tells an empty page from an error.
    #[serde(rename = "count")]
    _count: u64,
    #[serde(default)]
    results: Vec<Document>,
    next_page_url: Option<Url>,
}

#[derive(Deserialize)]
struct Document {
    title: Option<String>,
    r#type: Option<String>,
    r#abstract: Option<String>,
    html_url: String,
    publication_date: Option<String>,
    filed_at: Option<String>,
    #[serde(default)]
    agencies: Vec<Agency>,
}

#[derive(Deserialize)]
struct Agency {
    slug: Option<String>,
}
