use domain::{
    Ticker,
    rules::lessons::{Filter, ForbiddenCause, ForcedCheck, Lesson, Wording},
};
use orchestrator::Desk;

use crate::{context::Context, exit::Error};

/// Add a lesson, as a proposal to test and then approve. With no option it is an instruction to the models
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dawnbrief lessons add \"Awards are not news\" --filter \"named a leader\"
  dawnbrief lessons add \"Short interest is no cause\" --forbid-cause \"short squeeze\"
  dawnbrief lessons add \"Check rival prices\" --check \"price cut*\" --for MU
  dawnbrief lessons add \"Mind the year end\" --say \"Its fiscal year ends in January.\" --for NVDA")]
pub struct Args {
    /// The lesson, in one sentence
    text: String,
    /// Its id [default: from its first words]
    #[arg(long)]
    id: Option<String>,
    /// Set aside stories that hold this phrase
    #[arg(long, value_name = "PHRASE")]
    filter: Vec<String>,
    /// Never give a passage that holds this phrase as a cause
    #[arg(long, value_name = "PHRASE")]
    forbid_cause: Vec<String>,
    /// When a company moves, look for this phrase in the news, and say so if it is not there
    #[arg(long, value_name = "PHRASE")]
    check: Vec<String>,
    /// Whose words --check looks for: a name, or a group of watched companies
    #[arg(long, value_name = "NAME", requires = "check")]
    about: Vec<String>,
    /// Add this sentence to a company's updates
    #[arg(long, value_name = "SENTENCE", requires = "tickers")]
    say: Option<String>,
    /// The companies that --check and --say are for
    #[arg(long = "for", value_name = "TICKER", value_delimiter = ',')]
    tickers: Vec<Ticker>,
}

pub fn run(args: Args, desk: &Desk, context: &Context) -> Result<Lesson, Error> {
    let Args { text, id, filter, forbid_cause, check, about, say, tickers } = args;
    let universe = desk.handbook()?.rules.universe;
    if let Some(unknown) = tickers.iter().find(|ticker| universe.company(ticker).is_none()) {
        return Err(Error::bad_input(format!(
            "{unknown} is not a covered ticker. Give --for one from rules/universe.toml."
        )));
    }
    let given = |phrases: Vec<String>| Some(phrases).filter(|phrases| !phrases.is_empty());
    let lesson = desk.add_lesson(Lesson {
        id: id.unwrap_or_default(),
        text,
        filter: given(filter).map(|phrases| Filter { phrases, ..Filter::default() }),
        forbid_cause: given(forbid_cause).map(|phrases| ForbiddenCause { phrases, ..ForbiddenCause::default() }),
        check: given(check).map(|phrases| ForcedCheck { when_moved: tickers.clone(), at_least: 1, about, phrases }),
        wording: say.map(|say| Wording { tickers, say: Some(say), name_channel: false }),
        ..Lesson::default()
    })?;
    context.hint(format!(
        "It has no effect yet: `dawnbrief lessons test {0}`, then `dawnbrief lessons approve {0}`.",
        lesson.id
    ));
    Ok(lesson)
}
