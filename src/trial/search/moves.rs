//! What a search may press. A move is an input for each of a few ticks.

use super::Search;
use crate::sim::Button::{Pass, Shoot, Skill, Sprint};
use crate::sim::{Direction, Input, Task};

pub type Move = Vec<Input>;

/// A kick's parts are held for a multiple of this many ticks: a tenth of a second.
const TOUCH: usize = 6;

fn sticks(count: u8) -> impl Iterator<Item = Input> + Clone {
    let direction = move |index| Direction::new(index * (Direction::COUNT / count));
    (0..count).map(move |index| Input::default().with_direction(Some(direction(index))))
}

impl Search {
    /// Ways to get about. Skill is the dragback with the ball, and the dash without it.
    pub(super) fn runs(&self) -> Vec<Move> {
        let ways = |it: Input| [it, it.with(Sprint), it.with(Sprint).with(Skill)];
        let inputs = sticks(self.directions).flat_map(ways);
        inputs.map(|input| vec![input; self.beat]).collect()
    }

    /// The kicks that are worth trying for `task`.
    pub(super) fn kicks(&self, task: Task) -> Vec<Move> {
        let (beat, keys) = (self.beat, sticks(8));
        let shots = |key: Input| {
            let charged = move |ticks| [vec![key.with(Shoot); ticks], vec![key; beat]].concat();
            let steered =
                |shot: Move| sticks(8).map(move |it| [&shot[..], &[it; 2 * TOUCH]].concat());
            [beat, 3 * TOUCH, 6 * TOUCH]
                .into_iter()
                .map(charged)
                .flat_map(steered)
        };
        let pass = |it: Input| [vec![it.with(Pass); beat], vec![it; beat]].concat();
        match task {
            Task::Dribble | Task::Dodge { .. } => Vec::new(),
            Task::Bank { .. } => sticks(self.directions).map(pass).collect(),
            _ => keys.flat_map(shots).collect(),
        }
    }
}
