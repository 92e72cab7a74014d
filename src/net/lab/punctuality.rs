//! How the room ruled on each machine's inputs.

use super::{Lab, Port, Rig};
use crate::net::{Activity, HOLD_TICKS, Match, Node};

/// How one machine's inputs fared in a match, from the first that could have counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Punctuality {
    /// The ticks on which it held seats.
    pub ticks: u32,
    /// The ticks on which it was ruled late.
    pub late_ticks: u32,
    /// How many times a bot took over from it.
    pub seats_lost: usize,
    /// The most ticks from the end of a freeze, a partition or a restart until an input counted.
    pub longest_return_ticks: u32,
}

impl<R: Rig, B: FnMut(usize, Node, Port) -> R> Lab<R, B> {
    /// What the room's log says about machine `number`.
    pub fn punctuality(&self, number: usize) -> Punctuality {
        let node = self.nodes().find(|&(it, _)| it == number);
        let (Some(game), Some((_, node))) = (self.majority(), node) else {
            return Punctuality::default();
        };
        let has_kicked_off = game.fixture().roster.has(node.machine());
        let lateness = game.lateness(node.machine());
        let lateness = Vec::from_iter(lateness.skip_while(|it| it.1 && !has_kicked_off));
        let spells = lateness.split(|&(_, is_late)| !is_late).map(<[_]>::len);
        let returns = self.returns.iter().filter(|it| it.0 == number);
        let waits = returns.map(|&(_, back)| {
            let after = lateness.iter().filter(|&&(tick, _)| tick >= back);
            after.take_while(|&&(_, is_late)| is_late).count() as u32
        });
        Punctuality {
            ticks: lateness.len() as u32,
            late_ticks: spells.clone().sum::<usize>() as u32,
            seats_lost: spells.filter(|&it| it > HOLD_TICKS as usize).count(),
            longest_return_ticks: waits.max().unwrap_or(0),
        }
    }

    pub(super) fn note_return(&mut self, machines: &[usize]) {
        let games = self.nodes().filter_map(|(_, node)| node.current());
        let playing = games.filter(|game| game.activity() == Activity::Playing);
        let ticks = playing.filter_map(Match::session).map(|it| it.next_tick());
        if let Some(tick) = ticks.max() {
            self.returns.extend(machines.iter().map(|&it| (it, tick)));
        }
    }
}
