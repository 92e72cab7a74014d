//! Inputs that count but never reached us, as other machines say that they had them.

use std::collections::BTreeMap;

use super::record::{ACCOUNT_TICKS, Account, Record, Said};
use crate::roster::MachineId;
use crate::sim::Tick;

#[derive(Default)]
pub(in crate::net) struct Hearsay {
    /// By the machine whose inputs they are, and then by the witness.
    records: BTreeMap<MachineId, BTreeMap<MachineId, Record>>,
    /// How many witnesses must agree.
    pub witnesses_needed: usize,
}

impl Hearsay {
    /// Takes in `witness`'s valid account of `owner`'s inputs, from the tick `first` on.
    pub fn receive(
        &mut self,
        witness: MachineId,
        owner: MachineId,
        account: &Account,
        first: Tick,
    ) {
        let record = self.records.entry(owner).or_default().entry(witness);
        let record = record.or_insert_with(|| Record::starting_at(first));
        record.merge(account, first..first.after(ACCOUNT_TICKS));
    }

    /// What `owner` pressed on `tick`, if enough witnesses agree.
    pub fn pressed(&self, owner: MachineId, tick: Tick) -> Option<&Said> {
        let records = self.records.get(&owner)?.values();
        let stories = records
            .map(|it| it.at(tick))
            .filter(|it| !it.inputs.is_empty());
        let witnesses = |story| stories.clone().filter(|&other| other == story).count();
        let best = stories.clone().max_by_key(|&story| witnesses(story))?;
        (witnesses(best) >= self.witnesses_needed).then_some(best)
    }

    pub fn forget_before(&mut self, tick: Tick) {
        self.records.retain(|_, records| {
            records.retain(|_, record| {
                record.forget_before(tick);
                !record.span().is_empty()
            });
            !records.is_empty()
        });
    }
}
