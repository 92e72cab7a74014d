//! Time trials: starting and restarting a run, and counting it when it ends.

mod authoring;
mod board;
mod courses;
mod hud;
mod menus;
mod shelf;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

pub use authoring::share_course;
#[cfg(test)]
pub use board::Leaderboard;
pub use courses::medals;
pub use hud::{figure, pauses, splits, timer};

use super::flow::{self, Flow, Screen, showing};
use super::menu::{Menu, Press};
use super::screens::Trouble;
use super::{Settings, UiSystems};
use crate::drive::{self, Announcement, AppMode, DataDir, Recording, RemoveOnExit, Saves, Solo};
use crate::replay::Replay;
use crate::roster::Name;
use crate::sim::{Track, Tuning};
use crate::trial::{Bests, Ghost, Records, RunError, Shelf, Submitted};
use crate::view::Ghosts;
use crate::view::typeface::legible;

const OWN_GHOST: Color = Color::srgb(0.55, 0.95, 1.0);
const AUTHOR_GHOST: Color = Color::srgb(1.0, 0.9, 0.55);
const RIVAL_GHOST: Color = Color::srgb(1.0, 0.6, 0.9);
/// For runs that are compared in the viewer.
pub const GHOST_COLOURS: [Color; 5] = [
    OWN_GHOST,
    AUTHOR_GHOST,
    RIVAL_GHOST,
    Color::srgb(1.0, 0.55, 0.3),
    Color::srgb(0.65, 0.6, 1.0),
];

/// A run of a time trial that has reached its finish.
#[derive(Message)]
pub struct Finished(pub Replay);

/// The tuning of every run in this window.
#[derive(Resource, Default)]
pub struct TrialTuning(pub Tuning);

/// The current run, and the records and ghosts that it is compared with.
#[derive(Resource)]
pub struct Attempt {
    trial: Track,
    runner: Name,
    records: Records,
    author: Option<Ghost>,
    /// A replay that is being raced, and whose it is.
    rival: Option<(Ghost, String)>,
    /// What the splits are compared with: the rival, or the records as they stood at the start.
    target: Bests,
    /// Whether it is a personal best, once it has been counted.
    is_best: Option<bool>,
}

pub fn plugin(app: &mut App) {
    let is_running = |flow: Res<Flow>| matches!(flow.screen, Screen::Match | Screen::Finish);
    let screens = (
        courses::run.run_if(showing(Screen::Trials)),
        shelf::list.run_if(showing(Screen::Courses)),
        shelf::choose.run_if(showing(Screen::Course)),
        board::run.run_if(showing(Screen::Board)),
        menus::run.run_if(flow::pausing(AppMode::Trial)),
        restart_on_key.run_if(in_state(AppMode::Trial).and_then(is_running)),
    );
    let has_ended = in_state(AppMode::Trial).and_then(|solo: Res<Solo>| solo.state().is_over());
    let is_practice = |mode: Res<State<AppMode>>| mode.is_practice();
    let clear_ghosts = |mut ghosts: ResMut<Ghosts>| *ghosts = default();
    let forget_shelf = |mut commands: Commands| commands.remove_resource::<shelf::Listed>();
    app.add_message::<Finished>()
        .init_resource::<TrialTuning>()
        .init_resource::<courses::Standings>()
        .remove_on_exit::<AppMode, Attempt>()
        .add_systems(OnExit(AppMode::Trial), (count, clear_ghosts))
        .add_systems(OnExit(AppMode::Replay), clear_ghosts)
        .add_systems(First, count.run_if(has_ended))
        .add_systems(Update, screens.chain().in_set(UiSystems::Screens))
        .add_systems(
            Update,
            (
                hud::describe.run_if(showing(Screen::Match).and_then(is_practice)),
                forget_shelf.run_if(not(showing(Screen::Courses))),
                courses::forget.run_if(not(showing(Screen::Trials))),
            )
                .in_set(UiSystems::Describe),
        );
}

/// Puts up the list of time trials, over the title.
pub fn offer_trials(world: &mut World) {
    flow::show_title(world);
    world.resource_mut::<Flow>().open(Screen::Trials);
}

/// Starts a run of `trial`, beside `rival` if there is one. Without a `runner`, the name is the one
/// in the settings. A rival with no name goes by the one in their run.
pub fn start_trial(
    world: &mut World,
    trial: impl Into<Track>,
    runner: Option<Name>,
    rival: Option<(Ghost, Option<Name>)>,
) {
    if drive::room_needs_screen(world) {
        return;
    }
    count(world);
    let (trial, folder) = (trial.into(), world.resource::<DataDir>());
    let (records, author) = (
        Records::open(folder, trial.clone()),
        Shelf::in_folder(folder).author(&trial),
    );
    let skipped = records.skipped().iter();
    world.write_message_batch(skipped.map(|it| Announcement(format!("Not a record: {it}"))));
    let named = |(ghost, name): (Ghost, Option<Name>)| {
        let name = name.or_else(|| ghost.replay().runner());
        (ghost, name.map_or("Rival".into(), |it| legible(it, 12)))
    };
    let attempt = Attempt {
        target: Bests::new(trial.clone()),
        trial,
        author,
        runner: runner.unwrap_or_else(|| world.resource::<Settings>().name.clone()),
        records,
        rival: rival.map(named),
        is_best: None,
    };
    begin(world, attempt);
}

/// Starts a run beside the one in `replay`.
pub fn race(world: &mut World, replay: Replay) {
    match Ghost::new(replay) {
        Ok(ghost) => start_trial(
            world,
            ghost.result().trial().clone(),
            None,
            Some((ghost, None)),
        ),
        Err(error) => Trouble::new(error, "Only a time trial can be raced.").show(world),
    }
}

fn begin(world: &mut World, mut attempt: Attempt) {
    attempt.is_best = None;
    attempt.target = match &attempt.rival {
        Some((rival, _)) => Bests::of(rival.result()),
        None => attempt.records.bests().clone(),
    };
    let tuning = world.resource::<TrialTuning>().0.clone();
    let solo = Solo::run(attempt.trial.clone(), tuning, attempt.runner.clone());
    drive::start_solo(world, AppMode::Trial, solo);
    world.insert_resource(attempt.ghosts(world.resource::<Settings>()));
    world.insert_resource(attempt);
}

impl Attempt {
    /// `run` with the medals that its course has now, which it may itself have set.
    fn on_own_course(&self, run: &Replay) -> Replay {
        (self.trial.custom()).map_or_else(|| run.clone(), |course| run.on_course(course.clone()))
    }

    fn ghosts(&self, settings: &Settings) -> Ghosts {
        let own = self.records.best_run().filter(|_| settings.own_ghost);
        let own = own.and_then(|replay| Ghost::new(replay.clone()).ok());
        let author = self.author.clone().filter(|_| settings.author_ghost);
        let all = [
            (self.rival.clone(), RIVAL_GHOST),
            (own.map(|it| (it, "Your best".into())), OWN_GHOST),
            (author.map(|it| (it, "Author".into())), AUTHOR_GHOST),
        ];
        let mut ghosts = Ghosts::default();
        for ((ghost, name), colour) in all.into_iter().filter_map(|it| Some((it.0?, it.1))) {
            ghosts.add(ghost, name, colour);
        }
        ghosts
    }
}

/// What to say of a run that cannot count.
fn why_not_counted(run: &Replay) -> Option<&'static str> {
    if run.setup().has_standard_tuning() {
        (run.is_tool_assisted()).then_some("Tool-assisted: no record or medal")
    } else {
        Some("Changed tuning: no record or medal")
    }
}

fn restart(world: &mut World) {
    count(world);
    if let Some(attempt) = world.remove_resource::<Attempt>() {
        begin(world, attempt);
    }
}

/// Submits the current run to the records, once. Even an abandoned run may hold a best segment.
fn count(world: &mut World) {
    if (world.get_resource::<Attempt>())
        .is_none_or(|it| it.is_best.is_some() || it.trial.is_endless())
    {
        return;
    }
    let solo = world.resource::<Solo>();
    let replay = solo.replay().clone();
    let is_finished = (solo.state().run(replay.setup())).is_some_and(|run| run.time().is_some());
    let replay = authoring::set_medals(world, &replay).unwrap_or(replay);
    let mut attempt = world.resource_mut::<Attempt>();
    let (trial, submitted) = (attempt.trial.clone(), attempt.records.submit(&replay));
    attempt.is_best = Some((submitted.as_ref()).is_ok_and(|it| it.improvement.is_personal_best));
    match submitted {
        Ok(Submitted { unsaved: None, .. }) => {}
        Ok(_) => save_record_later(world, trial, replay.clone()),
        // The screen has said so for the whole run.
        Err(RunError::NotStandard) => {}
        Err(error) => _ = world.write_message(Announcement(format!("Not a record: {error}"))),
    }
    if is_finished {
        Recording::keep(world, &replay);
        world.write_message(Finished(replay));
    }
}

/// Holds on to a run that the disk has refused, even after the player has left its trial.
fn save_record_later(world: &mut World, trial: Track, run: Replay) {
    let folder = world.resource::<DataDir>().clone();
    world.resource_mut::<Saves>().keep_trying(move |_| {
        let submitted = Records::open(&folder, trial.clone()).submit(&run);
        match submitted.ok().and_then(|it| it.unsaved) {
            Some(error) => Err(format!("your record could not be written: {error}")),
            None => Ok(()),
        }
    });
}

/// The keys that restart a run: R and Backspace, but not one that the player has bound.
fn restart_keys(settings: &Settings) -> impl Iterator<Item = KeyCode> {
    let keys = [KeyCode::KeyR, KeyCode::Backspace].into_iter();
    keys.filter(|&key| !settings.controls.has_key(key))
}

/// The keys and buttons that start a run or a drill again.
#[derive(SystemParam)]
pub struct RestartInput<'w, 's> {
    keys: Res<'w, ButtonInput<KeyCode>>,
    gamepads: Query<'w, 's, &'static Gamepad>,
    menu: Res<'w, Menu>,
    settings: Res<'w, Settings>,
}

impl RestartInput<'_, '_> {
    pub fn is_pressed(&self) -> bool {
        self.keys.any_just_pressed(restart_keys(&self.settings))
            || (self.gamepads.iter()).any(|pad| pad.just_pressed(GamepadButton::Select))
                && !self.settings.controls.has_button(GamepadButton::Select)
            || self.menu.press() == Some(&Press::Restart)
    }
}

fn restart_on_key(mut commands: Commands, input: RestartInput) {
    if input.is_pressed() {
        commands.queue(restart);
    }
}
