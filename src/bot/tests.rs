use super::*;
use crate::sim::{Options, step};

#[test]
fn bots_play_a_match_with_goals() {
    for seed in 0..8 {
        let setup = Setup::new(Options::default(), seed).unwrap();
        let (mut state, mut bots) = (State::new(&setup), Bots::default());
        while !state.is_over() {
            let mut row = Row::BOTS;
            bots.fill(&state, &setup, &mut row);
            step(&mut state, &setup, &row);
        }
        assert_ne!(state.score, [0, 0]);
    }
}
