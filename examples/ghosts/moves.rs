//! What the search may press: a keyboard's eight directions, each held for a beat or more.

use dragback::sim::Button::{Pass, Shoot, Skill, Sprint};
use dragback::sim::{Direction, Input, Task};

/// The ticks for which an input is held: a tenth of a second.
pub const BEAT: usize = 6;

/// An input for each of a few beats.
pub type Move = Vec<Input>;

fn keys() -> impl Iterator<Item = Input> {
    (0..8).map(|eighth| Input::default().with_direction(Some(Direction::new(eighth * 4))))
}

/// Ways to get about. Skill is the dragback with the ball, and the dash without it.
pub fn runs() -> Vec<Move> {
    let ways = |key: Input| [key, key.with(Sprint), key.with(Sprint).with(Skill)];
    keys().flat_map(ways).map(|input| vec![input]).collect()
}

/// The kicks that are worth trying for `task`.
pub fn kicks(task: Task) -> Vec<Move> {
    let shots = |key: Input| {
        let charged = move |beats| [vec![key.with(Shoot); beats], vec![key]].concat();
        let touched = move |shot: Move| keys().map(move |it| [&shot[..], &[it; 2]].concat());
        [1, 3, 6].into_iter().map(charged).flat_map(touched)
    };
    let is_along_pitch = |key: &Input| key.direction().is_some_and(|it| it.index() % 16 != 8);
    match task {
        Task::Dribble | Task::Dodge { .. } => Vec::new(),
        Task::Bank { .. } => keys().map(|key| vec![key.with(Pass), key]).collect(),
        _ => keys().filter(is_along_pitch).flat_map(shots).collect(),
    }
}
