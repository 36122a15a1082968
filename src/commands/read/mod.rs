mod filing;

use std::path::{Path, PathBuf};

use domain::rules::Rules;
use readers::filing::{Filing, MOST_BYTES, Options, ReadError, Redline};

use crate::{
    context::Context,
    exit::{Error, Exit, Outcome},
};

/// Read a filing or an earnings release: its figures, its key passages and how much it matters
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dawnbrief read 10-q.htm --prior last-10-q.htm")]
pub struct Args {
    /// A full EDGAR submission (.txt), or one document from it
    file: PathBuf,
    /// The one before it, to show what changed
    #[arg(long, value_name = "FILE")]
    prior: Option<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let rules = Rules::load(&context.desk()?.files()?).map_err(Error::bad_input)?;
    let options = Options { ciks: &[], insider_sale_usd: rules.standard.filings.insider_sale_usd };
    let filing = read_filing(&args.file, &options)?;
    let prior = args.prior.as_deref().map(|path| read_filing(path, &options)).transpose()?;
    let redline = prior.as_ref().map(|prior| (prior, Redline::between(prior, &filing)));
    let reading = filing::Reading { filing: &filing, redline };
    context.result(&reading, || reading.card())?;
    Ok(Exit::Done)
}

fn read_filing(path: &Path, options: &Options) -> Result<Filing, Error> {
    let refused = |error: ReadError| Error::bad_input(format!("{}: {error}", path.display()));
    if fs_err::metadata(path).map_err(Error::bad_input)?.len() > MOST_BYTES as u64 {
        return Err(refused(ReadError::TooLarge(MOST_BYTES)));
    }
    readers::filing::read(&fs_err::read(path).map_err(Error::bad_input)?, options).map_err(refused)
}
