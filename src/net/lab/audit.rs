//! Checks what must be true after every experiment, whatever its faults were.

use super::{FaultKind, Lab, Port, Rig};
use crate::net::{Ending, Match, Node, Plan};
use crate::roster::MachineId;

impl<R: Rig, B: FnMut(usize, Node, Port) -> R> Lab<R, B> {
    /// The machines that reached the final whistle, with their numbers.
    pub fn finishers(&self) -> Vec<(usize, &Match)> {
        let games = (self.nodes()).filter_map(|(number, node)| Some((number, node.current()?)));
        Vec::from_iter(games.filter(|(_, game)| matches!(game.ending(), Some(Ending::Whistle(_)))))
    }

    /// The numbers of `machines`, in order.
    pub fn numbers_of(&self, machines: &[MachineId]) -> Vec<usize> {
        let found = (self.nodes()).filter(|(_, node)| machines.contains(&node.machine()));
        found.map(|(number, _)| number).collect()
    }

    /// The match of a machine that finished with the most common log.
    pub fn majority(&self) -> Option<&Match> {
        let finishers = self.finishers();
        let end = |game: &Match| game.history().end();
        let sharing = |game: &&Match| finishers.iter().filter(|f| end(f.1) == end(game)).count();
        finishers.iter().map(|&(_, game)| game).max_by_key(sharing)
    }

    /// How many times machine `number` was taken out of play, in the log that says so most often.
    pub fn seats_lost(&self, number: usize) -> usize {
        let Some((_, node)) = self.nodes().find(|&(it, _)| it == number) else {
            return 0;
        };
        let times_in = |(_, game): (_, &Match)| {
            let is_playing = |plan: &Plan| plan.roster.has(node.machine());
            let changes = game.history().plans().windows(2);
            changes
                .filter(|it| is_playing(&it[0]) && !is_playing(&it[1]))
                .count()
        };
        self.finishers()
            .into_iter()
            .map(times_in)
            .max()
            .unwrap_or(0)
    }

    /// Checks the run, once it is over.
    ///
    /// Names the first check that failed.
    pub fn audit(&self) -> Result<(), String> {
        if self.kicked_off_at.is_none() {
            return Err("the machines never managed to kick off".into());
        }
        if let Some((number, _)) = self.each().find(|(_, machine)| !machine.is_down) {
            return Err(format!("machine {number} never finished"));
        }
        let finishers = self.finishers();
        for &(number, game) in &finishers {
            let is_same =
                |other: &Match| other.history().replay().rows() == game.history().replay().rows();
            let plan = game.history().standing_id();
            let differs = |g: &Match| g.history().standing_id() == plan && !is_same(g);
            if finishers.iter().any(|(_, other)| differs(other)) {
                return Err(format!(
                    "machine {number} finished beside one with another log"
                ));
            }
            // Earlier runs count too, because a machine may confirm the result and then restart.
            let nodes = self.nodes().map(|(_, node)| node);
            let nodes = nodes.chain(self.earlier_runs.iter().map(R::node));
            let holders = nodes.filter(|node| node.current().is_some_and(is_same));
            let holders: Vec<_> = holders.map(Node::machine).collect();
            if let Some(Ending::Whistle(named)) = game.ending()
                && named.iter().any(|machine| !holders.contains(machine))
            {
                return Err(format!(
                    "machine {number}'s result names one with another log"
                ));
            }
        }

        // If no fault touched a majority of the machines, they must all finish with one log. None
        // of them may have been left out and made to fetch another.
        let (machines, faults) = (self.experiment.machines, &self.experiment.faults);
        let spared = Vec::from_iter((0..machines).filter(|&n| self.experiment.spares(n)));
        let joins = |kind| matches!(kind, FaultKind::Rejoin | FaultKind::Spectate);
        let newcomers = (faults.iter()).any(|f| joins(f.kind) && f.machines[0] >= machines);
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
