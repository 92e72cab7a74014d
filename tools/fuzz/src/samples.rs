//! Real replays, short enough to play for every input.

use dragback::bot::{Strategy, play_out};
use dragback::replay::{Note, Replay, read_tuning};
use dragback::roster::MachineId;
use dragback::sim::{Level, Mode, Options, Setup, State, Trial, Tuning, step};
use dragback::trial::Ghost;

use crate::room::{self, Scene};

/// The longest match that a target plays.
pub const MAX_TICKS: usize = 1500;

/// Matches of each mode, a start on each course, and every kind of note.
pub fn replays() -> Vec<Replay> {
    let mut noted = between_bots(1, Mode::Classic, 1, Tuning::default());
    noted.note(Note::ConfirmedBy(vec![MachineId(1), MachineId(2)]));
    noted.note(Note::Paused { milliseconds: 900 });
    noted.note(Note::Edited(Trial::RUNNER));
    noted.note(Note::ToolAssisted);
    let hasty = b"kick_off_ready_ticks = 0\npickup_gap_ticks = 1\npickup_notice_ticks = 30";
    let mut replays = vec![
        noted,
        between_bots(2, Mode::Classic, 5, Tuning::default()),
        between_bots(5, Mode::Brawl, 6, read_tuning(hasty).unwrap()),
    ];
    replays.extend(Trial::ALL.map(authors_run));
    replays.extend(room::desync_reports(&Scene::new(2, &["corrupt:1@0.2"])));
    replays
}

fn between_bots(size: u8, mode: Mode, seconds: u16, tuning: Tuning) -> Replay {
    let options = Options {
        size,
        mode,
        seconds,
        overtime_seconds: Some(0),
        ..Options::default()
    };
    let mut setup = Setup::new(options, 1).unwrap();
    setup.tuning = tuning;
    let mut replay = Replay::new(setup.clone());
    let hard = [Strategy::Level(Level::Hard); 2];
    play_out(&setup, hard, |row, state, _| replay.push(*row, state));
    replay
}

/// The author's ghost of `trial`, cut to [`MAX_TICKS`].
fn authors_run(trial: Trial) -> Replay {
    let ghost = Ghost::author(trial).unwrap();
    let (mut replay, mut state) = (
        Replay::new(ghost.setup().clone()),
        State::new(ghost.setup()),
    );
    for row in ghost.replay().rows().iter().take(MAX_TICKS) {
        step(&mut state, ghost.setup(), row);
        replay.push(*row, &state);
    }
    replay.check(&state);
    replay
}
