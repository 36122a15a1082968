//! The JSON that scripts rely on. Fields may be added, never renamed.

use std::{collections::BTreeMap, path::PathBuf};

use critic::Admitted;
use domain::{
    Ticker,
    brief::Status,
    claim::{Claim, ClaimId, ClaimKind, Receipt},
    gap::{GapKind, Severity},
    moves::{Cause, Window},
    number::round,
    run::{Run, RunKind},
    time,
};
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    run: String,
    kind: RunKind,
    as_of: String,
    partial: bool,
    invented: bool,
    stop_reasons: Value,
    companies: Vec<Company>,
    moves: Vec<Move>,
    claims: Vec<Published>,
    gaps: Vec<Gap>,
    usage: Usage,
    files: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Serialize)]
struct Company {
    ticker: Ticker,
    status: Status,
}

#[derive(Clone, Debug, Serialize)]
struct Move {
    ticker: Ticker,
    window: Window,
    percent: f64,
    cause: Cause,
    claims: Vec<ClaimId>,
}

#[derive(Clone, Debug, Serialize)]
struct Published {
    id: ClaimId,
    kind: ClaimKind,
    text: String,
    sources: Vec<Source>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct Source {
    url: String,
    published_at: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    quote: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
struct Gap {
    id: String,
    kind: GapKind,
    severity: Severity,
    text: String,
}

#[derive(Clone, Debug, Serialize)]
struct Usage {
    model_calls: u64,
    input_tokens: u64,
    output_tokens: u64,
    tool_calls: u64,
    usd: f64,
}

/// `files` gives the path of each format by its name, such as "markdown". Only open gaps are listed.
pub fn summary(
    admitted: &Admitted,
    files: impl IntoIterator<Item = (impl Into<String>, impl Into<PathBuf>)>,
) -> Summary {
    let run = admitted.run();
    let reasons: Vec<_> = run.stops.iter().map(|stop| stop.reason).collect();
    let moves = run.moves.iter().map(|moved| Move {
        ticker: moved.ticker.clone(),
        window: moved.window,
        percent: round(moved.percent, 2).as_f64(),
        cause: moved.cause,
        claims: moved.claims.clone(),
    });
    let claims = admitted.published().map(|verified| verified.claim()).map(|claim| Published {
        id: claim.id.clone(),
        kind: claim.receipt.kind(),
        text: claim.text.clone(),
        sources: sources(claim, admitted),
    });
    let gaps = run.gaps.iter().filter(|gap| gap.is_open());
    Summary {
        run: run.id.clone(),
        kind: run.kind,
        as_of: time::rfc3339(run.as_of),
        partial: run.is_partial(),
        invented: run.invented,
        stop_reasons: if run.is_partial() { json!(reasons) } else { json!(["passed"]) },
        companies: run.companies.iter().map(|c| Company { ticker: c.ticker.clone(), status: c.status }).collect(),
        moves: moves.collect(),
        claims: claims.collect(),
        gaps: gaps
            .map(|gap| Gap { id: gap.id.to_string(), kind: gap.kind, severity: gap.severity, text: gap.text.clone() })
            .collect(),
        usage: usage(run),
        files: files.into_iter().map(|(format, path)| (format.into(), path.into().display().to_string())).collect(),
    }
}

/// One for each passage, and one with no quote for each other record. A paraphrase has those of what it rewords.
fn sources(claim: &Claim, admitted: &Admitted) -> Vec<Source> {
    let (evidence, passages) = (admitted.evidence(), claim.receipt.passages());
    let quoted = passages.iter().map(|passage| (&passage.evidence, evidence.text(passage)));
    let records = claim.receipt.evidence().into_iter().filter(|id| passages.iter().all(|p| p.evidence != **id));
    let own = quoted.chain(records.map(|id| (id, None))).filter_map(|(id, quote)| {
        let from = &evidence.get(id)?.from;
        let published_at = from.published_at.map(time::rfc3339);
        Some(Source { url: from.url.clone(), published_at, quote: quote.map(str::to_owned) })
    });
    let reworded = if let Receipt::Paraphrase { of } = &claim.receipt { &of[..] } else { &[] };
    let inherited = reworded.iter().filter_map(|id| admitted.claim(id)).flat_map(|of| sources(of.claim(), admitted));
    let mut distinct = Vec::new();
    for source in own.chain(inherited) {
        if !distinct.contains(&source) {
            distinct.push(source);
        }
    }
    distinct
}

fn usage(run: &Run) -> Usage {
    let total = run.usage.total();
    Usage {
        model_calls: total.calls,
        input_tokens: total.input_tokens,
        output_tokens: total.output_tokens,
        tool_calls: run.usage.tool_calls,
        usd: total.usd.as_f64(),
    }
}
