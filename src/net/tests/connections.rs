//! A bad connection hurts only its owner.

use super::*;
use crate::net::TICK;

/// Each way for machine `#` to be bad, for good or again and again.
const BAD_CONNECTIONS: [&str; 10] = [
    "freeze:#@1+0.9/2",
    "partition:#@1+2/4",
    "crash:#@2",
    "quit:#@2",
    "lag=1000:#@0",
    "lag=400:#@1+1/2",
    "hold=150:#@1",
    "slow=3:#@1",
    "lose-sent=80:#@1",
    "lose-received=99:#@1",
];

#[test]
fn the_healthy_machines_do_not_notice_a_third_that_are_bad() {
    for machines in [3, 4, 10] {
        for first in 0..BAD_CONNECTIONS.len() {
            let fault = |number: usize| {
                BAD_CONNECTIONS[(first + 3 * number) % 10].replace('#', &number.to_string())
            };
            let faults = Vec::from_iter((0..machines / 3).map(fault));
            let lab = run(experiment(
                machines,
                8,
                &Vec::from_iter(faults.iter().map(|it| &**it)),
            ));
            for number in machines / 3..machines {
                let (app, ruled) = (rig(&lab, number), lab.punctuality(number));
                let seen = (
                    app.longest_delay,
                    ruled.late_ticks,
                    app.longest_pause <= 2 * TICK,
                );
                assert_eq!(
                    seen,
                    (2, 0, true),
                    "{number} of {machines}, with {faults:?}"
                );
            }
        }
    }
}

#[test]
fn a_machine_has_its_seat_back_within_a_second_however_often_it_is_away() {
    for fault in [
        "partition:3@1+2/4",
        "freeze:3@1+4/6",
        "partition:3@1+14",
        "freeze:3@1+14",
    ] {
        let lab = run(experiment(4, 20, &[fault]));
        let ruled = lab.punctuality(3);
        assert!(
            ruled.seats_lost > 0 && ruled.longest_return_ticks <= 60,
            "{fault}: {ruled:?}"
        );
        assert_eq!(confirmed_by(&lab, 3), [0, 1, 2, 3], "{fault}");
    }
}

#[test]
fn a_distant_machine_takes_a_delay_that_gets_it_in_on_time_and_later_gives_it_back() {
    let mut lab = lab(experiment(4, 16, &["lag=900:3@1+9"]));
    let mut delay_at = |seconds| {
        while lab.since_kick_off() < Some(Duration::from_secs(seconds)) {
            lab.step();
        }
        (
            game(&lab, 3).input_delay().unwrap().ticks(),
            game(&lab, 0).late_seats().is_empty(),
        )
    };
    assert_eq!(delay_at(9), (25, true));
    assert_eq!(delay_at(14), (2, true));
}

#[test]
fn a_machine_that_draws_slowly_takes_a_delay_that_gets_it_in_on_time() {
    let lab = run(experiment(4, 12, &["slow=5:3@0"]));
    assert!(lab.punctuality(3).late_ticks < 30 && rig(&lab, 3).longest_delay > 6);
}

#[test]
fn a_hitch_of_any_length_raises_nobodys_delay() {
    for machines in [2, 3, 4] {
        for tenths in (8..40).step_by(3) {
            let freeze = format!("freeze:1@1+{}", f64::from(tenths) / 10.0);
            let lab = run(experiment(machines, 6, &[&freeze]));
            let delays = (0..machines).map(|number| rig(&lab, number).longest_delay);
            assert_eq!(delays.max(), Some(2), "{freeze} among {machines}");
        }
    }
}

#[test]
fn a_room_that_is_slow_all_round_still_plays() {
    let mut slow = experiment(4, 6, &[]);
    slow.conditions.round_trip = Duration::from_millis(900);
    let lab = run(slow);
    assert_eq!(
        [0, 1, 2, 3].map(|number| lab.punctuality(number).late_ticks),
        [0; 4]
    );
}

#[test]
fn two_machines_that_lose_each_other_both_play_on_time() {
    for (machines, fault) in [
        (3, "break:1,2@1"),
        (4, "break:1,2@1+1.2/3"),
        (10, "break:1,2@1"),
    ] {
        let lab = run(experiment(machines, 8, &[fault]));
        assert_eq!(confirmed_by(&lab, 1).len(), machines);
        for number in [1, 2] {
            assert_eq!(lab.punctuality(number).late_ticks, 0, "{fault}");
            assert!(rig(&lab, number).longest_pause <= 2 * TICK, "{fault}");
        }
    }
}

#[test]
fn a_duel_waits_for_a_stutter_and_blames_nobody() {
    let lab = run(experiment(2, 20, &["freeze:1@2+1.2/3"]));
    assert_eq!(confirmed_by(&lab, 0), [0, 1]);
    assert_eq!(
        [0, 1].map(|number| lab.punctuality(number).late_ticks),
        [0, 0]
    );
    let blamed = game(&lab, 0).stalls().blame.keys();
    assert!(blamed.eq([&rig(&lab, 1).node.machine()]));
}
