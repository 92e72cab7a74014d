//! Starts and runs the game in a browser, as `cli` does in a terminal. `assets/web/main.js` calls
//! these functions.

use std::sync::Mutex;

use bevy::prelude::*;
use bevy_ggrs::RunGgrsSystems;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use super::visit::{self, HomeServer};
use crate::browser;
use crate::drive::{
    AppMode, DataDir, DriveSystems, Endings, Pads, Recording, RoomKind, is_real_match,
};
use crate::net::{MAX_LOCAL_PLAYERS, ServerUrl, version};
use crate::replay::{MAX_FILE_BYTES, Summary};
use crate::sim::Input;
use crate::ui::{self, Bookmark, Settings, ThisPage};

/// The frames that the engine takes to have a whole picture, with its words.
const BLANK_FRAMES: u32 = 2;
/// The frames to wait before joining a room. Shaders compile in them, which would stall the other
/// players.
const WARM_UP_FRAMES: u32 = 5;

/// What the page has asked for since the last frame.
static REQUESTS: Mutex<Vec<Request>> = Mutex::new(Vec::new());
type Request = Box<dyn FnOnce(&mut World) + Send>;

fn next_frame(request: impl FnOnce(&mut World) + Send + 'static) {
    let mut requests = REQUESTS.lock().expect("a page has one thread");
    requests.push(Box::new(request));
}

/// Starts the game on the page at `home`, in the room that `fragment` names unless that is empty.
/// `has_server` says whether `home` is a Dragback server. `bookmark` is what [`interrupt`] left in this
/// tab, if anything.
///
/// # Errors
/// If the page is not on a web server, or cannot draw.
#[wasm_bindgen]
pub fn play(
    home: &str,
    has_server: bool,
    fragment: String,
    bookmark: Vec<u8>,
) -> Result<(), JsError> {
    let server: Option<ServerUrl> = has_server.then(|| home.parse()).transpose()?;
    let data = DataDir("dragback".into());
    let mut app = ui::window_app(data.clone())?;
    std::panic::set_hook(Box::new(|panic| browser::fail(&panic.to_string())));
    let recording = Recording::new(None, Some(data.join("replays")), data.join("desyncs"));
    app.insert_resource(recording)
        .add_systems(First, run_requests)
        .add_systems(
            PreUpdate,
            (stand_in_when_hidden.after(DriveSystems::Receive)).before(RunGgrsSystems),
        )
        .insert_resource(ThisPage(home.parse()?))
        .insert_resource(HomeServer(server.clone()))
        .add_systems(Last, (visit::keep_visit, visit::keep_address_bar))
        .add_systems(
            Last,
            (keep_page_up, keep_awake, log_result.run_if(is_real_match)),
        );

    let world = app.world_mut();
    server.inspect(|server| world.resource_mut::<Settings>().suggest_server(server));
    ui::show_title(world);
    next_frame(move |world| {
        if let Ok(bookmark) = postcard::from_bytes::<Bookmark>(&bookmark) {
            bookmark.open(world);
        } else if !fragment.is_empty() {
            visit::follow_fragment(world, &fragment);
        }
        browser::log(&format!("Dragback {} is ready", version()));
    });
    app.run();
    Ok(())
}

/// Says goodbye to the room, because the page is closing.
#[wasm_bindgen]
pub fn leave() {
    next_frame(ui::leave);
}

/// Pauses play with no network, and leaves a bookmark in it, because the page may not come back.
#[wasm_bindgen]
pub fn interrupt() {
    next_frame(|world| {
        ui::pause(world);
        let bookmark = Bookmark::of(world).and_then(|it| postcard::to_stdvec(&it).ok());
        browser::keep_bookmark(&bookmark.unwrap_or_default());
    });
}

/// Has the page told what is on screen, in a `survey` event.
#[wasm_bindgen]
pub fn survey() {
    next_frame(|world| {
        let pieces = world.run_system_cached(ui::survey).unwrap_or_default();
        browser::surveyed(&serde_json::json!(pieces).to_string());
    });
}

/// Opens the viewer on a file that the player dropped on the page, or picked.
#[wasm_bindgen]
pub fn watch(name: String, file: Vec<u8>) {
    next_frame(move |world| ui::watch(world, &name, &file));
}

/// Downloads the stored files with these paths.
///
/// # Errors
/// If one of them has been deleted.
#[wasm_bindgen(js_name = downloadFiles)]
pub fn download_files(paths: Vec<String>) -> Result<(), JsError> {
    let paths = Vec::from_iter(paths.into_iter().map(Into::into));
    ui::download(&paths).map_err(|error| JsError::new(&error.to_string()))
}

/// How much of a dropped file is worth reading: one byte more than a replay can have.
#[wasm_bindgen(js_name = readLimit)]
pub fn read_limit() -> u32 {
    MAX_FILE_BYTES as u32 + 1
}

fn run_requests(world: &mut World, mut frames: Local<u32>) {
    *frames = frames.saturating_add(1);
    if *frames == BLANK_FRAMES + 1 {
        browser::ready();
    }
    if *frames > WARM_UP_FRAMES {
        let requests = std::mem::take(&mut *REQUESTS.lock().expect("a page has one thread"));
        requests.into_iter().for_each(|request| request(world));
    }
}

/// A hidden tab stays in its match, with a bot in each seat and nothing drawn.
fn stand_in_when_hidden(
    mut pads: ResMut<Pads>,
    (room, cameras): (Res<State<RoomKind>>, Query<&mut Camera>),
    mut was_hidden: Local<bool>,
) {
    let is_hidden = browser::is_hidden();
    // Offline, the game pauses instead, and a bot's input would disqualify a time trial.
    if is_hidden && **room == RoomKind::Online {
        (0..MAX_LOCAL_PLAYERS).for_each(|person| pads.hold(person, Input::BOT));
    }
    if std::mem::replace(&mut *was_hidden, is_hidden) != is_hidden {
        for mut camera in cameras {
            camera.is_active = !is_hidden;
        }
    }
}

fn keep_page_up(
    window: Single<&Window>,
    (kind, flow): (Res<State<RoomKind>>, Res<ui::Flow>),
    mut shown: Local<(String, bool, bool)>,
) {
    let now = (
        window.title.clone(),
        kind.uses_network(),
        flow.is_at_title(),
    );
    if *shown != now {
        browser::show(&now.0, now.1, now.2);
        *shown = now;
    }
}

/// A phone that goes dark drops out of its room, so it stays awake in the lobby too.
fn keep_awake(mode: Res<State<AppMode>>) {
    if mode.is_changed() {
        browser::keep_awake(!matches!(**mode, AppMode::Off | AppMode::Title));
    }
}

/// Each match's summary goes to the console, where a terminal would have it.
fn log_result(mut endings: Endings) {
    if let Some(game) = endings.read() {
        let summary = Summary::of(game.history().state());
        browser::log(&serde_json::json!(summary).to_string());
    }
}
