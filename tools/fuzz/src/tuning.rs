//! Tuning files. One that parses must survive printing and parsing again, and be safe to play.

use dragback::bot::{Strategy, play_out};
use dragback::replay::{TuningError, read_tuning, tuning_to_toml};
use dragback::sim::{Level, Options, Parameter, Setup, Tuning};

pub fn run(input: &[u8]) {
    match read_tuning(input) {
        Ok(tuning) if tuning.is_standard() => {}
        Ok(tuning) => {
            assert_eq!(
                read_tuning(tuning_to_toml(&tuning).as_bytes()),
                Ok(tuning.clone())
            );
            play(tuning);
        }
        Err(TuningError::Line { line, .. }) => {
            assert!((1..=input.split(|&byte| byte == b'\n').count()).contains(&line));
        }
        Err(error) => panic!("{error}"),
    }
}

fn play(tuning: Tuning) {
    let changes = tuning.changes().count();
    let options = Options {
        size: 1 + (changes % 3) as u8,
        seconds: 6,
        overtime_seconds: Some(0),
        ..Options::default()
    };
    let mut setup = Setup::new(options, changes as u64).unwrap();
    setup.tuning = tuning;
    setup.validate().unwrap();
    play_out(&setup, [Strategy::Level(Level::Hard); 2], |_, _, _| ());
}

/// Files that set a few values at a time to each end of their ranges, and other TOML syntax.
pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = vec![
        "\u{feff}# mine\r\nRUN_MPS = +0.7e1 # fast\r\n\"stamina_ticks\" = 1_000\r\n".into(),
        "a.b = [1, 'x', {c = 0x1f}]\n[run_mps]\nd = 1979-05-27T07:32:00Z\n[[e]]\n".into(),
        "reach_m = \"\"\"\n\\u00e9\"\"\"\nlob_m = -inf\n".into(),
    ];
    for parameters in Vec::from_iter(Tuning::parameters()).chunks(12) {
        let line = |parameter: &Parameter, value| format!("{} = {value}\n", parameter.name());
        let least = parameters
            .iter()
            .map(|parameter| line(parameter, *parameter.range().start()));
        let most = parameters
            .iter()
            .map(|parameter| line(parameter, *parameter.range().end()));
        seeds.extend([least.collect::<String>(), most.collect()].map(String::into_bytes));
    }
    seeds
}
