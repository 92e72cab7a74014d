//! Everything that the golden replays must show between them. `examples/golden` shares this file.
//!
//! Each list is the arms of a `match`. So a new variant does not compile until it is listed, and
//! then fails the test until `tools/golden` has found a match that shows it.

use std::collections::BTreeSet;

use dragback::replay::{PlayError, Replay};
use dragback::sim::{
    Action, Actor, Character, Contact, Cue, Event, Flight, Foul, KeeperPose, Mode, Phase,
    PickupKind, Rules, RunStatus, Setup, State, Surface, Team, Track, Trial,
};

/// Declares, for each type, a function that names the sight that a value is.
macro_rules! sights {
    ($($function:ident($type:ty) { $($sight:pat,)+ } $(=> never { $never:pat })?)+) => {
        pub const ALL: &[&str] = &[$($(stringify!($sight),)+)+];

        $(fn $function(value: $type) -> &'static str {
            match value {
                $($sight => stringify!($sight),)+
                $($never => panic!("{value:?} is listed as impossible"),)?
            }
        })+
    };
}

sights! {
    event(Event) {
        Event::KickOff { .. },
        Event::Possession { seat: Actor::Seat(_) },
        Event::Possession { seat: Actor::Keeper(_) },
        Event::Tie,
        Event::Pass { seat: Actor::Keeper(_), lob: false, .. },
        Event::Pass { seat: Actor::Keeper(_), lob: true, .. },
        Event::Pass { contact: Contact::Carried, lob: false, to: Some(_), .. },
        Event::Pass { contact: Contact::Carried, lob: false, to: None, .. },
        Event::Pass { contact: Contact::Carried, lob: true, to: Some(_), .. },
        Event::Pass { contact: Contact::Carried, lob: true, to: None, .. },
        Event::Pass { contact: Contact::FirstTime, .. },
        Event::Pass { contact: Contact::Volley, .. },
        Event::Pass { contact: Contact::Header, .. },
        Event::Shot { style: Flight::Placed, .. },
        Event::Shot { style: Flight::Power, .. },
        Event::Shot { style: Flight::Rebound, .. },
        Event::Shot { style: Flight::FirstTime, contact: Contact::FirstTime, .. },
        Event::Shot { style: Flight::FirstTime, contact: Contact::Volley, .. },
        Event::Shot { style: Flight::FirstTime, contact: Contact::Header, .. },
        Event::Slide { .. },
        Event::Tackle { .. },
        Event::Dragback { .. },
        Event::Dodge { .. },
        Event::Punch { .. },
        Event::Hit { .. },
        Event::Knockout { .. },
        Event::Respawn { .. },
        Event::Ability { character: Character::Winger, .. },
        Event::Ability { character: Character::Bruiser, .. },
        Event::Ability { character: Character::Playmaker, .. },
        Event::Ability { character: Character::Defender, .. },
        Event::Announce { .. },
        Event::Pickup { item: PickupKind::Health, .. },
        Event::Pickup { item: PickupKind::Stamina, .. },
        Event::Pickup { item: PickupKind::PowerShot, .. },
        Event::Block { .. },
        Event::Save { caught: true, .. },
        Event::Save { caught: false, .. },
        Event::Bounce { surface: Surface::Grass },
        Event::Bounce { surface: Surface::Wall },
        Event::Bounce { surface: Surface::Post },
        Event::Bounce { surface: Surface::Bar },
        Event::Bounce { surface: Surface::Net },
        Event::Bounce { surface: Surface::Barrier },
        Event::Goal { style: Flight::WalkedIn, .. },
        Event::Goal { style: Flight::Pass, .. },
        Event::Goal { style: Flight::Cross, .. },
        Event::Goal { style: Flight::Placed, .. },
        Event::Goal { style: Flight::Power, .. },
        Event::Goal { style: Flight::FirstTime, .. },
        Event::Goal { style: Flight::Lob, .. },
        Event::Goal { style: Flight::Rebound, .. },
        Event::BackPass { .. },
        Event::Foul { foul: Foul::TimeWasting, .. },
        Event::Foul { foul: Foul::OwnGoal, .. },
        Event::Concession { .. },
        Event::GoldenGoal,
        Event::FinalWhistle,
    } => never {
        Event::Shot { style: Flight::WalkedIn | Flight::Pass | Flight::Cross | Flight::Lob, .. }
            | Event::Shot { style: Flight::FirstTime, contact: Contact::Carried, .. }
    }
    action(Action) {
        Action::Run,
        Action::AimPass,
        Action::Charge,
        Action::Meet,
        Action::Kick,
        Action::SlideWindup,
        Action::Slide,
        Action::GetUp,
        Action::PunchWindup,
        Action::FollowThrough,
        Action::Dragback,
        Action::AbilityWindup,
        Action::Dash,
        Action::Pull,
        Action::Stunned,
        Action::Stagger,
        Action::Down,
    }
    pose(KeeperPose) {
        KeeperPose::Ready,
        KeeperPose::Dive,
        KeeperPose::Down,
        KeeperPose::Hold,
    }
    phase(Phase) {
        Phase::KickOff,
        Phase::Play,
        Phase::Goal,
        Phase::Over,
        Phase::Foul,
    }
    cue((Cue, Trial)) {
        (Cue::Checkpoint, _),
        (Cue::NextCourse, _),
        (Cue::NewBall, _),
        (Cue::Finish, Trial::Slalom),
        (Cue::Finish, Trial::Walls),
        (Cue::Finish, Trial::Targets),
        (Cue::Finish, Trial::Curl),
        (Cue::Finish, Trial::Keeper),
        (Cue::Finish, Trial::Gauntlet),
        (Cue::Finish, Trial::Tour),
        (Cue::Finish, Trial::Hairpins),
        (Cue::Finish, Trial::Needle),
        (Cue::Finish, Trial::Pinball),
        (Cue::Finish, Trial::Sniper),
        (Cue::Finish, Trial::Ambush),
        (Cue::Finish, Trial::Counter),
        (Cue::Miss, Trial::Slalom),
        (Cue::Miss, Trial::Walls),
        (Cue::Miss, Trial::Targets),
        (Cue::Miss, Trial::Curl),
        (Cue::Miss, Trial::Keeper),
        (Cue::Miss, Trial::Gauntlet),
        (Cue::Miss, _),
    }
    status(RunStatus) {
        RunStatus::Waiting,
        RunStatus::Running,
        RunStatus::Finished,
        RunStatus::Abandoned,
    }
    teams((Mode, u8)) {
        (Mode::Brawl, 1),
        (Mode::Brawl, 2),
        (Mode::Brawl, 3),
        (Mode::Brawl, 4),
        (Mode::Brawl, 5),
        (Mode::Classic, 1),
        (Mode::Classic, 2),
        (Mode::Classic, 3),
        (Mode::Classic, 4),
        (Mode::Classic, 5),
    } => never {
        (Mode::Brawl | Mode::Classic, _)
    }
    ending(Ending) {
        Ending::FullTime,
        Ending::Draw,
        Ending::GoldenGoal,
        Ending::GoalLimit,
        Ending::Conceded,
    }
    rules((Rules, Mode, u8, Option<&Track>)) {
        (Rules::V1, ..),
        (Rules::V2, .., Some(Track::Custom(_))),
        (Rules::V2, .., Some(_)),
        (Rules::V2, Mode::Brawl, ..=2, None),
        (Rules::V2, Mode::Brawl, _, None),
        (Rules::V2, Mode::Classic, ..=2, None),
        (Rules::V2, Mode::Classic, _, None),
    }
    numbers(Numbers) {
        Numbers::Standard,
        Numbers::Changed,
    }
}

/// Why a match ended.
enum Ending {
    FullTime,
    Draw,
    GoldenGoal,
    GoalLimit,
    Conceded,
}

impl Ending {
    fn of(end: &State, setup: &Setup) -> Self {
        match end.leader() {
            _ if end.conceded().is_some() => Self::Conceded,
            None => Self::Draw,
            Some(_) if end.is_golden_goal() => Self::GoldenGoal,
            Some(_) if end.time_played() < setup.options.full_time() => Self::GoalLimit,
            Some(_) => Self::FullTime,
        }
    }
}

enum Numbers {
    Standard,
    Changed,
}

/// Plays `replay`, and names each of [`ALL`] that it shows.
pub fn shown_by(replay: &Replay) -> Result<BTreeSet<&'static str>, PlayError> {
    let (setup, mut seen) = (replay.setup(), BTreeSet::new());
    let end = replay.play(|state, events| {
        seen.extend(events.iter().copied().map(event));
        if let Some(&Track::BuiltIn(trial)) = setup.trial() {
            seen.extend(events.cue().map(|it| cue((it, trial))));
        }
        seen.extend(setup.seats().map(|it| action(state.player(it).action())));
        seen.extend(Team::ALL.map(|team| pose(state.keeper(team).pose())));
        seen.extend(state.run(setup).map(|run| status(run.status())));
        seen.insert(phase(state.phase()));
    })?;
    if setup.trial().is_none() && end.is_over() {
        seen.insert(teams((setup.options.mode, setup.options.size)));
        seen.insert(ending(Ending::of(&end, setup)));
    }
    if end.tick > setup.options.full_time() || end.run(setup).is_some() {
        seen.insert(rules((
            setup.rules(),
            setup.options.mode,
            setup.options.size,
            setup.trial(),
        )));
    }
    seen.insert(numbers(if setup.has_standard_tuning() {
        Numbers::Standard
    } else {
        Numbers::Changed
    }));
    Ok(seen)
}
