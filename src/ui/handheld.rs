//! What a phone or a tablet can do through its browser. A desktop window can do none of it.

use std::time::Duration;

/// Whether this is a phone or a tablet.
pub fn is_one() -> bool {
    cfg_select! {
        target_family = "wasm" => crate::browser::is_handheld(),
        _ => false,
    }
}

pub fn vibrate(time: Duration) {
    cfg_select! {
        target_family = "wasm" => crate::browser::vibrate(time.as_millis() as u32),
        _ => _ = time,
    }
}

/// The function that opens the system's share sheet on some text, if there is one.
pub fn share_sheet() -> Option<fn(&str)> {
    cfg_select! {
        target_family = "wasm" => crate::browser::can_share().then_some(crate::browser::share),
        _ => None,
    }
}
