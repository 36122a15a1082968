//! The real loop on a bundled, invented morning, offline, in a desk of its own.

use std::{path::Path, sync::Arc};

use async_trait::async_trait;
use chrono::{DateTime, TimeDelta};
use domain::{
    Time,
    files::DeskFiles,
    run::RunKind,
    secrets::Secrets,
    source::{Answer, Need, Problem, Request, Source, SourceError, SourceInfo},
    time::Clock,
};
use include_dir::{Dir, include_dir};

use crate::{
    Brief, Desk, Error, Handbook, Order, World,
    desk::{built_in_files, write_whole},
    morning::Progress,
};

static MORNING: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../fixtures/demo");
/// Wednesday 10 March 2027, 06:12 in New York.
pub(crate) const AS_OF: Time = DateTime::from_timestamp(1_804_677_120, 0).expect("a time");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scenario {
    Normal,
    FilingsDown,
}

/// `folder` becomes the demo's desk.
pub async fn run(
    folder: &Path,
    scenario: Scenario,
    clock: Arc<dyn Clock>,
    progress: Progress<'_>,
) -> Result<Brief, Error> {
    let desk = Desk::open(folder)?;
    let handbook = Handbook::read(lay_out(&desk)?)?;
    let data = desk.path.join("data");
    let mut sources =
        connectors::sources(&handbook.rules, &Secrets::default(), &desk.path, Some(&data), clock.clone())?;
    if scenario == Scenario::FilingsDown {
        sources = sources.into_iter().map(|source| Arc::new(FilingsDown(source)) as Arc<dyn Source>).collect();
    }
    let order = Order {
        as_of: Some(AS_OF),
        invented: true,
        ..Order::within(RunKind::Manual, clock.now(), TimeDelta::minutes(1))
    };
    desk.run(&handbook, order, World { clock, sources, progress }).await
}

/// Writes the morning's data folder into a desk, and returns the rules that go with it.
pub(crate) fn lay_out(desk: &Desk) -> std::io::Result<DeskFiles> {
    unpack(&MORNING, &desk.path)?;
    let (mut files, registry) = (built_in_files(), "rules/registry.toml");
    files.insert(registry, MORNING.get_file(registry).and_then(|file| file.contents_utf8()).unwrap_or_default());
    Ok(files)
}

fn unpack(folder: &Dir, to: &Path) -> std::io::Result<()> {
    folder.files().try_for_each(|file| write_whole(&to.join(file.path()), file.contents()))?;
    folder.dirs().try_for_each(|inner| unpack(inner, to))
}

/// A source that fails whenever it is asked for filings.
struct FilingsDown(Arc<dyn Source>);

#[async_trait]
impl Source for FilingsDown {
    fn info(&self) -> SourceInfo {
        self.0.info()
    }

    fn serves(&self, request: &Request) -> bool {
        self.0.serves(request)
    }

    async fn fetch(&self, request: &Request, as_of: Time) -> Result<Answer, SourceError> {
        match request.need() {
            Need::Filings => Err(Problem::new("it did not answer", "Check the companies' filings by hand").into()),
            _ => self.0.fetch(request, as_of).await,
        }
    }
}
