//! The replay viewer: opening it, its controls, what it shows over the pitch, and taking over.

mod bar;
mod clip;
mod commands;
mod comparison;
mod contest;
mod controls;
mod drill;
mod hud;
mod inputs;
#[cfg(not(target_family = "wasm"))]
mod script;
mod share;
pub(super) mod take_over;
mod timeline;

use std::path::Path;

use bevy::prelude::*;
use bevy::window::FileDragAndDrop;

#[cfg(not(target_family = "wasm"))]
pub use clip::ClipFile;
pub use clip::Filming;
pub use commands::ViewerCommand;
pub use comparison::{MAX_RIVALS, compare_with};

use super::UiSystems;
use super::flow::{self, Screen, showing};
use super::menu::Menu;
use super::page::Page;
use super::screens::Trouble;
use super::theme::clock;
use crate::drive::{
    self, Announcement, AppMode, DataDir, Presentation, RemoveOnExit, Saves, Viewer,
};
use crate::replay::{Analysis, MAX_FILE_BYTES, ReadError, Replay};
use crate::sim::{Seat, TICKS_PER_SECOND, Tick};
use crate::store;
use crate::view::typeface::legible;
use crate::view::{Framing, Overlays};
use commands::ViewerControls;

/// The longest name that is shown for a replay.
const NAME_CHARS: usize = 34;

/// What the viewer shows beside the picture.
#[derive(Resource, Default)]
struct Panels {
    inputs: bool,
    table: bool,
    is_hidden: bool,
}

pub fn plugin(app: &mut App) {
    let screens = (
        (controls::read, timeline::scrub)
            .run_if(showing(Screen::Viewer).and_then(not(resource_exists::<Filming>))),
        clip::roll.run_if(resource_exists::<Filming>),
        menu.run_if(showing(Screen::ViewerMenu)),
        take_over::choose.run_if(showing(Screen::TakeOver)),
    );
    let describe = hud::describe.run_if(showing(Screen::Viewer));
    let is_drilling = || in_state(AppMode::TakeOver).and_then(showing(Screen::Match));
    let drill_card = (drill::describe
        .run_if(is_drilling())
        .after(UiSystems::Describe))
    .before(UiSystems::Draw);
    #[cfg(not(target_family = "wasm"))]
    app.remove_on_exit::<AppMode, script::Script>().add_systems(
        First,
        script::reload
            .run_if(resource_exists::<script::Script>.and_then(not(resource_exists::<Filming>))),
    );
    app.init_resource::<Panels>()
        .remove_on_exit::<AppMode, comparison::Comparison>()
        .add_systems(Update, drill_card)
        .remove_on_exit::<AppMode, take_over::TakenOver>()
        .add_message::<FileDragAndDrop>()
        .add_systems(First, open_dropped.run_if(not(resource_exists::<Filming>)))
        .add_systems(
            Update,
            (
                screens.run_if(in_state(AppMode::Replay)),
                drill::run.run_if(is_drilling()),
                take_over::pause.run_if(flow::pausing(AppMode::TakeOver)),
            )
                .in_set(UiSystems::Screens),
        )
        .add_systems(
            Update,
            (describe.run_if(in_state(AppMode::Replay))).in_set(UiSystems::Describe),
        );
}

/// Opens the viewer on the bytes of a file called `name`, and offers to keep it. A course's file
/// is run instead.
pub fn watch(world: &mut World, name: &str, bytes: &[u8]) {
    if !name.to_lowercase().ends_with(".course") {
        return open(world, name, Replay::from_bytes(bytes), Some(bytes.into()));
    }
    match crate::trial::read_course(bytes) {
        Ok(course) => super::start_trial(world, course, None, None),
        Err(error) => Trouble::new(
            format_args!("{name}: {error}"),
            "Mend the file, and open it again.",
        )
        .show(world),
    }
}

/// The same for the `bytes` of the file at `path`, which may also be a script.
pub fn watch_outside(world: &mut World, path: &Path, bytes: &[u8]) {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    #[cfg(not(target_family = "wasm"))]
    if let Ok(imported) = Replay::from_text(bytes) {
        let is_refused = drive::room_needs_screen(world);
        watch_replay(world, &name, imported.replay);
        return (!is_refused)
            .then(|| script::Script::at(path))
            .into_iter()
            .for_each(|it| world.insert_resource(it));
    }
    watch(world, &name, bytes);
}

/// Moves the viewer, if it is open.
pub fn seek(world: &mut World, tick: Tick) {
    world
        .get_resource_mut::<Viewer>()
        .into_iter()
        .for_each(|mut it| it.seek(tick));
}

/// Opens the viewer on a file. It offers to keep one from outside the data folder.
pub fn watch_file(world: &mut World, path: &Path) {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_kept = path.starts_with(&**world.resource::<DataDir>());
    match store::read(path, MAX_FILE_BYTES + 1) {
        Ok(bytes) => match Replay::from_bytes(&bytes) {
            Ok(replay) if is_kept => watch_replay(world, &name, replay),
            _ => watch_outside(world, path, &bytes),
        },
        Err(error) => open(world, &name, Err(error.into()), None),
    }
}

/// Opens the viewer on a replay that is already in memory.
pub fn watch_replay(world: &mut World, name: &str, replay: Replay) {
    open(world, name, Ok(replay), None);
}

/// Shows `replay`, or why it cannot be shown. A match that is under way is never interrupted.
fn open(world: &mut World, name: &str, replay: Result<Replay, ReadError>, unkept: Option<Vec<u8>>) {
    let name = title_of(name);
    if drive::room_needs_screen(world) {
        let refusal = format!("Finish or leave this match to watch {name}");
        world.write_message(Announcement(refusal));
        return;
    }
    let analysis = || anyhow::Ok(Analysis::new(replay?)?);
    match analysis() {
        Ok(analysis) => {
            world.resource_mut::<Overlays>().map = None;
            *world.resource_mut::<Framing>() = default();
            let mut panels = world.resource_mut::<Panels>();
            (panels.table, panels.is_hidden) = (false, false);
            let mut viewer = Viewer::new(name, analysis);
            viewer.unkept_file = unkept;
            world.write_message_batch(early_end(&viewer).map(Announcement));
            drive::start_replay(world, viewer);
        }
        Err(error) => {
            let advice = "Only a replay that passes its checks can be watched.";
            Trouble::new(format_args!("cannot watch {name}: {error}"), advice).show(world);
        }
    }
}

/// What to say of a replay that was abandoned, or whose file has been cut short.
fn early_end(viewer: &Viewer) -> Option<String> {
    let is_whole = viewer.analysis.timeline.seek(viewer.end()).is_over();
    let length = clock(viewer.end().0 / TICKS_PER_SECOND);
    (!is_whole && !viewer.analysis.replay().is_excerpt())
        .then(|| format!("This replay stops before the end, after {length}"))
}

/// Copies the file that is being watched into the replay folder.
fn keep(mut viewer: ResMut<Viewer>, folder: Res<DataDir>, mut saves: ResMut<Saves>) {
    let Some(bytes) = viewer.unkept_file.take() else {
        return;
    };
    let name = store::file_stem_from(&viewer.name).replace(' ', "_");
    let path = folder.join(format!("replays/{name}.dragback"));
    saves.keep_trying(move |news| {
        let kept = store::create_unused(&path).and_then(|mut file| {
            file.append(&bytes)?;
            Ok(format!("Replay saved as {}", file.path().display()))
        });
        news.push(kept.map_err(|error| format!("the replay could not be written: {error}"))?);
        Ok(())
    });
}

/// Runs a viewer command that comes from elsewhere, such as the developer overlay.
pub fn run_command(world: &mut World, command: ViewerCommand) {
    let run_command = |In(command), mut controls: ViewerControls| controls.run_command(command);
    // It fails only if there is no viewer to run_command.
    _ = world.run_system_cached_with(run_command, command);
}

/// A file's name as one short line, without the ending that every replay has.
pub fn title_of(name: &str) -> String {
    let stem = name.strip_suffix(".dragback").unwrap_or(name);
    legible(stem.replace(char::is_control, " "), NAME_CHARS)
}

fn open_dropped(mut drops: MessageReader<FileDragAndDrop>, mut commands: Commands) {
    let dropped = drops.read().filter_map(|drop| match drop {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf.clone()),
        _ => None,
    });
    if let Some(path) = dropped.last() {
        commands.queue(move |world: &mut World| watch_file(world, &path));
    }
}

/// What to call `seat`, where two bots of a kind must be told apart.
fn seat_name(presentation: &Presentation, seat: Seat, limit: usize) -> String {
    match presentation.roster.occupant(seat).person() {
        Some(person) => legible(&person.name, limit),
        None => format!(
            "{} {seat}",
            super::theme::capitalised(presentation.setup.character(seat))
        ),
    }
}

/// The viewer's menu: the commands that have no gamepad button, and closing the replay.
fn menu(mut commands: Commands, mut menu: ResMut<Menu>, mut controls: ViewerControls) {
    controls.viewer.pause();
    let note = early_end(&controls.viewer).map_or(String::new(), |it| format!("\n{it}."));
    menu.open(Page::new("Replay", controls.viewer.name.clone() + &note));
    if menu.exit("Back to the replay") {
        controls.flow.back();
    }
    if controls.viewer.unkept_file.is_some() && menu.button("Keep it with my replays") {
        controls.flow.back();
        commands.run_system_cached(keep);
    }
    let part = share::Part::of(&controls.viewer).words();
    for (label, command, leaves_menu) in [
        ("Race it", ViewerCommand::Race, true),
        ("Take over from here", ViewerCommand::TakeOver, true),
        ("Next contested ball", ViewerCommand::Contest(1), true),
        ("Previous contested ball", ViewerCommand::Contest(-1), true),
        ("Player", ViewerCommand::NextPlayer, false),
        ("Reach circles", ViewerCommand::Reach, false),
        ("The ball's path", ViewerCommand::Path, false),
        ("The buttons pressed", ViewerCommand::Inputs, false),
        ("Hide the controls", ViewerCommand::Hide, true),
        (
            "Compare with your best and the author",
            ViewerCommand::Compare,
            true,
        ),
        (&format!("Copy a link to {part}"), ViewerCommand::Link, true),
        (&format!("Make a clip of {part}"), ViewerCommand::Clip, true),
    ] {
        let value = match (controls.is_on(command), command) {
            (_, ViewerCommand::NextPlayer) => controls.focus_name(),
            (true, _) => "On".into(),
            (false, _) => if leaves_menu { "" } else { "Off" }.into(),
        };
        if controls.offers(command) && menu.entry(label, value) {
            if leaves_menu {
                controls.flow.back();
            }
            controls.run_command(command);
        }
    }
    if menu.button("Close the replay") {
        commands.queue(flow::go_back);
    }
}
