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

#[test]
fn a_room_goes_on_after_half_of_it_restarts_and_its_last_machine_never_hangs() {
    assert_eq!([92_331, 76_199].map(failure), [None, None]);
    let faults = [
        "crash:2@0.003",
        "break:1,2@0.934",
        "crash:3@1.072",
        "rejoin:2@1.273",
        "rejoin:3@2.248",
    ];
    assert_eq!(run(experiment(4, 5, &faults)).finishers().len(), 4);
}

#[test]
fn a_tie_is_settled_though_only_half_of_the_voters_heard_a_goodbye() {
    assert_eq!(failure(46_020), None);
}

#[test]
fn a_machine_kicks_off_once_the_others_have_though_it_cannot_hear_them_all() {
    assert_eq!(failure(89_394), None);
}

/// Set `DRAGBACK_SCHEDULES` to run more of them.
#[test]
fn random_fault_schedules_keep_every_promise() {
    let count = std::env::var("DRAGBACK_SCHEDULES").map_or(500, |n| n.parse().unwrap());
    let failing = (0..count).into_par_iter().filter_map(failure);
    let failing: Vec<_> = failing.inspect(|it| eprintln!("{it}")).collect();
    assert!(
        failing.is_empty(),
        "{} of {count}: {failing:#?}",
        failing.len()
    );
}
