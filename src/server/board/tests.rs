use super::*;
use crate::board::{BoardName, Entry, PlayerKey};
use crate::replay::{Note, Replay};
use crate::sim::{Button, Course, Options, Setup, Tick, Track, Trial};
use crate::trial::{Ghost, Newcomer, RunResult, Search, daily, scripted_run};

const TODAY: Day = Day(20_819);

struct Desk(Ledger, tempfile::TempDir);

fn run(seed: u64) -> Replay {
    Newcomer::play(Setup::for_trial(Trial::Slalom), seed, usize::MAX)
}

/// The rows of `run`, with no notes.
fn unmarked(run: &Replay) -> Replay {
    let mut copy = Replay::new(run.setup().clone());
    copy.fill(run.rows().iter().copied());
    copy
}

fn slalom() -> BoardName {
    BoardName("slalom".into())
}

impl Desk {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self(
            Ledger::open(&folder.path().join("b"), true).unwrap(),
            folder,
        )
    }

    fn ask(&mut self, request: Request) -> Reply {
        self.0.answer(&[request], TODAY).remove(0)
    }

    fn submit(&mut self, key: u8, name: &str, run: &Replay) -> Result<Entry, Refusal> {
        let submission = PlayerKey([key; 32]).submission(name.parse().unwrap(), run);
        match self.ask(Request::Submit(submission.unwrap())) {
            Reply::Entered(entry) => Ok(entry),
            Reply::Refused(refusal) => Err(refusal),
            other => panic!("{other:?}"),
        }
    }

    fn standings(&mut self, name: &str) -> (Vec<Entry>, Option<Entry>) {
        let (board, name) = (slalom(), name.parse().ok());
        match self.ask(Request::Standings { board, name }) {
            Reply::Standings { top, own } => (top, own),
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn each_rank_counts_the_quicker_runs_through_improvements_and_removals() {
    let (mut desk, mut bests) = (Desk::new(), std::collections::BTreeMap::new());
    for seed in 0..400 {
        let (player, run) = ((seed % 150) as u8, run(seed));
        let time = RunResult::of(&run).unwrap().time().unwrap();
        let best = bests.entry(player).or_insert(time);
        *best = time.min(*best);
        let entry = desk.submit(player, &format!("P{player}"), &run).unwrap();
        assert_eq!(entry.time_ticks, *best);
        if seed % 17 == 0 {
            assert_eq!(
                desk.0.remove(&entry.name, Some(&slalom())).unwrap(),
                Some(1)
            );
            bests.remove(&player);
        }
    }
    let rank = |time| 1 + bests.values().filter(|&&it| it < time).count() as u32;
    for (player, &time) in &bests {
        assert_eq!(
            desk.standings(&format!("p{player}")).1.unwrap().rank,
            rank(time)
        );
    }
    let (top, _) = desk.standings("");
    assert!(top.len() == 100 && top.is_sorted_by_key(|it| it.time_ticks));
    assert!(top.iter().all(|it| it.rank == rank(it.time_ticks)));
}

#[test]
fn an_entry_is_offered_as_a_ghost_and_its_name_stays_text() {
    let (mut desk, name) = (Desk::new(), "'); DROP TABLE runs;-- <b>");
    let name = desk.submit(1, name, &run(0)).unwrap().name;
    let Reply::Ghost(link) = desk.ask(Request::Ghost {
        board: slalom(),
        name,
    }) else {
        panic!("it has an entry");
    };
    assert_eq!(crate::replay::Link::read(&link).unwrap().play(), Ok(run(0)));
}

#[test]
fn a_name_belongs_to_its_key_and_a_removed_player_stays_out() {
    let mut desk = Desk::new();
    let entry = desk.submit(1, "Ann", &run(0)).unwrap();
    assert_eq!(desk.submit(1, "Ann", &run(0)), Ok(entry.clone()));
    assert_eq!(
        desk.submit(2, "a\u{200b}NN", &run(1)),
        Err(Refusal::NameTaken)
    );
    let mut stolen = PlayerKey([1; 32])
        .submission(entry.name.clone(), &run(1))
        .unwrap();
    stolen.name = "Bea".parse().unwrap();
    assert_eq!(
        desk.ask(Request::Submit(stolen)),
        Reply::Refused(Refusal::FalseSignature)
    );

    assert_eq!(desk.0.remove(&entry.name, None).unwrap(), Some(1));
    assert_eq!(desk.submit(1, "Annie", &run(2)), Err(Refusal::Banned));
    assert_eq!(desk.submit(3, "Annie", &run(0)), Err(Refusal::Copy));
    assert_eq!(desk.standings("Ann"), (vec![], None));
}

#[test]
fn each_kind_of_run_that_cannot_count_is_refused_with_its_reason() {
    let mut desk = Desk::new();
    let searched = |track: Track| {
        let (setup, quick) = (
            Setup::for_trial(track),
            Search {
                width: 20,
                ..Search::FOR_GHOSTS
            },
        );
        let inputs = quick.finish(&setup, &[], None, || false).unwrap();
        unmarked(&scripted_run(&setup, &inputs))
    };
    let (mut marked, author) = (run(0), Ghost::author(Trial::Slalom).unwrap());
    marked.note(Note::ToolAssisted);
    let mut relabelled = Replay::new(Setup::for_trial(Trial::Slalom));
    relabelled.fill(author.replay().rows().iter().copied());
    let own: Course = "title Mine\ngate 5,-2 5,2".parse().unwrap();
    for (run, refusal) in [
        (marked, Refusal::NotStandard),
        (relabelled, Refusal::Copy),
        (
            run(0).stretch(Tick(0), Tick(99)).unwrap(),
            Refusal::Unfinished,
        ),
        (
            Replay::new(Setup::new(Options::default(), 0).unwrap()),
            Refusal::NoBoard,
        ),
        (searched(own.into()), Refusal::NoBoard),
        (searched(daily(Day(TODAY.0 + 2))), Refusal::NoBoard),
    ] {
        assert_eq!(desk.submit(1, "Ann", &run), Err(refusal));
    }
    assert_eq!(
        desk.submit(1, "Ann", &searched(daily(TODAY))).unwrap().rank,
        1
    );
}

#[test]
fn presses_that_no_hand_makes_are_flagged() {
    let (mut desk, plain) = (Desk::new(), run(0));
    let mut rows = vec![crate::sim::Row::default(); 60];
    for row in rows.iter_mut().step_by(2) {
        row[Trial::RUNNER] = row[Trial::RUNNER].with(Button::Sprint);
    }
    let mut mashed = Replay::new(plain.setup().clone());
    mashed.fill([&rows, plain.rows()].concat());
    let flags =
        [(1, mashed), (2, run(1))].map(|(key, run)| desk.submit(key, &key.to_string(), &run));
    assert_eq!(flags.map(|it| it.unwrap().flagged), [true, false]);
}

#[test]
fn a_file_that_holds_something_else_is_refused_and_left_alone() {
    let folder = Desk::new().1;
    let [text, other] = ["text", "other"].map(|name| folder.path().join(name));
    std::fs::write(&text, "Some notes\n".repeat(100)).unwrap();
    let made =
        rusqlite::Connection::open(&other).and_then(|db| db.execute("CREATE TABLE t (x)", []));
    made.unwrap();
    for path in [text, other] {
        let before = std::fs::read(&path).unwrap();
        assert!(Ledger::open(&path, true).is_err());
        assert_eq!(std::fs::read(&path).unwrap(), before);
    }
}
