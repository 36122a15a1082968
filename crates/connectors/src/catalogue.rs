//! Every source of a run, in its order of fallback.

use std::{path::Path, sync::Arc};

use domain::{
    rules::{Rules, sources::FOLDER},
    secrets::Secrets,
    source::{Need, Problem, Source},
    time::Clock,
};

use crate::{DataFolder, offer::Offer};

/// `data` takes the place of the live sources. The desk's own folders are read either way.
pub fn sources(
    rules: &Rules,
    _secrets: &Secrets,
    desk: &Path,
    data: Option<&Path>,
    _clock: Arc<dyn Clock>,
) -> Result<Vec<Arc<dyn Source>>, Problem> {
    let mut offers = Vec::new();
    match (data, &rules.sources.folder) {
        (Some(data), _) => offers.extend(offers_of(DataFolder::open(data, rules)?)),
        (None, Some(standing)) => offers.extend(offers_of(DataFolder::open(&desk.join(standing), rules)?)),
        (None, None) => {}
    }
    if data.is_none() {
        offers.retain(|offer| rank(offer, rules).is_some());
        offers.sort_by_key(|offer| (offer.need, rank(offer, rules)));
    }
    if data.is_none_or(|data| data != desk) {
        offers.extend(offers_of(DataFolder::of_desk(desk, rules)));
    }
    Ok(offers.into_iter().map(|offer| Arc::new(offer) as Arc<dyn Source>).collect())
}

fn offers_of(folder: DataFolder) -> Vec<Offer> {
    let needs = folder.needs();
    Offer::each(FOLDER, Arc::new(folder), &needs)
}

/// Its place in the order for its need; `None` if the rules leave it out.
fn rank(offer: &Offer, rules: &Rules) -> Option<usize> {
    let named = |name: &String| name == offer.service;
    match offer.need {
        _ if rules.sources.off.iter().any(named) => None,
        Need::Prices => rules.sources.order.prices.iter().position(named),
        Need::Premarket => rules.sources.order.premarket.iter().position(named),
        _ => Some(0),
    }
}
