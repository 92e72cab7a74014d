//! A bot of your own against ours, at each level. `docs/bots.md` has its results.
//!
//! `cargo run --no-default-features --example custom_bot -- [FILE]` saves the last match in FILE.

use dragback::bot::Bots;
use dragback::replay::{Note, Replay};
use dragback::sim::{
    Actor, Button, Direction, Fx, Input, Level, Options, Row, Seat, Setup, State, Team, Vec2, step,
};

const MATCHES: u64 = 50;

/// The whole bot: what `seat` holds on this tick.
fn decide(state: &State, setup: &Setup, seat: Seat) -> Input {
    let (me, team, ball) = (state.player(seat), setup.team(seat), &state.ball);
    let goal = setup.pitch().goal_of(team.other());
    let hold = |way| Input::default().with_direction(Direction::nearest(way));
    let run_to = |spot: Vec2| hold(spot - me.position);

    // With the ball: run at the goal, charge a shot, and let it go toward the far corner.
    if state.is_carrier(seat) {
        if !me.position.is_near(goal, Fx::from_int(14)) {
            return run_to(goal).with(Button::Sprint);
        } else if me.charge(&setup.tuning) < Fx::ratio(1, 2) {
            return run_to(goal).with(Button::Shoot);
        }
        let far_side = if me.position.y > Fx::ZERO { -1 } else { 1 };
        return hold(team.forward() + Vec2::new(Fx::ZERO, Fx::from_int(far_side)));
    }

    // Without it: the nearest goes for it, and the others move up and down with it.
    let distance = |&mate: &Seat| state.player(mate).position.distance(ball.position);
    let is_nearest = setup.seats_of(team).min_by_key(distance) == Some(seat);
    let is_on_offer = match state.carrier() {
        Some(Actor::Seat(carrier)) => setup.team(carrier) != team,
        carrier => carrier.is_none(),
    };
    if !(is_nearest && is_on_offer) {
        return run_to(setup.formation_spot(seat) + ball.position / 2);
    }
    let chase = run_to(ball.position + ball.velocity / 4).with(Button::Sprint);
    // Pass is also the slide tackle. An input is what is held, so it must be let go between presses.
    let is_close = state.carrier().is_some() && distance(&seat) < Fx::from_int(2);
    if is_close && state.tick.0.is_multiple_of(2) {
        return chase.with(Button::Pass);
    }
    chase
}

/// Plays Home with [`decide`], and Away with the game's bots.
fn play(bots: Level, seed: u64) -> anyhow::Result<(State, Replay)> {
    let options = Options {
        bots,
        overtime_seconds: Some(0),
        ..Options::default()
    };
    let setup = Setup::new(options, seed)?;
    let (mut state, mut opponents) = (State::new(&setup), Bots::default());
    let mut replay = Replay::new(setup.clone());
    replay.note(Note::ToolAssisted);
    while !state.is_over() {
        let mut row = Row::BOTS;
        for seat in setup.seats_of(Team::Home) {
            row[seat] = decide(&state, &setup, seat);
        }
        opponents.fill(&state, &setup, &mut row);
        step(&mut state, &setup, &row);
        replay.push(row, &state);
    }
    Ok((state, replay))
}

fn main() -> anyhow::Result<()> {
    let mut last = None;
    for level in Level::ALL {
        let (mut won, mut drawn, mut lost, mut scored, mut let_in) = (0, 0, 0, 0, 0);
        for seed in 0..MATCHES {
            let (end, replay) = play(level, seed)?;
            match end.winner() {
                Some(Team::Home) => won += 1,
                None => drawn += 1,
                Some(Team::Away) => lost += 1,
            }
            scored += u32::from(end.score[Team::Home.index()]);
            let_in += u32::from(end.score[Team::Away.index()]);
            last = Some(replay);
        }
        println!("{level:6}  won {won}, drew {drawn}, lost {lost}, goals {scored}-{let_in}");
    }
    if let (Some(file), Some(replay)) = (std::env::args_os().nth(1), last) {
        std::fs::write(file, replay.to_bytes())?;
    }
    Ok(())
}

#[test]
fn it_scores_against_easy_bots_and_its_replays_verify() {
    let mut scored = 0;
    for seed in 0..5 {
        let (end, replay) = play(Level::Easy, seed).unwrap();
        let saved = Replay::from_bytes(&replay.to_bytes()).unwrap();
        assert_eq!(saved.verify(), Ok(end));
        scored += end.score[Team::Home.index()];
    }
    assert!(scored > 0);
}
