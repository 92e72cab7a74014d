//! Real processes over WebRTC, of which one keeps freezing and two cannot reach each other.

use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use dragback::replay::Replay;

use super::internet::{HOST, Internet};
use crate::player::assert_one_hash;

/// Set `DRAGBACK_SECONDS` for a longer match.
#[test]
#[ignore = "tools/test-hosting"]
fn four_finish_together_while_one_is_stopped_every_two_seconds_and_a_link_is_cut() {
    let seconds: u64 = std::env::var("DRAGBACK_SECONDS").map_or(45, |it| it.parse().unwrap());
    let internet = Internet::new(true);
    let (houses, _coturn) = ([1, 2, 3, 4].map(|n| internet.house(n)), internet.coturn());
    // The relay is out of reach, so another player has to forward.
    let flags = format!("--stun stun:{HOST} --relay-bind 127.0.0.1:0");
    let (_server, url) = internet.serve(&flags);
    let line =
        format!("host --server {url} --machines 4 --size 2 --seconds {seconds} --overtime 0");
    let mut players = vec![houses[0].inside.machine(&line)];
    let join = format!("join {}", players[0].process.line());
    players.extend(houses[1..].iter().map(|house| house.inside.machine(&join)));

    players[0].reach(1);
    let kick_off = Instant::now();
    players[0].reach(120);
    internet.cut(&houses[1], &houses[2]);
    let (stutterer, is_over) = (players[3].process.id().to_string(), AtomicBool::new(false));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            // It gives up by itself too, in case the match never ends.
            while !is_over.load(Relaxed) && kick_off.elapsed().as_secs() < 2 * seconds {
                for (signal, milliseconds) in [("-STOP", 900), ("-CONT", 1100)] {
                    Command::new("kill")
                        .args([signal, &stutterer])
                        .status()
                        .unwrap();
                    std::thread::sleep(Duration::from_millis(milliseconds));
                }
            }
        });
        (1..=seconds).for_each(|second| _ = players[0].reach(60 * second));
        is_over.store(true, Relaxed);
    });
    let replay = Replay::open(&players[0].home.path("match")).unwrap();
    let summaries = assert_one_hash(players);
    let took = kick_off.elapsed().as_secs_f64();
    eprintln!(
        "a match of {seconds} s took {took:.2} s from kick-off until every process had ended"
    );

    internet.assert_cuts_mattered();
    for summary in &summaries {
        assert_eq!(summary["confirmed_by"].as_array().unwrap().len(), 4);
    }
    // A bot never stood in for either end of the link that was cut.
    for summary in &summaries[..3] {
        let seat = summary["seats"][0].as_u64().unwrap() as usize;
        assert!(replay.rows().iter().all(|row| !row.0[seat].is_bot()));
    }
}
