//! Whether a model can do its job, for `doctor`.

use domain::{
    model::{Ending, Model, Prompt, Role},
    rules::models::Choice,
    source::Problem,
};
use serde_json::{Value, json};

/// Asks for one word of schema-constrained JSON, as every role will.
pub async fn probe(model: &dyn Model, choice: &Choice) -> Result<(), Problem> {
    let prompt = Prompt {
        model: choice.id.clone(),
        role: Role::Auditor,
        instructions: "Reply in JSON.".into(),
        material: "Set `ready` to true.".into(),
        schema: json!({
            "type": "object",
            "properties": {"ready": {"type": "boolean"}},
            "required": ["ready"],
            "additionalProperties": false,
        }),
        max_output_tokens: choice.max_output_tokens,
    };
    let reply = model.answer(&prompt).await.map_err(|error| error.problem().clone())?;
    let is_json = serde_json::from_str::<Value>(&reply.text).is_ok_and(|value| value["ready"].is_boolean());
    if reply.ending == Ending::Complete && is_json {
        return Ok(());
    }
    let cause = format!("{} did not answer in the JSON that was asked for", choice.id);
    Err(Problem::new(cause, "Choose a model and server that support JSON schemas"))
}
