//! Making a video of a stretch of the replay in the viewer, with the viewer's camera.

#[cfg_attr(not(target_family = "wasm"), path = "ffmpeg.rs")]
#[cfg_attr(target_family = "wasm", path = "browser.rs")]
mod platform;

use bevy::prelude::*;

#[cfg(not(target_family = "wasm"))]
pub use platform::ClipFile;
pub use platform::{Filming, roll};

use crate::drive::{Announcement, RoomKind, Viewer};
use crate::sim::Tick;
use crate::ui::screens::Trouble;

/// The frames for which the first tick is shown before filming, so that the camera settles.
const SETTLING_FRAMES: u8 = 20;

/// Films a stretch, and tells the player where it has gone.
pub fn start(world: &mut World, stretch: [Tick; 2]) {
    if RoomKind::of(world).uses_network() {
        // Filming would hold up the frames that keep this machine in its room.
        world.write_message(Announcement("Leave the room to make a clip".into()));
    } else if let Err(error) = Filming::for_player(world, stretch) {
        Trouble::new(error, "The replay itself is not affected.").show(world);
    }
}

/// Stops the viewer on the first tick, at true speed and going forward.
fn cue(viewer: &mut Viewer, from: Tick) {
    viewer.reset_playback();
    viewer.pause();
    viewer.seek(from);
}
