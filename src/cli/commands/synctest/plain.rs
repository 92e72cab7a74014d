//! The test on a plain ggrs session, which needs no Bevy.

use super::report::Finding;
use super::subject::Subject;
use crate::cli::match_result::MatchResult;
use crate::sim::Input;
use crate::synctest::{self, Examiner};

pub fn test(subject: Subject, mut examiner: Examiner) -> anyhow::Result<Finding> {
    let (setup, last) = (subject.setup()?, subject.last_tick());
    let count = if subject.holds_every_seat() {
        usize::MAX
    } else {
        1
    };
    let (seats, mut pilot) = (Vec::from_iter(setup.seats().take(count)), subject.pilot());
    let end = synctest::play(
        (&mut examiner, true),
        (&setup, last),
        |seat, state, setup| match seats.contains(&seat) {
            true => pilot(seat, state, setup),
            false => Input::BOT,
        },
    )?;
    Ok(Finding::new(
        MatchResult::alone(&end, &seats),
        &examiner,
        &setup,
    ))
}
