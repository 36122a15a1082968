use std::path::{Path, PathBuf};

use critic::{Checker, Library, Rejection, draft_sentences};
use domain::{number::counted, text::one_line};
use readers::{document, filing};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    context::Context,
    exit::{Error, Exit, Outcome},
};

/// Check whether passages support sentences
///
/// Exits with 0 if every sentence is supported, and with 3 if not.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dawnbrief check note.md --against call.txt release.html\n  dawnbrief check claims.jsonl --json"
)]
pub struct Args {
    /// JSON lines of {"id", "claim", "evidence"} or, with --against, a draft
    file: PathBuf,
    /// The draft's sources: text, Markdown, HTML, PDF, DOCX or EDGAR submissions
    #[arg(long, num_args = 1.., value_name = "FILE")]
    against: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Row {
    id: Option<Value>,
    claim: String,
    evidence: String,
}

#[derive(Serialize)]
struct Verdict {
    id: Value,
    supported: bool,
    reason: Option<String>,
    claim: String,
    #[serde(flatten)]
    nearest: Option<Nearest>,
}

#[derive(Serialize)]
struct Nearest {
    source: String,
    passage: String,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let checker = Checker::new(&context.desk()?.handbook()?.rules.universe);
    let verdicts = if args.against.is_empty() {
        check_rows(&checker, &args.file)?
    } else {
        check_draft(&checker, &args.file, &args.against)?
    };
    if verdicts.is_empty() {
        return Err(Error::bad_input(format!("{} holds no sentence to check", args.file.display())));
    }
    for verdict in &verdicts {
        context.print(if context.json {
            serde_json::to_string(verdict).map_err(Error::fault)?
        } else {
            verdict.describe()
        });
    }
    let supported = verdicts.iter().filter(|verdict| verdict.supported).count();
    if !context.json {
        context.print(format!("{supported} of {} supported.", counted(verdicts.len(), "sentence")));
    }
    Ok(if supported == verdicts.len() { Exit::Done } else { Exit::Partial })
}

fn check_rows(checker: &Checker, file: &Path) -> Result<Vec<Verdict>, Error> {
    let text = fs_err::read_to_string(file).map_err(Error::bad_input)?;
    let lines =
        (1_usize..).zip(text.trim_start_matches('\u{feff}').lines()).filter(|(_, line)| !line.trim().is_empty());
    let verdicts = lines.map(|(number, line)| {
        let row: Row = serde_json::from_str(line).map_err(|error| {
            Error::bad_input(format!(
                "{}, line {number}: {error}; write one {{\"id\", \"claim\", \"evidence\"}} object a line, or name a draft's sources with --against",
                file.display()
            ))
        })?;
        let verdict = checker.check(&row.claim, &row.evidence);
        Ok(Verdict::new(row.id.unwrap_or_else(|| number.to_string().into()), row.claim, verdict, None))
    });
    verdicts.collect()
}

fn check_draft(checker: &Checker, draft: &Path, sources: &[PathBuf]) -> Result<Vec<Verdict>, Error> {
    let documents = sources.iter().map(|path| read(path)).collect::<Result<Vec<_>, _>>()?;
    let mut library = Library::new(checker);
    documents.iter().for_each(|(header, text)| library.add(header, text));
    let verdicts = (1_usize..).zip(draft_sentences(&read(draft)?.1)).map(|(number, sentence)| {
        let (verdict, nearest) = match library.find(&sentence) {
            Some(found) => {
                let source = sources[found.document].display().to_string();
                (found.verdict, Some(Nearest { source, passage: one_line(found.passage) }))
            }
            None => (Err(Rejection("no source shares a word or figure with it".into())), None),
        };
        Verdict::new(number.to_string().into(), sentence, verdict, nearest)
    });
    Ok(verdicts.collect())
}

/// Whose document it is, going by the words of its name and by any filer, and its text.
fn read(path: &Path) -> Result<(String, String), Error> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let words: Vec<&str> = stem.split([' ', '-', '_']).filter(|word| word.starts_with(char::is_alphabetic)).collect();
    let (whose, bytes) = (words.join(" "), fs_err::read(path).map_err(Error::bad_input)?);
    if filing::Header::parse(&bytes).is_none() {
        return Ok((whose, document::text(&path.to_string_lossy(), &bytes).map_err(Error::bad_input)?));
    }
    let options = filing::Options { ciks: &[], insider_sale_usd: Default::default() };
    let filing =
        filing::read(&bytes, &options).map_err(|error| Error::bad_input(format!("{}: {error}", path.display())))?;
    Ok((format!("{whose}, {}", filing.company), filing.text))
}

impl Verdict {
    fn new(id: Value, claim: String, verdict: Result<(), Rejection>, nearest: Option<Nearest>) -> Self {
        Self { id, supported: verdict.is_ok(), reason: verdict.err().map(|rejection| rejection.0), claim, nearest }
    }

    fn describe(&self) -> String {
        let id = self.id.as_str().map_or_else(|| self.id.to_string(), one_line);
        let mut text = format!("{} {id}: {}", if self.supported { "ok  " } else { "FAIL" }, one_line(&self.claim));
        text.extend(self.reason.iter().map(|reason| format!("\n     why: {}", one_line(reason))));
        text.extend(self.nearest.iter().map(|nearest| format!("\n     {}: “{}”", nearest.source, nearest.passage)));
        text
    }
}
