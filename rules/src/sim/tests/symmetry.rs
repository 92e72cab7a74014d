//! No seat and no side is favoured: a match seen in a mirror, or with its seats dealt out afresh,
//! is the same match, bit for bit.

use proptest::prelude::*;

use super::properties::{config, play, setups};
use super::scene::*;
use crate::bot::Bots;
use crate::sim::seat::ActorByte;

/// Another way of looking at a match.
struct Symmetry {
    /// The new number of each seat.
    seats: Vec<Seat>,
    /// Whether the ends and the teams are swapped.
    is_mirror: bool,
}

impl Symmetry {
    fn mirror(setup: &Setup) -> Self {
        Self {
            seats: setup.seats().collect(),
            is_mirror: true,
        }
    }

    fn shuffle(setup: &Setup) -> Self {
        let mut seats: Vec<_> = setup.seats().collect();
        fastrand::Rng::with_seed(setup.seed).shuffle(&mut seats);
        Self {
            seats,
            is_mirror: false,
        }
    }

    fn team(&self, team: Team) -> Team {
        if self.is_mirror { team.other() } else { team }
    }

    fn flip<const N: usize>(&self, vectors: [&mut Vec2; N]) {
        for vector in vectors {
            *vector = self.team(Team::Home).view(*vector);
        }
    }

    fn actor(&self, actor: Actor) -> Actor {
        match actor {
            Actor::Seat(seat) => self.seats[seat.index()].into(),
            Actor::Keeper(team) => Actor::Keeper(self.team(team)),
        }
    }

    fn input(&self, input: Input) -> Input {
        let mirrored = input
            .direction()
            .map(|direction| Direction::new(48 - direction.index()));
        if self.is_mirror {
            input.with_direction(mirrored)
        } else {
            input
        }
    }

    /// Moves each seat's item to its new seat, changing it on the way.
    fn deal<T: Copy>(&self, items: [T; MAX_SEATS], change: impl Fn(&mut T)) -> [T; MAX_SEATS] {
        let mut dealt = items;
        for (mut item, seat) in items.into_iter().zip(&self.seats) {
            change(&mut item);
            dealt[seat.index()] = item;
        }
        dealt
    }

    fn row(&self, row: &Row) -> Row {
        Row(self.deal(row.0, |input| *input = self.input(*input)))
    }

    fn setup(&self, setup: &Setup) -> Setup {
        Setup {
            first_kick_off: self.team(setup.first_kick_off),
            line_up: self.deal(setup.line_up, |entry| entry.team = self.team(entry.team)),
            ..setup.clone()
        }
    }

    fn state(&self, state: &State) -> State {
        let mut seen = *state;
        seen.players = self.deal(state.players, |player| {
            self.flip([
                &mut player.position,
                &mut player.velocity,
                &mut player.facing,
                &mut player.aim,
            ]);
            player.held = self.input(player.held);
        });
        seen.walls = self.deal(state.walls, |wall| {
            self.flip([&mut wall.centre, &mut wall.normal])
        });
        for keeper in &mut seen.keepers {
            self.flip([&mut keeper.position, &mut keeper.velocity]);
        }
        self.flip([
            &mut seen.ball.position,
            &mut seen.ball.velocity,
            &mut seen.pickup.position,
        ]);
        for byte in [&mut seen.ball.carrier, &mut seen.ball.played_by] {
            *byte = byte
                .get()
                .map_or(ActorByte::NOBODY, |actor| self.actor(actor).into());
        }
        seen.notebook.own_goals = self.deal(state.notebook.own_goals, |_| ());
        if self.is_mirror {
            seen.notebook.sides.reverse();
            seen.keepers.reverse();
            seen.score.reverse();
            seen.ball.spin = -seen.ball.spin;
        }
        seen
    }

    /// Plays the match and its image side by side.
    fn assert_same_match(&self, setup: &Setup) {
        let image_setup = self.setup(setup);
        image_setup.validate().unwrap();
        let mut image = State::new(&image_setup);
        play(setup, |row, state, events| {
            let image_events = step(&mut image, &image_setup, &self.row(row));
            assert_eq!(image, self.state(state));
            assert_eq!(
                sorted(&image_events, |actor| actor),
                sorted(events, |actor| self.actor(actor))
            );
        });
    }
}

/// Who did what. Within a phase, events come in the order of the seats, which means nothing.
fn sorted(events: &Events, rename: impl Fn(Actor) -> Actor) -> Vec<(EventKind, Option<Actor>)> {
    let mut list: Vec<_> = events
        .iter()
        .map(|event| (event.kind(), event.actor().map(&rename)))
        .collect();
    list.sort();
    list
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn mirroring_the_pitch_gives_the_mirrored_match(setup in setups()) {
        Symmetry::mirror(&setup).assert_same_match(&setup);
    }

    #[test]
    fn swapping_seats_gives_the_swapped_match(setup in setups()) {
        Symmetry::shuffle(&setup).assert_same_match(&setup);
    }
}

/// Random play almost never ties exactly. Here Away copies Home in a mirror, so every duel does.
#[test]
fn teams_that_play_exactly_alike_stay_exactly_alike() {
    let mut ties = 0;
    for size in 1..=5 {
        let mut scene = Scene::with(Options {
            size,
            seconds: 60,
            ..Options::default()
        });
        let setup = scene.setup.clone();
        let across = Symmetry {
            seats: setup
                .seats()
                .map(|seat| Seat((seat.0 + size) % (2 * size)))
                .collect(),
            is_mirror: true,
        };
        for seat in setup.seats() {
            scene.place(seat, setup.formation_spot(seat));
        }
        scene.state.notebook.sides = Default::default();
        let (mut state, mut bots) = (scene.state, Bots::default());
        for _ in 0..3600 {
            let mut row = Row::BOTS;
            bots.fill(&state, &setup, &mut row);
            let copied = across.row(&row);
            setup
                .seats_of(Team::Away)
                .for_each(|seat| row[seat] = copied[seat]);
            ties += step(&mut state, &setup, &row)
                .iter()
                .filter(|&&event| event == Event::Tie)
                .count();
            assert_eq!(state, across.state(&state));
        }
    }
    assert!(ties > 20, "{ties}");
}
