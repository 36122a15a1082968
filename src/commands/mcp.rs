use domain::evidence::Clearance;
use orchestrator::mcp::Server;
use rmcp::{ServiceExt, transport::stdio};

use crate::{
    context::Context,
    exit::{Error, Exit, Outcome},
};

/// Serve briefs, claims with receipts, gaps and evidence search to your own assistant, read-only, over MCP on stdio
#[derive(clap::Args)]
#[command(after_help = "Example, as the command in an assistant's MCP settings:\n  dawnbrief mcp --clearance licensed")]
pub struct Args {
    /// The most private material that the assistant may see
    #[arg(long, value_enum, default_value = "public")]
    clearance: Level,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Level {
    Public,
    Licensed,
    Internal,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let clearance = match args.clearance {
        Level::Public => Clearance::Public,
        Level::Licensed => Clearance::Licensed,
        Level::Internal => Clearance::Internal,
    };
    let service = Server::new(context.desk()?, clearance).serve(stdio()).await.map_err(Error::fault)?;
    service.waiting().await.map_err(Error::fault)?;
    Ok(Exit::Done)
}
