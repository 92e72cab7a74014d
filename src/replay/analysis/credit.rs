//! Who was playing each seat on each tick, so that statistics go to whoever earned them.
//!
//! A seat can change hands: a bot stands in for a person who is away or idle, a newcomer replaces
//! a bot, and a take-over replaces anyone.

use std::collections::{BTreeMap, VecDeque};

use crate::replay::{Note, Replay, Tally};
use crate::roster::Name;
use crate::sim::{MAX_SEATS, Seat, Tick};

/// What one person, or the bot, did in one seat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Credit {
    /// Where they played.
    pub seat: Seat,
    /// Who they are. A bot has no name.
    pub person: Option<Name>,
    /// What they did.
    pub tally: Tally,
}

/// A position in a match's list of [`Credit`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::replay) struct CreditId(usize);

/// A match's credits, and which of them each seat is adding to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::replay) struct Credits {
    /// The bots' credits come first, in seat order.
    list: Vec<Credit>,
    playing: [Option<CreditId>; MAX_SEATS],
    /// Each future change of who plays a seat, in order, with the first tick that it affects.
    handovers: VecDeque<(Tick, Seat, CreditId)>,
}

impl Credits {
    /// Finds the handovers from the roster, and from the bot bit of each input.
    pub(in crate::replay) fn of(replay: &Replay) -> Self {
        let (setup, mut credits) = (replay.setup(), Self::default());
        let bots = Vec::from_iter(setup.seats().map(|seat| credits.add(seat, None)));
        let (mut holders, mut playing) = (bots.clone(), [None; MAX_SEATS]);
        let (mut people, mut notes) = (BTreeMap::new(), replay.notes().iter().peekable());

        for (tick, row) in (0..).map(Tick).zip(replay.rows()) {
            while let Some((_, note)) = notes.next_if(|(at, _)| *at <= tick) {
                let Note::Roster(roster) = note else { continue };
                for seat in setup.seats() {
                    holders[seat.index()] = match roster.occupant(seat).person() {
                        Some(person) => *people
                            .entry((seat, person.name.to_string()))
                            .or_insert_with(|| credits.add(seat, Some(person.name.clone()))),
                        None => bots[seat.index()],
                    };
                }
            }
            for seat in setup.seats() {
                let players = if row[seat].is_bot() { &bots } else { &holders };
                let player = players[seat.index()];
                if playing[seat.index()] != Some(player) {
                    playing[seat.index()] = Some(player);
                    (credits.handovers).push_back((Tick(tick.0 + 1), seat, player));
                }
            }
        }
        credits
    }

    fn add(&mut self, seat: Seat, person: Option<Name>) -> CreditId {
        let tally = Tally::default();
        self.list.push(Credit {
            seat,
            person,
            tally,
        });
        CreditId(self.list.len() - 1)
    }

    /// Makes the handovers up to `tick`.
    pub(super) fn advance_to(&mut self, tick: Tick) {
        while let Some((_, seat, player)) = self.handovers.pop_front_if(|it| it.0 <= tick) {
            self.playing[seat.index()] = Some(player);
        }
    }

    /// Who is playing `seat` now.
    pub(super) fn playing(&self, seat: Seat) -> Option<CreditId> {
        self.playing[seat.index()]
    }

    pub(super) fn tally_mut(&mut self, id: CreditId) -> &mut Tally {
        &mut self.list[id.0].tally
    }

    /// The people who held `seat`, and then its bot if it had the seat to itself or did anything.
    pub(super) fn in_seat(&self, seat: Seat) -> Vec<&Credit> {
        let of_seat = self.list.iter().filter(|credit| credit.seat == seat);
        let (mut listed, bot): (Vec<_>, Vec<_>) = of_seat.partition(|it| it.person.is_some());
        if listed.is_empty() || bot.iter().any(|bot| bot.tally != Tally::default()) {
            listed.extend(bot);
        }
        listed
    }
}
