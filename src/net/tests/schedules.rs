//! Random faults, mixed and repeated, under the lab's audit.

use rayon::prelude::*;

use super::*;
use crate::net::lab::Fault;

/// What the audit found wrong with the schedule of `seed`, if anything.
fn failure(seed: u64) -> Option<String> {
    let mut random = fastrand::Rng::with_seed(seed);
    let machines = match random.u8(..100) {
        0 => 10,
        _ => [2, 3, 3, 3, 4, 4, 5][random.usize(..7)],
    };
    // Some matches are long enough for a machine to be cut off and to return.
    let seconds = if random.u8(..40) == 0 { 18 } else { 3 };
    let mut experiment = experiment(machines, seconds, &[]);
    experiment.settings.seed = seed;
    experiment.settings.options.size = machines.div_ceil(2) as u8;
    let conditions = &mut experiment.conditions;
    conditions.loss = [0.0, 0.02, 0.05, 0.2][random.usize(..4)];
    conditions.burst = (random.u8(..4) == 0).then_some(3.0);
    conditions.round_trip = Duration::from_millis([30, 100, 300][random.usize(..3)]);
    experiment.faults = Fault::schedule(seed, machines, Duration::from_secs(3));
    let faults = Vec::from_iter(experiment.faults.iter().map(Fault::to_string));
    let conditions = experiment.conditions;
    let mut lab = lab(experiment);
    lab.run();
    let broken = lab.audit().err()?;
    Some(format!(
        "seed {seed}, {machines} machines, {conditions:?}, {faults:?}: {broken}"
    ))
}

#[test]
fn a_machine_that_restarts_does_not_decide_again_what_it_has_forgotten() {
    assert_eq!([3445, 10_353].map(failure), [None, None]);
}

/// Set `DRAGBACK_SCHEDULES` to run more of them.
#[test]
fn random_fault_schedules_keep_every_promise() {
    let count = std::env::var("DRAGBACK_SCHEDULES").map_or(500, |n| n.parse().unwrap());
    let failing: Vec<_> = (0..count).into_par_iter().filter_map(failure).collect();
    assert!(
        failing.is_empty(),
        "{} of {count}: {failing:#?}",
        failing.len()
    );
}
