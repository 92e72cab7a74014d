//! `replay stats`, for a time trial and for a seat that a bot stood in for.

use std::fs;

use serde_json::json;

use crate::support::Home;

#[test]
fn a_run_gets_a_line_for_each_checkpoint_and_keeps_the_keys_of_a_match() {
    let home = Home::new();
    let ghost = include_bytes!("../../assets/ghosts/keeper.dragback");
    fs::write(home.path("run"), ghost).unwrap();
    assert_eq!(
        home.run("replay stats run").stdout,
        "keeper in 4.80 (288 ticks)

Beat the keeper    Split  Segment  Shots  Passes  Dragbacks  Lost balls
  Goal 1            1.62     1.62      1       0          0           0
  Goal 2            3.13     1.52      1       0          0           0
  Goal 3            4.80     1.67      1       0          0           0
"
    );
    let stats = home.run("replay stats run --json").json();
    assert_eq!(stats["checkpoints"][1]["segment_ticks"], 91);
    assert_eq!(stats["time_ticks"], 288);
    assert_eq!(stats["teams"][0]["goals"], 3);
}

#[test]
fn a_bots_goals_in_a_persons_seat_count_for_the_team_but_not_for_the_person() {
    // Away's only seat scored four with the bot bit on its inputs, and an own goal without it.
    let home = Home::new();
    let game = include_bytes!("../golden/brawl-1v1-437.dragback");
    fs::write(home.path("bots"), game).unwrap();
    let script = home.run("replay export bots --to text").stdout;
    let with_name = |line: &str| match line.starts_with("seat 1") {
        true => format!("{line} \"Ann\"\n"),
        false => format!("{line}\n"),
    };
    let script = String::from_iter(script.lines().map(with_name));
    fs::write(home.path("script"), script).unwrap();
    home.run("replay import script -o named --json").json();

    let stats = home.run("replay stats named --json").json();
    let seat = &stats["players"][1];
    let lines = [seat, &seat["stand_in"], &stats["teams"][1]];
    let goals = lines.map(|it| [&it["goals"], &it["own_goals"]]);
    assert_eq!(json!(goals), json!([[0, 1], [4, 0], [4, 1]]));
    assert!(stats["players"][0].get("stand_in").is_none());

    let table = home.run("replay stats named").stdout;
    let line = table.lines().find(|line| line.contains("stand-in"));
    assert_eq!(line.unwrap().split_whitespace().nth(2), Some("4"));
}
