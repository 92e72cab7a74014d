//! The cup, the career, and what the results say.

use super::*;
use crate::career::Career;
use crate::roster::Round;
use crate::sim::Team;

impl Couch {
    fn career(&self) -> Career {
        Career::read(self.folder.path()).unwrap()
    }

    /// Waits for the whistle, and says whether Home won. A bot plays for a person who does nothing.
    fn play_out(&mut self) -> bool {
        while !self.state().is_over() {
            self.wait(10);
        }
        self.wait(5);
        self.state().winner() == Some(Team::Home)
    }

    /// Ends the game with no goodbye, deletes its replays, and starts it again.
    fn crash(self) -> Self {
        let Self { app, folder } = self;
        drop(app);
        std::fs::remove_dir_all(folder.path().join("replays")).ok();
        Self::in_folder(folder)
    }
}

#[test]
fn a_cup_is_played_to_its_end_through_defeats_crashes_and_a_match_that_is_left() {
    let mut couch = Couch::new();
    let mut defeats = 0;
    couch.tap("_____!!!", Screen::Match);
    for round in Round::ALL {
        let billing = &couch.app.world().resource::<Presentation>().billing;
        assert_eq!(billing.name_of(Team::Away), round.rivals().name);
        if round == Round::Second {
            couch.tap("~^^!", Screen::Title);
            couch = couch.crash();
            couch.tap("_____!!!", Screen::Match);
        }
        while !couch.play_out() {
            defeats += 1;
            couch.wait(150);
            assert!(couch.reads("YOU LOSE") && couch.career().cup.defeats == defeats);
            couch.tap("!", Screen::Match);
        }
        match round.next() {
            // It crashes between the whistle and the results.
            Some(Round::SemiFinal) => {
                couch = couch.crash();
                couch.tap("_____!", Screen::Cup);
                assert!(couch.reads("Play the semi-final"));
                couch.tap("!!", Screen::Match);
            }
            Some(Round::Final) => {
                couch.wait(150);
                couch.tap("~!", Screen::Match);
            }
            Some(next) => {
                couch.wait(150);
                assert!(couch.reads("YOU WIN!") && couch.reads(&format!("Play the {next}")));
                couch.tap("!", Screen::Match);
            }
            None => couch.wait(150),
        }
    }
    assert!(couch.reads("YOU WIN THE CUP!"));
    let mut couch = couch.crash();
    couch.tap("_____!_!", Screen::Career);
    assert!(couch.reads("The Royals, in the final") && couch.reads("EXPERT"));
    let career = couch.career();
    assert_eq!(
        (career.cup.trophies, career.cup.fewest_defeats),
        (1, Some(defeats))
    );
    assert_eq!(
        (career.totals().won, career.totals().matches),
        (5, 5 + defeats)
    );
}

#[test]
fn the_results_name_the_best_player_show_the_goals_and_keep_the_score_of_rematches() {
    let mut couch = Couch::new();
    let options = couch.settings_mut().options();
    couch.settings_mut().remember(Options {
        overtime_seconds: None,
        ..options
    });
    couch.tap("!!", Screen::Match);
    let mut won = 0;
    for is_last in [false, true] {
        won += u32::from(couch.play_out());
        couch.wait(150);
        assert!(couch.reads("PLAYER OF THE MATCH"));
        couch.tap("^^^", Screen::Results);
        if !is_last {
            couch.tap("___!", Screen::Match);
        }
    }
    assert!(couch.reads(&format!("Matches won: You {won}, Them {}", 2 - won)));
    couch.tap("!", Screen::Goals);
    couch.wait(100);
    assert!(couch.app.world().resource::<crate::view::Stage>().is_replay);
    couch.wait(250);
    assert!(
        couch.screen() == Screen::Results
            && !couch.app.world().resource::<crate::view::Stage>().is_replay
    );
}

#[test]
fn a_look_and_a_team_name_reach_the_match() {
    let mut couch = Couch::new();
    couch.tap("_____!_!_!Owls!_>>_<~~^^^^^!!", Screen::Match);
    let billing = &couch.app.world().resource::<Presentation>().billing;
    assert_eq!((billing.looks[0].skin, billing.looks[0].hair), (2, 7));
    assert!(couch.reads("OWLS"));
}
