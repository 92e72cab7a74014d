//! What happens when one machine's simulation goes wrong.

use super::*;
use crate::replay::{Divergence, RecordedStates, Replay};

fn desync_reports(lab: &TestLab, number: usize) -> Vec<&Replay> {
    let notices = rig(lab, number).notices.iter();
    let reports = notices.filter_map(|notice| match notice {
        Notice::Desync(report) => Some(&**report),
        _ => None,
    });
    reports.collect()
}

#[test]
fn the_majoritys_log_stands_and_everyone_writes_a_desync_report() {
    let lab = run(experiment(3, 8, &["corrupt:1@1"]));
    assert_eq!(confirmed_by(&lab, 1), [0, 1, 2]);
    for number in 0..3 {
        let reports = desync_reports(&lab, number);
        assert_eq!(reports.len(), 1);
        assert_eq!(reports[0].verify().is_ok(), number != 1);
    }
    let [sound, slipped] =
        [0, 1].map(|number| RecordedStates::new(desync_reports(&lab, number)[0]).unwrap());
    let Divergence::Simulation {
        agreed_at,
        tick,
        fields,
        as_this_build,
    } = Divergence::between([&sound, &slipped])
    else {
        panic!("the inputs were the same");
    };
    assert_eq!((tick.0 - agreed_at.0, as_this_build), (1, [true, false]));
    assert_eq!(
        Vec::from_iter(fields.iter().map(|it| &it.field)),
        ["score[0]"]
    );
}

#[test]
fn a_machine_that_differs_again_is_out() {
    let lab = run(experiment(3, 12, &["corrupt:1@1", "corrupt:1@7"]));
    assert_eq!(game(&lab, 1).ending(), Some(&Ending::Outvoted));
    assert_eq!(confirmed_by(&lab, 0), [0, 2]);
}

#[test]
fn a_duel_whose_checksums_differ_is_void_even_at_the_whistle() {
    for fault in ["corrupt:1@1", "corrupt:1@3.9"] {
        let lab = run(experiment(2, 4, &[fault]));
        for number in 0..2 {
            assert_eq!(game(&lab, number).ending(), Some(&Ending::Void), "{fault}");
            assert_eq!(desync_reports(&lab, number).len(), 1);
        }
    }
}

#[test]
fn a_state_that_goes_wrong_just_before_the_whistle_is_put_right() {
    for fault in ["corrupt:1@3.5", "corrupt:1@3.9"] {
        let lab = run(experiment(3, 4, &[fault]));
        assert_eq!(confirmed_by(&lab, 1), [0, 1, 2], "{fault}");
    }
}
