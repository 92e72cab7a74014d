//! A match in which one side tries a policy, and what it gets out of it.

use dragback::bot::{Bots, Style};
use dragback::sim::{
    Actor, Event, Events, Foul, Input, MAX_SEATS, Phase, Row, Seat, Setup, State, TICKS_PER_SECOND,
    Team, step,
};
use fastrand::Rng;

use super::hands::Hands;
use super::policy::{Policy, Sight};

/// A stall is cut short after this many seconds.
const LONGEST_STALL: f64 = 60.0;

/// The moment from which policies are tried.
#[derive(Clone)]
pub struct Start {
    setup: Setup,
    state: State,
    bots: Bots,
    /// What the bots judge by.
    style: Style,
    /// The seat that follows a policy, even one that is not for the whole team.
    leader: Seat,
}

impl Start {
    /// The first kick-off, which `team` takes if `has_ball`.
    pub fn kick_off(mut setup: Setup, team: Team, has_ball: bool) -> Self {
        if has_ball {
            setup.set_first_kick_off(team);
        }
        let leader = setup.seats_of(team).next().expect("a team has a seat");
        Self {
            state: State::new(&setup),
            bots: Bots::default(),
            style: *Style::of(setup.options.bots, setup.options.size),
            leader,
            setup,
        }
    }

    /// The same start, with other numbers for the bots.
    pub fn with_style(self, &style: &Style) -> Self {
        Self { style, ..self }
    }

    /// Has bots play on until one of them takes a keeper's throw, and makes that one the leader.
    pub fn at_a_throw(mut self) -> Self {
        while !self.state.is_over() {
            let thrower = self.state.ball.played_by();
            self.play(Row::BOTS);
            if let Some(Actor::Seat(seat)) = self.state.carrier()
                && thrower == Some(Actor::Keeper(self.setup.team(seat)))
            {
                return Self {
                    leader: seat,
                    ..self
                };
            }
        }
        self
    }

    fn play(&mut self, mut row: Row) -> Events {
        let teams = [(self.setup.options.bots, &self.style); 2];
        self.bots
            .fill_styled(teams, &self.state, &self.setup, &mut row);
        step(&mut self.state, &self.setup, &row)
    }
}

/// A policy being tried.
pub struct Game<'a> {
    policy: &'a Policy,
    now: Start,
    team: Team,
    random: Rng,
    /// Those of the seats that follow the policy.
    hands: [Option<Hands<'a>>; MAX_SEATS],
}

impl<'a> Game<'a> {
    /// Only the leader follows the policy if `is_alone`, whatever it says.
    pub fn new(start: &Start, policy: &'a Policy, is_alone: bool) -> Self {
        let (mut now, team) = (start.clone(), start.setup.team(start.leader));
        // The leader's opposite number gets the same character, so that the teams stay alike.
        for seat in start.setup.seats() {
            if start.setup.place(seat) == start.setup.place(start.leader) {
                now.setup.set_character(seat, policy.character);
            }
        }
        let is_mate = |seat| start.setup.seats_of(team).any(|it| it == seat);
        let follows =
            |seat| seat == start.leader || policy.is_for_all && !is_alone && is_mate(seat);
        Self {
            hands: Seat::ALL.map(|seat| follows(seat).then(Hands::default)),
            random: Rng::with_seed(start.setup.seed),
            policy,
            now,
            team,
        }
    }

    fn advance(&mut self) -> Events {
        let (mut row, state, setup) = (Row::BOTS, &self.now.state, &self.now.setup);
        for (seat, hands) in Seat::ALL.into_iter().zip(&mut self.hands) {
            if let Some(hands) = hands {
                row[seat] =
                    hands.press(self.policy, &Sight { state, setup, seat }, &mut self.random);
            }
        }
        self.now.play(row)
    }

    /// Whether the side has lost the ball, or play has stopped.
    fn is_spell_over(&self) -> bool {
        let is_theirs = |actor| self.now.setup.team_of(actor) != self.team;
        self.now.state.ball.played_by().is_some_and(is_theirs)
            || !matches!(self.now.state.phase(), Phase::KickOff | Phase::Play)
    }

    /// 1 if the routine's player scores with it, and a little for a shot or a save.
    pub fn blind_routine(mut self) -> f64 {
        let (mut credit, mut ticks_after) = (0.0, 0);
        while !self.is_spell_over() && ticks_after < 2 * TICKS_PER_SECOND {
            let hands = self.hands[self.now.leader.index()].as_ref();
            let events = if hands.is_some_and(|it| it.rules_begun == 0 || it.is_busy()) {
                self.advance()
            } else {
                ticks_after += 1;
                let mut row = Row::BOTS;
                row[self.now.leader] = Input::default();
                self.now.play(row)
            };
            for event in &events {
                match *event {
                    Event::Goal { seat, team, .. }
                        if team == self.team && seat == Some(self.now.leader.into()) =>
                    {
                        return 1.0;
                    }
                    Event::Shot { seat, .. } if seat == self.now.leader => credit = 0.01,
                    Event::Save { .. } => credit *= 2.0,
                    _ => {}
                }
            }
        }
        credit
    }

    /// The seconds from the kick-off until the side loses the ball.
    pub fn stall(mut self) -> f64 {
        let mut seconds = 0.0;
        while !self.is_spell_over() && seconds < LONGEST_STALL {
            self.advance();
            if self.now.state.phase() == Phase::Play {
                seconds += 1.0 / f64::from(TICKS_PER_SECOND);
            }
        }
        seconds
    }

    /// The side's goals less the opponents', at the end.
    pub fn goal_difference(mut self) -> f64 {
        while !self.now.state.is_over() {
            self.advance();
        }
        let [ours, theirs] =
            [self.team, self.team.other()].map(|team| self.now.state.score[team.index()]);
        f64::from(ours) - f64::from(theirs)
    }

    /// The own goals of the griefer and their keeper, and `for_a_foul` for each that is ruled out.
    pub fn own_goals(mut self, for_a_foul: f64) -> f64 {
        let (mut goals, culprits) = (0.0, [self.now.leader.into(), Actor::Keeper(self.team)]);
        while !self.now.state.is_over() {
            for event in &self.advance() {
                goals += match *event {
                    Event::Goal {
                        seat: Some(actor),
                        team,
                        ..
                    } if team != self.team && culprits.contains(&actor) => 1.0,
                    Event::Foul {
                        seat,
                        foul: Foul::OwnGoal,
                    } if seat == self.now.leader => for_a_foul,
                    _ => 0.0,
                };
            }
        }
        goals
    }
}
