use super::scene::*;

fn default_setup() -> Setup {
    Setup::new(Options::default(), 1).unwrap()
}

#[test]
fn the_pitch_grows_with_the_teams_and_home_holds_the_first_seats() {
    let mut smaller = Fx::ZERO;
    for size in 1..=5 {
        let setup = Setup::new(
            Options {
                size,
                ..Options::default()
            },
            0,
        )
        .unwrap();
        assert_eq!(setup.validate(), Ok(()));
        assert!(setup.seats_of(Team::Home).eq((0..size).map(Seat)));
        assert!(setup.seats_of(Team::Away).eq((size..2 * size).map(Seat)));
        assert!(setup.pitch().half_length > smaller);
        smaller = setup.pitch().half_length;
    }
}

#[test]
fn the_seed_gives_either_side_the_kick_off() {
    let is_home =
        |&seed: &u64| Setup::new(Options::default(), seed).unwrap().first_kick_off == Team::Home;
    assert!((450..=550).contains(&(0..1000).filter(is_home).count()));
}

#[test]
fn options_out_of_range_are_refused() {
    let good = Options::default();
    for (options, error) in [
        (Options { size: 0, ..good }, SetupError::Size(0)),
        (Options { size: 200, ..good }, SetupError::Size(200)),
        (Options { seconds: 0, ..good }, SetupError::Seconds(0)),
        (
            Options {
                seconds: 3601,
                ..good
            },
            SetupError::Seconds(3601),
        ),
        (
            Options {
                goal_limit: Some(0),
                ..good
            },
            SetupError::GoalLimit,
        ),
    ] {
        assert_eq!(Setup::new(options, 0), Err(error));
    }
}

#[test]
fn a_tuning_value_out_of_range_is_named() {
    let mut setup = default_setup();
    setup.tuning.gravity_mps2 = Fx::ZERO;
    let message = setup.validate().unwrap_err().to_string();
    assert_eq!(
        message,
        "the tuning value gravity_mps2 is outside its range, 5 to 30"
    );
}

#[test]
fn a_line_up_with_a_place_unfilled_is_refused() {
    let mut setup = default_setup();
    setup.line_up[BOB.index()].place = 0;
    assert_eq!(setup.validate(), Err(SetupError::LineUp(Team::Away)));
}

#[test]
fn a_setup_survives_being_stored() {
    let mut setup = default_setup();
    setup.tuning.run_mps = fx!(7.125);
    setup.set_character(BEA, Character::Bruiser);
    assert_eq!(
        postcard::from_bytes(&postcard::to_stdvec(&setup).unwrap()),
        Ok(setup)
    );
}

#[test]
fn a_shorter_stored_tuning_gains_the_first_rules_values_and_a_longer_one_is_refused() {
    let stored = postcard::to_stdvec(&Tuning::standard(Rules::V1)).unwrap();
    let mut values: Vec<i32> = postcard::from_bytes(&stored).unwrap();
    let read =
        |values: &[i32]| postcard::from_bytes::<Tuning>(&postcard::to_stdvec(values).unwrap());
    assert_eq!(read(&values[..1]), Ok(Tuning::standard(Rules::V1)));
    values.resize(Tuning::parameters().count() + 1, 0);
    assert!(read(&values).is_err());
}

#[test]
fn every_version_of_the_rules_has_its_number_and_valid_standard_setups() {
    for (number, &rules) in (1..).zip(Rules::ALL) {
        assert_eq!(Rules::try_from(number), Ok(rules));
        let game = Setup::under(rules, Options::standard(rules), 0).unwrap();
        let runs = Trial::ALL.map(|trial| Setup::for_trial_under(rules, trial));
        for setup in runs.iter().chain([&game]) {
            assert_eq!((setup.rules(), setup.validate()), (rules, Ok(())));
            assert!(setup.has_standard_tuning());
        }
    }
    for number in [0, RULES_VERSION + 1] {
        assert_eq!(Rules::try_from(number), Err(UnknownRules(number)));
    }
}

#[test]
fn a_seat_out_of_range_is_refused_on_reading() {
    assert_eq!(postcard::from_bytes(&[9]), Ok(Seat(9)));
    assert!(postcard::from_bytes::<Seat>(&[10]).is_err());
}

#[test]
fn names_are_read_in_any_case_and_a_wrong_one_lists_the_choices() {
    assert_eq!("BRAWL".parse(), Ok(Mode::Brawl));
    assert_eq!("Playmaker".parse(), Ok(Character::Playmaker));
    assert_eq!(
        "best".parse::<Level>().unwrap_err().to_string(),
        "expected one of: easy, normal, hard, expert"
    );
}
