//! Copying and pasting. A browser lets a page read the clipboard only by asking the player.

use bevy::prelude::World;

/// Enough for a whole chat message with an invite in it.
const MAX_CHARS: usize = 4000;

/// Puts `text` on the clipboard, if there is one.
pub fn copy(world: &mut World, text: &str) -> bool {
    cfg_select! {
        target_family = "wasm" => {
            _ = world;
            crate::browser::copy(text);
            true
        }
        _ => (world.resource_mut::<bevy::prelude::Clipboard>().set_text(text)).is_ok(),
    }
}

/// The start of the text on the clipboard, or nothing.
pub fn paste(world: &mut World) -> String {
    paste_all(world).trim().chars().take(MAX_CHARS).collect()
}

/// The text on the clipboard, however long.
pub fn paste_all(world: &mut World) -> String {
    cfg_select! {
        target_family = "wasm" => {
            _ = world;
            crate::browser::paste()
        }
        _ => (world.resource_mut::<bevy::prelude::Clipboard>().fetch_text().poll_result())
            .and_then(Result::ok)
            .unwrap_or_default(),
    }
}
