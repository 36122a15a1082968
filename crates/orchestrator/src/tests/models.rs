use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use async_trait::async_trait;
use chrono::TimeDelta;
use domain::model::{Ending, Model, ModelError, ModelId, Prompt, Provider, Reply, Role};

use super::world::{MemoryJournal, Script, start};
use crate::outside::Outside;

#[derive(Default)]
struct Counting(AtomicUsize);

#[async_trait]
impl Model for Counting {
    async fn answer(&self, _: &Prompt) -> Result<Reply, ModelError> {
        self.0.fetch_add(1, Ordering::Relaxed);
        Ok(Reply { text: "{}".into(), ending: Ending::Complete, tokens: None })
    }
}

#[tokio::test(start_paused = true)]
async fn a_second_look_pays_only_for_what_it_has_not_asked_before() {
    let (model, clock) = (Arc::new(Counting::default()), Script::default().stage(Arc::default()).clock);
    let outside = Outside::new(Vec::new(), clock, Arc::new(MemoryJournal::default()), start() + TimeDelta::hours(1));
    let outside = outside.with_model(model.clone());
    let mut reused = Vec::new();
    for (key, material) in [("first/1", "old news"), ("second/1", "old news"), ("second/2", "a new filing")] {
        let prompt = Prompt {
            model: ModelId { provider: Provider::Compatible, name: "counting".into() },
            role: Role::Triage,
            instructions: String::new(),
            material: material.into(),
            schema: serde_json::Value::Null,
            max_output_tokens: 1,
        };
        reused.push(outside.consult(key, &prompt, 1).await.unwrap().is_reused);
    }
    assert_eq!((reused, model.0.load(Ordering::Relaxed)), (vec![false, true, false], 2));
}
