//! A run whose every visible sentence has passed the gate. It is all that the publisher accepts.

use std::collections::BTreeSet;

use domain::{
    claim::ClaimId,
    evidence::{Evidence, EvidenceSet},
    rules::Rules,
    run::Run,
};

use crate::gate::{Gate, Rejection, VerifiedClaim};

#[derive(Clone, Debug)]
pub struct Admitted {
    run: Run,
    evidence: EvidenceSet,
    gate: Gate,
    published: Vec<ClaimId>,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("claim {id} ({text:?}) fails: {rejection}")]
pub struct AdmitError {
    pub id: ClaimId,
    pub text: String,
    pub rejection: Rejection,
}

impl Admitted {
    /// Verifies afresh each claim that the run publishes, whatever its ledger says of it.
    pub fn new(run: Run, evidence: EvidenceSet, rules: &Rules) -> Result<Self, AdmitError> {
        let mut gate = Gate::new(rules);
        let published = published(&run);
        for id in &published {
            let fail = |text: &str, rejection| AdmitError { id: id.clone(), text: text.to_owned(), rejection };
            let row = run.claims.get(id).filter(|row| row.claim.id == *id);
            let row = row.ok_or_else(|| fail("", Rejection("it is not in the ledger".into())))?;
            if let Some(reason) = &row.rejected {
                return Err(fail(&row.claim.text, Rejection(reason.clone())));
            }
            gate.verify(&row.claim, &evidence, &run.gaps).map_err(|rejection| fail(&row.claim.text, rejection))?;
        }
        Ok(Self { run, evidence, gate, published })
    }

    /// For the page's structure. Text comes from [`Self::claim`]: the run's own ledger also holds rejected claims.
    pub fn run(&self) -> &Run {
        &self.run
    }

    pub fn evidence(&self) -> &EvidenceSet {
        &self.evidence
    }

    pub fn claim(&self, id: &ClaimId) -> Option<&VerifiedClaim> {
        self.gate.get(id)
    }

    /// The claims on the page, those that give a move's cause, and all that they cite, each after what it cites.
    pub fn published(&self) -> impl Iterator<Item = &VerifiedClaim> {
        self.published.iter().filter_map(|id| self.claim(id))
    }

    /// The stored evidence that the published claims point to.
    pub fn cited(&self) -> impl Iterator<Item = &Evidence> {
        let ids: BTreeSet<_> = self.published().flat_map(|verified| verified.claim().receipt.evidence()).collect();
        ids.into_iter().filter_map(|id| self.evidence.get(id)).map(AsRef::as_ref)
    }
}

fn published(run: &Run) -> Vec<ClaimId> {
    fn visit<'a>(run: &'a Run, id: &'a ClaimId, seen: &mut BTreeSet<&'a ClaimId>, order: &mut Vec<ClaimId>) {
        if seen.insert(id) {
            let cites = run.claims.get(id).into_iter().flat_map(|row| row.claim.receipt.cites());
            cites.for_each(|cited| visit(run, cited, seen, order));
            order.push(id.clone());
        }
    }
    let (mut seen, mut order) = (BTreeSet::new(), Vec::new());
    let on_page = run.items.iter().flat_map(|item| item.claims());
    on_page
        .chain(run.moves.iter().flat_map(|moved| &moved.claims))
        .for_each(|id| visit(run, id, &mut seen, &mut order));
    order
}
