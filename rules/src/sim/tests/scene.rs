//! A match that a test can arrange, hold buttons in, and watch.

pub(super) use crate::sim::Button::{Pass, Shoot, Skill, Sprint};
pub(super) use crate::sim::math::vec2::at;
pub(super) use crate::sim::*;

/// In a default scene these play for Home, who attack to the east.
pub(super) const ANN: Seat = Seat(0);
pub(super) const ART: Seat = Seat(1);
pub(super) const AVA: Seat = Seat(2);
/// And these play for Away.
pub(super) const BEA: Seat = Seat(5);
pub(super) const BOB: Seat = Seat(6);

pub(super) const IDLE: Input = Input::from_bits(0);
pub(super) const EAST: Input = toward(0);
pub(super) const NORTH_EAST: Input = toward(4);
pub(super) const NORTH: Input = toward(8);
pub(super) const WEST: Input = toward(16);
pub(super) const SOUTH_EAST: Input = toward(28);

const fn toward(index: u8) -> Input {
    IDLE.with_direction(Some(Direction::new(index)))
}

#[derive(Clone)]
pub(super) struct Scene {
    pub(super) setup: Setup,
    pub(super) state: State,
    pub(super) events: Vec<Event>,
    pub(super) cues: Vec<Cue>,
    row: Row,
}

impl Scene {
    /// A match about to begin, with Home to kick off.
    pub(super) fn at_kick_off(options: Options) -> Self {
        let mut setup = Setup::new(options, 0).unwrap();
        setup.first_kick_off = Team::Home;
        Self::of(setup)
    }

    /// A match or a run about to begin.
    pub(super) fn of(setup: Setup) -> Self {
        Self {
            state: State::new(&setup),
            setup,
            events: Vec::new(),
            cues: Vec::new(),
            row: Row::default(),
        }
    }

    /// Open play, with the ball on the centre spot and everyone out of the way by the south wall.
    pub(super) fn with(options: Options) -> Self {
        let mut scene = Self::at_kick_off(options);
        scene.state.enter(Phase::Play);
        scene.state.ball = Ball::default();
        for seat in scene.setup.seats() {
            let wall = Fx::ONE - scene.setup.pitch().half_width;
            scene.place(seat, Vec2::new(fx!(2) * (i32::from(seat.0) - 5), wall));
        }
        scene
    }

    /// Open play in a 5v5 brawl.
    pub(super) fn new() -> Self {
        Self::with(Options::default())
    }

    /// The same, once the keepers are no longer set for the kick-off.
    pub(super) fn long_after_kick_off() -> Self {
        let mut scene = Self::new();
        scene.run(scene.setup.tuning.keeper_set_ticks.0);
        scene
    }

    pub(super) fn place(&mut self, seat: Seat, position: Vec2) -> &mut Self {
        self.state.player_mut(seat).position = position;
        self
    }

    /// Puts `seat` at `position`, settled on the ball.
    pub(super) fn carrying(&mut self, seat: Seat, position: Vec2) -> &mut Self {
        self.place(seat, position);
        self.state.ball.give_to(seat.into());
        self.state.ball.position =
            position + self.player(seat).facing * self.setup.tuning.dribble_m;
        self.state.ball.age = self.setup.tuning.settle_ticks;
        self
    }

    pub(super) fn loose_ball(&mut self, position: Vec2, velocity: Vec2) -> &mut Self {
        self.state.ball.position = position;
        self.state.ball.launch(velocity, Fx::ZERO);
        self
    }

    /// A ball that `seat` has just shot.
    pub(super) fn shot_by(&mut self, seat: Seat, position: Vec2, velocity: Vec2) -> &mut Self {
        self.state.ball.give_to(seat.into());
        self.state.ball.flight = Flight::Placed.into();
        self.loose_ball(position, velocity)
    }

    /// Keeps the keepers from ever touching the ball.
    pub(super) fn without_keepers(&mut self) -> &mut Self {
        self.setup.tuning.keeper_reach_m = Fx::ZERO;
        self
    }

    /// Holds `input` until told otherwise.
    pub(super) fn hold(&mut self, seat: Seat, input: Input) -> &mut Self {
        self.row[seat] = input;
        self
    }

    /// Presses `button` for one tick.
    pub(super) fn tap(&mut self, seat: Seat, button: Button) -> &mut Self {
        let held = self.row[seat];
        self.hold(seat, held.with(button)).run(1).hold(seat, held)
    }

    pub(super) fn run(&mut self, ticks: u16) -> &mut Self {
        for _ in 0..ticks {
            let events = step(&mut self.state, &self.setup, &self.row);
            self.events.extend(&events);
            self.cues.extend(events.cue());
        }
        self
    }

    /// Runs until `is_done`, which must come within 20 s, and says how many ticks that took.
    #[track_caller]
    pub(super) fn ticks_until(&mut self, is_done: impl Fn(&Self) -> bool) -> u16 {
        for ticks in 0..1200 {
            if is_done(self) {
                return ticks;
            }
            self.run(1);
        }
        panic!("it never happened; the events were {:?}", self.events);
    }

    /// Runs until the next event of `kind`.
    #[track_caller]
    pub(super) fn next(&mut self, kind: EventKind) -> Event {
        let before = self.count(kind);
        self.ticks_until(|scene| scene.count(kind) > before);
        *self
            .events
            .iter()
            .rfind(|event| event.kind() == kind)
            .unwrap()
    }

    pub(super) fn count(&self, kind: EventKind) -> usize {
        self.events
            .iter()
            .filter(|event| event.kind() == kind)
            .count()
    }

    pub(super) fn player(&self, seat: Seat) -> &Player {
        self.state.player(seat)
    }
}
