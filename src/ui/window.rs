//! Opens the window, or says why it cannot, and handles closing and full screen.

use std::panic;
use std::time::Duration;

use bevy::app::PanicHandlerPlugin;
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::ecs::system::NonSendMarker;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::window::{ExitCondition, WindowCloseRequested};
use bevy::winit::{WINIT_WINDOWS, WinitSettings};

use super::Settings;
use crate::drive::DataDir;

/// How long a window may take to enter or leave full screen.
const FULL_SCREEN_PATIENCE: Duration = Duration::from_secs(1);

/// Why there can be no window.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum WindowError {
    #[error("no display to open a window on: run this on a desktop, or for a match add --headless")]
    NoDisplay,
    #[error(
        "no graphics driver for Vulkan, Metal or DirectX 12: install one, or for a match add --headless"
    )]
    NoGpu,
    #[error("cannot open a window: {0}")]
    Other(String),
}

/// The driver, the view and the interface, in a window.
///
/// # Errors
/// If there is no display or no graphics driver.
pub fn window_app(data_dir: DataDir) -> Result<App, WindowError> {
    // Bevy reports a missing display or GPU only by panicking while its plugins are added.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| ()));
    let built = panic::catch_unwind(engine);
    panic::set_hook(hook);
    let mut app = built.map_err(|panic| match panic.downcast::<String>().map(|text| *text) {
        Ok(text) if text.contains("event loop") => WindowError::NoDisplay,
        Ok(text) if text.contains("find a GPU") => WindowError::NoGpu,
        text => WindowError::Other(text.unwrap_or_else(|_| "the engine did not start".into())),
    })?;
    app.insert_resource(data_dir)
        .add_plugins((crate::drive::plugin, crate::view::plugin, super::plugin))
        // Out of focus, Bevy would slow down, and the other machines with it.
        .insert_resource(WinitSettings::continuous())
        .add_systems(Update, (leave_on_close, follow_full_screen));
    #[cfg(windows)]
    app.add_systems(
        Update,
        set_icon.run_if(on_message::<bevy::window::WindowCreated>),
    );
    // Ours are many small systems in a chain. Passing each to another thread costs more than it does.
    for label in [PreUpdate.intern(), Update.intern()] {
        app.edit_schedule(label, |schedule| {
            _ = schedule.set_executor(SingleThreadedExecutor::new())
        });
    }
    Ok(app)
}

fn engine() -> App {
    let window = WindowPlugin {
        primary_window: Some(Window {
            title: "Dragback".into(),
            name: Some("dragback".into()),
            resolution: (1280, 720).into(),
            // These three apply in a page. The last leaves the browser its own shortcuts.
            canvas: Some("#game".into()),
            fit_canvas_to_parent: true,
            prevent_default_event_handling: false,
            ..default()
        }),
        close_when_requested: false,
        exit_condition: ExitCondition::DontExit,
        ..default()
    };
    // These crates log an error when a peer or a sound device disappears, which the game handles.
    let log = LogPlugin {
        level: Level::ERROR,
        filter: "matchbox_socket=off,webrtc=off,rtc=off,rodio=off,wgpu_hal=off".into(),
        ..default()
    };
    // Otherwise the match would kick off behind a blank window while the shaders compile.
    let render = RenderPlugin {
        synchronous_pipeline_compilation: true,
        ..default()
    };
    let plugins = (DefaultPlugins.set(window).set(log).set(render)).disable::<PanicHandlerPlugin>();
    #[cfg(not(target_family = "wasm"))]
    let plugins = plugins.disable::<bevy::app::TerminalCtrlCHandlerPlugin>();
    // With no sound device the game plays on, and ALSA's dozen lines about it would bury ours.
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
    let mut app = App::new();
    app.add_plugins(plugins);
    app
}

/// Gives the title bar the program's own icon, if it has one. See `build.rs`.
#[cfg(windows)]
fn set_icon(_: NonSendMarker) {
    use winit::platform::windows::IconExtWindows;
    WINIT_WINDOWS.with_borrow(|windows| {
        for window in windows.windows.values() {
            window.set_window_icon(winit::window::Icon::from_resource(1, None).ok());
        }
    });
}

/// The window stays until the goodbye has been said.
fn leave_on_close(mut requests: MessageReader<WindowCloseRequested>, mut commands: Commands) {
    if requests.read().next().is_some() {
        commands.queue(crate::drive::quit);
    }
}

/// Keeps the full-screen setting in step with the window, because a browser or a window manager can
/// enter, leave or refuse full screen without Bevy noticing. It runs on the main thread, where
/// winit's windows are.
fn follow_full_screen(
    (window, _): (Single<Entity, With<Window>>, NonSendMarker),
    (mut settings, time): (ResMut<Settings>, Res<Time<Real>>),
    mut wrong_for: Local<Duration>,
) {
    let is_full = WINIT_WINDOWS.with_borrow(|windows| {
        let window = windows.get_window(*window)?;
        // On X11 winit only repeats what it was last told, so the size has to agree too. A
        // fractional scale can round it down by a pixel or two.
        let is_smaller = cfg!(target_os = "linux") && {
            let (own, monitor) = (window.inner_size(), window.current_monitor()?.size());
            // By area, because a monitor's size may not follow its rotation.
            (own.width + 2) * (own.height + 2) < monitor.width * monitor.height
        };
        Some(window.fullscreen().is_some() && !is_smaller)
    });
    *wrong_for = match is_full == Some(!settings.full_screen) {
        // One long frame, as at the start, gives the window no chance to change.
        true => *wrong_for + time.delta().min(FULL_SCREEN_PATIENCE / 10),
        false => Duration::ZERO,
    };
    if *wrong_for > FULL_SCREEN_PATIENCE {
        settings.full_screen ^= true;
        *wrong_for = Duration::ZERO;
    }
}
