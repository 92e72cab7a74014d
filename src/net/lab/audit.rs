//! The promises that a finished experiment must have kept, whatever went wrong in it.

use super::{FaultKind, Lab, Port, Rig};
use crate::net::{Ending, Match, Node};

impl<R: Rig, B: FnMut(usize, Node, Port) -> R> Lab<R, B> {
    /// The machines that reached the final whistle, with their numbers.
    pub fn finishers(&self) -> Vec<(usize, &Match)> {
        let games = self
            .each()
            .filter_map(|(n, s)| Some((n, s.rig.node().current()?)));
        let finished = |(_, game): &(_, &Match)| matches!(game.ending(), Some(Ending::Whistle(_)));
        games.filter(finished).collect()
    }

    /// A machine that holds the log that most machines finished with.
    pub fn majority(&self) -> Option<&Match> {
        let finishers = self.finishers();
        let end = |game: &Match| game.history().end();
        let sharing = |game: &&Match| finishers.iter().filter(|f| end(f.1) == end(game)).count();
        finishers.iter().map(|&(_, game)| game).max_by_key(sharing)
    }

    /// Checks the run, once it is over.
    ///
    /// # Errors
    /// Names the first promise that was broken.
    pub fn audit(&self) -> Result<(), String> {
        if self.kicked_off_at.is_none() {
            return Err("the machines never managed to kick off".into());
        }
        if let Some((number, _)) = self.each().find(|(_, station)| !station.is_down) {
            return Err(format!("machine {number} never finished"));
        }
        let finishers = self.finishers();
        for &(number, game) in &finishers {
            let is_same =
                |other: &Match| other.history().replay().rows() == game.history().replay().rows();
            let plan = game.history().standing_id();
            if finishers
                .iter()
                .any(|(_, g)| g.history().standing_id() == plan && !is_same(g))
            {
                return Err(format!(
                    "machine {number} finished beside one with another log"
                ));
            }
            // A machine may confirm the result, restart, and join a side that is still playing.
            let runs = self
                .each()
                .map(|(_, station)| &station.rig)
                .chain(&self.retired);
            let holders = runs
                .map(R::node)
                .filter(|node| node.current().is_some_and(is_same));
            let holders: Vec<_> = holders.map(Node::machine).collect();
            if matches!(game.ending(), Some(Ending::Whistle(by)) if by.iter().any(|m| !holders.contains(m)))
            {
                return Err(format!(
                    "machine {number}'s result names one with another log"
                ));
            }
        }

        // A log only grows, unless its machine is left out and fetches another. With a majority
        // that no fault touched, none of that majority may be.
        let (machines, faults) = (self.experiment.machines, &self.experiment.faults);
        let is_spared = |number: &usize| faults.iter().all(|f| !f.machines.contains(number));
        let spared: Vec<_> = (0..machines).filter(is_spared).collect();
        let joins = |kind| matches!(kind, FaultKind::Rejoin | FaultKind::Spectate);
        let newcomers = faults
            .iter()
            .any(|f| joins(f.kind) && f.machines[0] >= machines);
        if 2 * spared.len() <= machines || newcomers {
            return Ok(());
        }
        let agreed = self.majority().map(|game| game.history().end());
        for number in spared {
            match finishers.iter().find(|finisher| finisher.0 == number) {
                Some((_, game)) if game.generation() > 0 => {
                    return Err(format!(
                        "machine {number} was left out, and its log replaced"
                    ));
                }
                Some((_, game)) if Some(game.history().end()) == agreed => {}
                _ => return Err(format!("machine {number} did not finish with the majority")),
            }
        }
        Ok(())
    }
}
