//! Match statistics, counted from events. No file stores them.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use serde::Serialize;

use super::credit::{CreditId, Credits};
use crate::replay::{Credit, Replay};
use crate::sim::{Actor, Event, Events, Flight, MAX_SEATS, Phase, Seat, Setup, State, Team};

/// Declares [`Tally`] and its addition from one list, so that no count can be left out of a total.
macro_rules! tally {
    ($($(#[$doc:meta])+ $name:ident,)+) => {
        /// What one player, keeper or team did.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
        pub struct Tally {
            $($(#[$doc])+ pub $name: u64,)+
        }

        impl AddAssign for Tally {
            fn add_assign(&mut self, other: Self) {
                $(self.$name += other.$name;)+
            }
        }
    };
}

tally! {
    /// Ticks of live play spent carrying the ball.
    possession_ticks,
    /// Goals at the right end.
    goals,
    /// Goals at the wrong end.
    own_goals,
    /// Passes that the receiver scored from, before anyone else had the ball.
    assists,
    /// Shots.
    shots,
    /// Shots that were saved or went in.
    shots_on_target,
    /// Passes, lobs and throws.
    passes,
    /// Those that a team-mate was the next to take.
    passes_completed,
    /// Slides that took the ball from a carrier.
    tackles,
    /// Shots stopped that were going in.
    saves,
    /// Punches and shockwaves that landed.
    hits,
    /// Opponents knocked out.
    knockouts,
    /// Pickups taken.
    pickups,
}

/// The statistics of a match, or the sum of those of several with the same line-up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    seats: [Tally; MAX_SEATS],
    keepers: [Tally; 2],
    goal_styles: BTreeMap<Flight, u64>,
    credits: Credits,
    /// Who made the pass that is on its way.
    passer: Option<CreditedActor>,
    /// Who took the shot that is on its way.
    shooter: Option<CreditedActor>,
    /// Who passed to the last carrier.
    provider: Option<CreditedActor>,
}

/// A player or keeper, and who was playing them when they acted. A shot or pass is theirs even if
/// the seat changes hands before it arrives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct CreditedActor {
    actor: Actor,
    credit: Option<CreditId>,
}

impl Stats {
    /// Empty statistics for playing `replay`, which also tell the people from the bots: see
    /// [`Stats::credits`].
    pub fn for_replay(replay: &Replay) -> Self {
        Self {
            credits: Credits::of(replay),
            ..Self::default()
        }
    }

    /// Counts one tick: its events, and the state after it.
    pub fn record(&mut self, setup: &Setup, state: &State, events: &Events) {
        self.credits.advance_to(state.tick);
        if let (Phase::Play, Some(carrier)) = (state.phase(), state.carrier()) {
            self.add(self.doer(carrier), |it| it.possession_ticks += 1);
        }
        for &event in events {
            self.count(setup, event);
        }
    }

    /// What one player or keeper did, whoever was playing them.
    pub fn of(&self, actor: Actor) -> Tally {
        match actor {
            Actor::Seat(seat) => self.seats[seat.index()],
            Actor::Keeper(team) => self.keepers[team.index()],
        }
    }

    /// A seat's tally, split between each person who held it and its bot. Only statistics made by
    /// [`Stats::for_replay`] have any.
    pub fn credits(&self, seat: Seat) -> Vec<&Credit> {
        self.credits.in_seat(seat)
    }

    /// What a team did, its keeper included.
    pub fn of_team(&self, setup: &Setup, team: Team) -> Tally {
        let mut total = self.of(Actor::Keeper(team));
        for seat in setup.seats_of(team) {
            total += self.of(seat.into());
        }
        total
    }

    /// What everyone did.
    pub fn total(&self) -> Tally {
        let mut total = Tally::default();
        for &tally in self.seats.iter().chain(&self.keepers) {
            total += tally;
        }
        total
    }

    /// How many goals there were of each kind.
    pub fn goal_styles(&self) -> &BTreeMap<Flight, u64> {
        &self.goal_styles
    }

    fn doer(&self, actor: impl Into<Actor>) -> CreditedActor {
        let actor = actor.into();
        let credit = actor.seat().and_then(|seat| self.credits.playing(seat));
        CreditedActor { actor, credit }
    }

    fn add(&mut self, doer: CreditedActor, count: impl Fn(&mut Tally)) {
        count(match doer.actor {
            Actor::Seat(seat) => &mut self.seats[seat.index()],
            Actor::Keeper(team) => &mut self.keepers[team.index()],
        });
        if let Some(credit) = doer.credit {
            count(self.credits.tally_mut(credit));
        }
    }

    fn count(&mut self, setup: &Setup, event: Event) {
        match event {
            Event::KickOff { .. } => {
                (self.passer, self.shooter, self.provider) = (None, None, None)
            }
            Event::Pass { seat, .. } => {
                self.add(self.doer(seat), |it| it.passes += 1);
                self.passer = Some(self.doer(seat));
            }
            Event::Possession { seat } => {
                let is_mate = |passer: &CreditedActor| {
                    passer.actor != seat && setup.team_of(passer.actor) == setup.team_of(seat)
                };
                self.shooter = None;
                self.provider = self.passer.take().filter(is_mate);
                if let Some(passer) = self.provider {
                    self.add(passer, |it| it.passes_completed += 1);
                }
            }
            Event::Shot { seat, .. } => {
                self.add(self.doer(seat), |it| it.shots += 1);
                self.shooter = Some(self.doer(seat));
            }
            Event::Save { seat, .. } => {
                if let Some(shooter) = self.shooter.take() {
                    self.add(shooter, |it| it.shots_on_target += 1);
                    self.add(self.doer(seat), |it| it.saves += 1);
                }
            }
            Event::Goal { seat, team, style } => self.count_goal(setup, seat, team, style),
            Event::Tackle { seat, .. } => self.add(self.doer(seat), |it| it.tackles += 1),
            Event::Hit { seat, .. } => self.add(self.doer(seat), |it| it.hits += 1),
            Event::Knockout { by, .. } => self.add(self.doer(by), |it| it.knockouts += 1),
            Event::Pickup { seat, .. } => self.add(self.doer(seat), |it| it.pickups += 1),
            _ => {}
        }
    }

    fn count_goal(&mut self, setup: &Setup, scorer: Option<Actor>, team: Team, style: Flight) {
        *self.goal_styles.entry(style).or_default() += 1;
        let Some(actor) = scorer else { return };
        let mut kickers = self.shooter.into_iter().chain(self.passer);
        let scorer = (kickers.find(|it| it.actor == actor)).unwrap_or(self.doer(actor));
        if setup.team_of(actor) != team {
            self.add(scorer, |it| it.own_goals += 1);
            return;
        }
        self.add(scorer, |it| it.goals += 1);
        if let Some(shooter) = self.shooter.take() {
            self.add(shooter, |it| it.shots_on_target += 1);
        }
        if let Some(provider) = self.provider.take() {
            self.add(provider, |it| it.assists += 1);
        }
    }
}

/// Adds the seats' and keepers' tallies. Credits belong to one match, and are not added.
impl AddAssign<&Self> for Stats {
    fn add_assign(&mut self, other: &Self) {
        let mine = self.seats.iter_mut().chain(&mut self.keepers);
        for (tally, &more) in mine.zip(other.seats.iter().chain(&other.keepers)) {
            *tally += more;
        }
        for (&style, count) in &other.goal_styles {
            *self.goal_styles.entry(style).or_default() += count;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bot::{Strategy, play_out};
    use crate::sim::{Contact, Level, Options};

    const KEEPER: Actor = Actor::Keeper(Team::Away);

    /// Seats 0 to 4 are Home's.
    fn seat(number: u8) -> Seat {
        Seat::new(number).unwrap()
    }

    fn takes(number: u8) -> Event {
        Event::Possession {
            seat: seat(number).into(),
        }
    }

    fn passes(number: u8) -> Event {
        Event::Pass {
            seat: seat(number).into(),
            to: None,
            lob: false,
            contact: Contact::Carried,
        }
    }

    fn shoots(number: u8) -> Event {
        Event::Shot {
            seat: seat(number),
            style: Flight::Placed,
            contact: Contact::Carried,
        }
    }

    fn scores_for_home(number: u8) -> Event {
        Event::Goal {
            seat: Some(seat(number).into()),
            team: Team::Home,
            style: Flight::Placed,
        }
    }

    fn count(events: &[Event]) -> Stats {
        let (setup, mut stats) = (Setup::new(Options::default(), 0).unwrap(), Stats::default());
        events.iter().for_each(|&event| stats.count(&setup, event));
        stats
    }

    #[test]
    fn a_pass_is_complete_only_if_a_team_mate_takes_it_next() {
        for (taker, completed) in [(1, 1), (0, 0), (5, 0)] {
            let passer = count(&[passes(0), takes(taker), takes(2)]).of(seat(0).into());
            assert_eq!((passer.passes, passer.passes_completed), (1, completed));
        }
    }

    #[test]
    fn the_last_pass_is_an_assist_unless_someone_else_had_the_ball_since() {
        let direct = count(&[passes(0), takes(1), shoots(1), scores_for_home(1)]);
        assert_eq!(
            (
                direct.of(seat(0).into()).assists,
                direct.of(seat(1).into()).goals
            ),
            (1, 1)
        );
        let won_back = count(&[
            passes(0),
            takes(1),
            takes(5),
            takes(1),
            shoots(1),
            scores_for_home(1),
        ]);
        assert_eq!(won_back.total().assists, 0);
    }

    #[test]
    fn a_shot_is_on_target_if_it_is_saved_or_goes_in() {
        let save = Event::Save {
            seat: KEEPER,
            team: Team::Away,
            caught: false,
        };
        let stats = count(&[
            shoots(0),
            takes(0),
            shoots(0),
            save,
            takes(0),
            shoots(0),
            scores_for_home(0),
        ]);
        let shooter = stats.of(seat(0).into());
        assert_eq!(
            (
                shooter.shots,
                shooter.shots_on_target,
                stats.of(KEEPER).saves
            ),
            (3, 2, 1)
        );
    }

    #[test]
    fn an_own_goal_is_nobodys_goal_or_assist() {
        let total = count(&[passes(6), takes(5), scores_for_home(5)]).total();
        assert_eq!((total.goals, total.own_goals, total.assists), (0, 1, 0));
    }

    #[test]
    fn a_knockout_counts_for_whoever_dealt_it() {
        let stats = count(&[Event::Knockout {
            seat: seat(5),
            by: seat(0),
        }]);
        assert_eq!(
            [0, 5].map(|number| stats.of(seat(number).into()).knockouts),
            [1, 0]
        );
    }

    #[test]
    fn whole_matches_add_up_to_their_scores() {
        let (mut sum, mut goals) = (Stats::default(), 0);
        for seed in 0..4 {
            let (setup, mut stats) = (
                Setup::new(Options::default(), seed).unwrap(),
                Stats::default(),
            );
            let end = play_out(
                &setup,
                [Strategy::Level(Level::Normal); 2],
                |_, state, events| {
                    stats.record(&setup, state, events);
                },
            );
            for team in Team::ALL {
                let [ours, theirs] = [team, team.other()].map(|team| stats.of_team(&setup, team));
                assert_eq!(
                    ours.goals + theirs.own_goals,
                    u64::from(end.score[team.index()])
                );
                assert!(ours.shots >= ours.shots_on_target && ours.shots_on_target >= theirs.saves);
                goals += ours.goals;
            }
            assert!((1..u64::from(end.tick.0)).contains(&stats.total().possession_ticks));
            sum += &stats;
        }
        assert_eq!(sum.total().goals, goals);
    }
}
