//! Drawing faults at random.

use std::ops::Range;
use std::time::Duration;

use fastrand::Rng;

use super::Fault;
use super::FaultKind::{
    self, Break, Corrupt, Crash, Freeze, Hold, Lag, LoseReceived, LoseSent, Partition, Quit,
    Rejoin, Slow, Spectate,
};

impl Fault {
    /// One to four faults of any kind, drawn from `seed`, within the first `span` of a match. With
    /// an even seed they fall on at most a third of the machines, and with an odd one on any. Half
    /// of the later ones come while the room is still dealing with the one before.
    pub fn schedule(seed: u64, machines: usize, span: Duration) -> Vec<Self> {
        let mut random = Rng::with_seed(seed ^ 0xfa17);
        let mut victims = Vec::from_iter(0..machines);
        random.shuffle(&mut victims);
        if seed.is_multiple_of(2) {
            victims.truncate((machines / 3).max(1));
        }
        let span_ms = span.as_millis() as u64;
        let mut faults: Vec<Self> = Vec::new();
        for _ in 0..random.usize(1..=4) {
            let at = match faults.last() {
                Some(last) if random.bool() => last.at + time(&mut random, 0..1400),
                _ => time(&mut random, 0..span_ms),
            };
            random.shuffle(&mut victims);
            let (kind, victim) = (kind(&mut random), victims[0]);
            let named = match kind {
                Break => vec![victim, (victim + random.usize(1..machines)) % machines],
                Partition => victims[..random.usize(1..=victims.len().min(machines / 2))].into(),
                Spectate => vec![machines + faults.len()],
                _ => vec![victim],
            };
            let once = |kind, at| Self {
                kind,
                machines: named.clone(),
                at,
                lasts: None,
                period: None,
            };
            let mut fault = once(kind, at);
            match (kind, random.u8(..8)) {
                (Crash | Quit, 4..) => faults.push(once(Rejoin, at + time(&mut random, 400..4000))),
                (Spectate, 4..) => faults.push(Self {
                    lasts: Some(time(&mut random, 200..12_000)),
                    ..once([Freeze, Partition][random.usize(..2)], at + span / 4)
                }),
                (Crash | Quit | Spectate | Corrupt, _) => {}
                // Two freezes that both repeat could leave a machine no time to run.
                (_, 0..=2) if kind != Freeze || faults.iter().all(|it| it.kind != Freeze) => {
                    let lasts = time(&mut random, 100..2000);
                    fault.lasts = Some(lasts);
                    fault.period = Some(lasts + time(&mut random, 300..3000));
                }
                (_, 3..=5) => fault.lasts = Some(time(&mut random, 200..5000)),
                (Freeze, _) | (_, 6) => fault.lasts = Some(time(&mut random, 9000..15_000)),
                _ => {}
            }
            faults.push(fault);
        }
        faults.sort_by_key(|fault| fault.at);
        faults
    }
}

fn time(random: &mut Rng, milliseconds: Range<u64>) -> Duration {
    Duration::from_millis(random.u64(milliseconds))
}

fn kind(random: &mut Rng) -> FaultKind {
    let kinds = [
        Crash,
        Quit,
        Freeze,
        Freeze,
        Break,
        Partition,
        Partition,
        Corrupt,
        Spectate,
        Slow(random.u16(2..30)),
        Lag(random.u16(100..1500)),
        Hold(random.u16(50..600)),
        LoseSent(random.u16(20..=110).min(100)),
        LoseReceived(random.u16(20..=110).min(100)),
    ];
    kinds[random.usize(..kinds.len())]
}
