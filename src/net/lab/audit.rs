//! Checks what must be true after every experiment, whatever its faults were.

use super::{FaultKind, Lab, Port, Rig};
use crate::net::{Ending, Match, Node};
use crate::roster::MachineId;

impl<R: Rig, B: FnMut(usize, Node, Port) -> R> Lab<R, B> {
    /// The machines that finished with the room's result, with their numbers. Those that came back
    /// too late for the match, and played a rematch, are left out.
    pub fn finishers(&self) -> Vec<(usize, &Match)> {
        let games = (self.nodes()).filter_map(|(number, node)| Some((number, node.current()?)));
        let firsts = games.filter(|(_, game)| game.fixture().number == 0);
        Vec::from_iter(firsts.filter(|(_, game)| matches!(game.ending(), Some(Ending::Whistle(_)))))
    }

    /// The numbers of `machines`, in order.
    pub fn numbers_of(&self, machines: &[MachineId]) -> Vec<usize> {
        let found = (self.nodes()).filter(|(_, node)| machines.contains(&node.machine()));
        found.map(|(number, _)| number).collect()
    }

    /// The match of a machine that finished with the most common log. If the room reached no result,
    /// it is that of one that finished alone.
    pub fn majority(&self) -> Option<&Match> {
        let finishers = self.finishers();
        let end = |game: &Match| game.history().end();
        let sharing = |game: &&Match| finishers.iter().filter(|f| end(f.1) == end(game)).count();
        let mut games = self.nodes().filter_map(|(_, node)| node.current());
        (finishers.iter().map(|&(_, game)| game).max_by_key(sharing))
            .or_else(|| games.find(|game| game.ending() == Some(&Ending::CutOff)))
    }

    /// Checks the run, once it is over.
    ///
    /// # Errors
    /// Names the first check that failed.
    pub fn audit(&self) -> Result<(), String> {
        if self.kicked_off_at.is_none() {
            return Err("the machines never managed to kick off".into());
        }
        if let Some((number, _)) = self.each().find(|(_, machine)| !machine.is_down) {
            return Err(format!("machine {number} never finished"));
        }
        self.audit_results()?;
        self.audit_healthy_machines()
    }

    /// There is one result, and whoever is named as confirming it holds it.
    fn audit_results(&self) -> Result<(), String> {
        let finishers = self.finishers();
        // A machine with a damaged state that hears nobody again cannot find that out.
        let corruptions = self
            .experiment
            .faults
            .iter()
            .filter(|it| it.kind == FaultKind::Corrupt);
        let is_sound = |number: usize| corruptions.clone().all(|it| it.machines != [number]);
        for &(number, game) in &finishers {
            let is_same = |other: &Match| other.history().end() == game.history().end();
            let differs = |&(other, game): &(usize, &Match)| is_sound(other) && !is_same(game);
            if is_sound(number) && finishers.iter().any(differs) {
                return Err(format!("machine {number} has a second result for the room"));
            }
            // Earlier runs count too, because a machine may sign the result and then restart.
            let nodes = self.nodes().map(|(_, node)| node);
            let nodes = nodes.chain(self.earlier_runs.iter().map(R::node));
            let holders = nodes.filter(|node| node.current().is_some_and(is_same));
            let holders: Vec<_> = holders.map(Node::machine).collect();
            if let Some(Ending::Whistle(named)) = game.ending()
                && named.iter().any(|it| !holders.contains(it))
                && named
                    .iter()
                    .all(|&it| self.numbers_of(&[it]).into_iter().all(is_sound))
            {
                return Err(format!(
                    "machine {number}'s result names one with another log"
                ));
            }
        }
        Ok(())
    }

    /// If no fault touched a majority of the machines, each of those keeps its seat and its log, and
    /// finishes with the room's result.
    fn audit_healthy_machines(&self) -> Result<(), String> {
        let (machines, faults) = (self.experiment.machines, &self.experiment.faults);
        let healthy = Vec::from_iter((0..machines).filter(|&n| self.experiment.spares(n)));
        let newcomers = faults.iter().filter(|it| it.kind == FaultKind::Rejoin);
        let newcomers = newcomers.filter(|it| it.machines[0] >= machines).count();
        if 2 * healthy.len() <= machines + newcomers {
            return Ok(());
        }
        let (finishers, agreed) = (self.finishers(), self.majority());
        for number in healthy {
            let game = finishers.iter().find(|it| it.0 == number).map(|it| it.1);
            let fault = match game {
                _ if game.map(|it| it.history().end()) != agreed.map(|it| it.history().end()) => {
                    "did not finish with the room's result"
                }
                None => "did not finish",
                Some(game) if game.generation() > 0 => "had its log replaced",
                _ if self.punctuality(number).seats_lost > 0 => "lost its seat",
                _ => continue,
            };
            return Err(format!("machine {number} had no fault, but {fault}"));
        }
        Ok(())
    }
}
