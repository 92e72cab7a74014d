//! `--bot-command`, with programs that behave and programs that do not.

use serde_json::Value;

use crate::support::{Finished, Home, Running};

pub const EXAMPLE: &str = concat!("python3 '", env!("CARGO_MANIFEST_DIR"), "/examples/bot.py'");

fn with_bot(home: &Home, line: &str, bot: &str) -> Finished {
    let mut command = home.command(line);
    command.args(["--bot-command", bot]);
    Running::start(command).finish()
}

#[test]
fn the_example_scores_the_same_each_time_and_its_replay_is_tool_assisted() {
    let (home, line) = (
        Home::new(),
        "sim --size 1 --bots easy --seconds 60 --overtime 0 --record a --json",
    );
    let [played, again] = [(); 2].map(|()| with_bot(&home, line, EXAMPLE).json());
    assert!(
        played["score"][0].as_u64() > Some(0) && played["hash"] == again["hash"],
        "{played}"
    );
    let verified = home.run("replay verify a --json").json();
    assert!(verified["tool_assisted"] == true && verified["hash"] == played["hash"]);
}

#[test]
fn it_reads_each_tick_and_its_answer_is_the_next_input() {
    let (home, bot) = (
        Home::new(),
        r#"sh -c 'while read -r it; do echo "$it" >>seen; printf "D5  sprint bot\r\n"; done'"#,
    );
    let end = with_bot(&home, "sim --seconds 2 --overtime 0 --json", bot).json();
    let seen = home.lines("seen");
    assert!(
        seen.iter()
            .map(|it| it["tick"].as_u64().unwrap())
            .eq(0..=end["ticks"].as_u64().unwrap())
    );
    let (last, own) = (&seen[seen.len() - 1], &seen[seen.len() - 1]["players"][0]);
    assert!(
        last["local"][0] == 0 && last["phase"] == "over" && own["input"] == "d5 sprint",
        "{last}"
    );
    assert!(
        own["vx"].as_f64() > Some(1.0) && own["stamina"].as_f64() < Some(1.0),
        "{own}"
    );
    let events = seen.iter().flat_map(|it| it["events"].as_array().unwrap());
    assert_eq!(
        events
            .filter(|it: &&Value| it["kind"] == "final_whistle")
            .count(),
        1
    );
}

#[test]
fn one_that_is_missing_dies_is_silent_or_prints_rubbish_is_named_so() {
    for (bot, cause) in [
        ("no-such-bot", "the bot no-such-bot cannot be started"),
        (
            "sh -c 'read it; echo; exit 3'",
            "the bot failed at tick 1: it has ended",
        ),
        ("sleep 100", "it has not answered for 10 s"),
        ("yes hello", "but found \"hello\""),
        ("cat /dev/zero", "its answer is over 1024 bytes"),
    ] {
        let failed = with_bot(&Home::new(), "sim", bot);
        assert!(
            failed.status == Some(1) && failed.stderr.contains(cause),
            "{failed:?}"
        );
    }
}

#[cfg(feature = "game")]
#[test]
fn in_the_driver_it_is_named_as_a_bot_and_is_replaced_if_it_dies_and_a_quick_match_refuses_it() {
    let (home, line) = (
        Home::new(),
        "play --headless --name Ann --seconds 3 --overtime 0 --record a",
    );
    let failed = with_bot(&home, line, "sh -c 'read it; echo up'");
    assert!(
        failed.status == Some(1) && failed.stderr.contains("takes over"),
        "{failed:?}"
    );
    let verified = home.run("replay verify a --json").json();
    assert!(verified["complete"] == true && verified["tool_assisted"] == true);
    assert!(
        home.run("replay export a --to text")
            .stdout
            .contains("\"[bot] Ann\"")
    );
    let refused = with_bot(&home, "quick --headless --server 127.0.0.1:9", EXAMPLE);
    assert!(refused.status == Some(2) && refused.stderr.contains("is for people"));
}
