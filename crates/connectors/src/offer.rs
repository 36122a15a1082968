//! One need of one provider, as a source of its own. That lets each need have its own order, mark and clearance.

use std::sync::Arc;

use async_trait::async_trait;
use domain::{
    Time,
    evidence::Clearance,
    source::{Answer, Need, Request, Source, SourceError, SourceInfo},
};

pub struct Offer {
    /// The provider's name in the rules.
    pub service: &'static str,
    pub need: Need,
    info: SourceInfo,
    provider: Arc<dyn Source>,
}

impl Offer {
    pub fn each(service: &'static str, provider: Arc<dyn Source>, needs: &[Need]) -> Vec<Self> {
        let offer = |need: &Need| {
            let mut info = provider.info();
            info.name = format!("{} {}", info.name, need.label());
            info.delay.take_if(|_| *need != Need::Premarket);
            if *need == Need::Notes {
                info.clearance = Clearance::Internal;
            }
            Self { service, need: *need, info, provider: provider.clone() }
        };
        needs.iter().map(offer).collect()
    }
}

#[async_trait]
impl Source for Offer {
    fn info(&self) -> SourceInfo {
        self.info.clone()
    }

    fn serves(&self, request: &Request) -> bool {
        request.need() == self.need && self.provider.serves(request)
    }

    async fn fetch(&self, request: &Request, as_of: Time) -> Result<Answer, SourceError> {
        self.provider.fetch(request, as_of).await
    }
}
