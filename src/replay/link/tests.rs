use super::*;
use crate::bot::{Strategy, play_out};
use crate::replay::{Analysis, Audit, Highlight};
use crate::sim::{Course, Level, Options};

const PAGE: Option<&str> = Some("https://play.example.org/");

fn read(text: &str) -> Result<Replay, LinkError> {
    Link::read(text)?.play()
}

fn played(level: Level, seed: u64) -> Replay {
    let setup = Setup::new(Options::default(), seed).unwrap();
    let mut replay = Replay::new(setup.clone());
    let sides = [Strategy::Level(level); 2];
    play_out(&setup, sides, |row, state, _| replay.push(*row, state));
    replay.note(Note::Roster(Box::default()));
    replay
}

fn short_link() -> String {
    let script = b"tune run_mps 7\nseat 0 \"Ann\"\n90 right\n30 up shoot";
    let replay = Replay::from_text(script).unwrap().replay;
    Link::write(&replay, Tick(0), PAGE).unwrap()
}

#[test]
fn a_match_comes_out_of_its_link_as_it_went_in() {
    let replay = played(Level::Hard, 1);
    let link = Link::write(&replay, Tick(77), PAGE).unwrap();
    assert_eq!(Link::read(&link).unwrap().opens_at(), Tick(77));
    assert_eq!(read(&link), Ok(replay));
}

#[test]
fn a_link_that_has_been_sent_opens_for_ever() {
    let link = "https://play.example.org/#replay=16gJdkC1MQlEUx-859z148oT5NWdwDDcCwambuhEoTgMRqzMaTMxI_Ec1EZjbe2OOQCDQ3gskR5NwA5KIUu6IJAMzeB4bxbP7sXv-55z7O4fcmJRSpOiFgKbsG2ATyALb-JbnXhjlHqZO29m0RgNlE1wDHRF4sUwBqaYeu2HEvYG4GsAF4IRRqjtzTUAm0N1Z2pp0GGXCaCfJM4EIG0B1-sn5YhWoeECLYpuSsLz4gScp05NqzxxbPgaGojrWZH9u81LEBOfAnIExjyhXAO4BkDUb1ri1ElCKaSu20sGQRSyL4-yNKm2nzzkBPJw6wIH80cusWAe68iuAWVnC2Oexu-x5AjNZpGObYAPC55kg_dHyZAn7-6vX8efc8WPrDZMQEU2wCxStObLmcn_VoqRvJeiTBVdrI-nmcHFiDSWzVqQVs9KkHJm7ItLELAc5icgquTTpq3pd_bfG6eNXhvy7fGNtfsE7WKu-JK_tD4AYWxYz";
    assert_eq!(read(link), read(&short_link()), "{}", short_link());
}

#[test]
fn each_goal_fits_a_chat_message_and_plays_as_it_did_in_its_match() {
    let (mut goals, mut longest) = (0, 0);
    for (seed, level) in (0..).zip(Level::ALL) {
        let whole = Analysis::new(played(level, seed)).unwrap();
        let is_goal = |it: &&(Tick, Highlight)| matches!(it.1, Highlight::Goal(_));
        for &(tick, _) in whole.highlights.iter().filter(is_goal) {
            let link = whole.link_to_goal(tick, PAGE).unwrap();
            (goals, longest) = (goals + 1, longest.max(link.len()));
            let file = read(&link).unwrap().to_bytes();
            let part = Analysis::new(Replay::from_bytes(&file).unwrap()).unwrap();
            assert_eq!(part.timeline.seek(tick), whole.timeline.seek(tick));
            let start = part.replay().start();
            assert_eq!(part.timeline.seek(Tick(0)), whole.timeline.seek(start));
            let audit = Audit::of(part.replay());
            assert!(start == Tick(0) || audit.marks().eq(["excerpt"]) && !audit.standard);
        }
    }
    println!("{goals} goals, the longest link {longest} characters");
    assert!(goals > 10 && longest <= CHAT_CHARS, "{longest}");
}

#[test]
fn a_link_cut_anywhere_says_so_and_a_changed_character_is_noticed() {
    let link = short_link();
    let start = link.find('=').unwrap() + 1;
    for at in start..link.len() - 1 {
        for ending in ["", "…", "... and so on"] {
            let cut = [&link[..at], ending].concat();
            assert_eq!(read(&cut), Err(LinkError::CutShort), "{cut}");
        }
        let other = if &link[at..=at] == "A" { "B" } else { "A" };
        assert!(read(&[&link[..at], other, &link[at + 1..]].concat()).is_err());
    }
}

#[test]
fn a_link_is_found_in_a_message_and_across_lines() {
    let link = short_link();
    let (start, end) = link.split_at(60);
    for text in [
        format!("Look (<{link}>)!\nGood, eh?"),
        format!("{start}\r\n{end}\r\nBye"),
        link.replace('#', "%23").replace('_', "\\_"),
    ] {
        assert_eq!(read(&text), read(&link), "{text}");
    }
}

#[test]
fn a_course_travels_once_it_has_been_finished() {
    let course: Course = "title Mine\ngate 5,-2 5,2".parse().unwrap();
    let run = |ticks: u32| {
        let lines = course
            .to_string()
            .lines()
            .map(|it| format!("course {it}\n"))
            .collect();
        let script = [lines, format!("seat 0\n{ticks} right")].concat();
        Replay::from_text(script.as_bytes()).unwrap().replay
    };
    let link = |replay: &Replay| Link::write(replay, Tick(0), PAGE);
    assert_eq!(link(&run(10)), Err(LinkError::Unfinished));
    let replay = read(&link(&run(200)).unwrap()).unwrap();
    assert_eq!(replay.setup().trial(), Some(&course.clone().into()));
    let text = replay.to_text().unwrap();
    assert_eq!(Replay::from_text(text.as_bytes()).unwrap().replay, replay);
    assert_eq!(Replay::from_bytes(&replay.to_bytes()).unwrap(), replay);
}
