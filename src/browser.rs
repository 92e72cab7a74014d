//! What the game asks of the page that it runs in. The other side is in `assets/web`.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "./browser.js")]
extern "C" {
    /// Takes the loading bar away.
    pub fn ready();
    /// Says that the game has stopped, and why.
    pub fn fail(cause: &str);
    /// Shows where the game is. While it `is_online`, frames go on in a hidden tab. While it
    /// `is_idle`, the page may load a newer version.
    pub fn show(title: &str, is_online: bool, is_idle: bool);
    /// Puts `address`, which is relative to the page's folder, in the address bar.
    #[wasm_bindgen(js_name = showAddress)]
    pub fn show_address(address: &str);
    /// Answers a request for a survey of the screen, with JSON.
    pub fn surveyed(pieces: &str);
    /// Writes a line to the console.
    pub fn log(line: &str);
    /// Whether nobody can see the page.
    #[wasm_bindgen(js_name = isHidden)]
    pub fn is_hidden() -> bool;
    /// Whether the page came over https.
    #[wasm_bindgen(js_name = isSecure)]
    pub fn is_secure() -> bool;
    /// Whether the browser has WebRTC, without which there is no online play.
    #[wasm_bindgen(js_name = hasWebRtc)]
    pub fn has_webrtc() -> bool;
    /// Closes the WebRTC connection whose own ICE name is `user`.
    #[wasm_bindgen(js_name = hangUp)]
    pub fn hang_up(user: &str);
    /// Puts `text` on the clipboard. If the browser refuses, the player is shown it to copy.
    pub fn copy(text: &str);
    /// Asks the player to paste something.
    pub fn paste() -> String;
    /// Asks the player for a file, which the page then hands to the viewer.
    #[wasm_bindgen(js_name = pickFile)]
    pub fn pick_file();
    /// Saves a file through the browser's downloads.
    pub fn download(name: &str, bytes: &[u8]);
}

#[wasm_bindgen(raw_module = "./phone.js")]
extern "C" {
    /// Whether a finger is the main pointer.
    #[wasm_bindgen(js_name = isHandheld)]
    pub fn is_handheld() -> bool;
    /// Vibrates, if there is anything that can.
    pub fn vibrate(milliseconds: u32);
    /// Whether this is a phone or a tablet with a share sheet.
    #[wasm_bindgen(js_name = canShare)]
    pub fn can_share() -> bool;
    /// Opens the share sheet on an invite.
    pub fn share(invite: &str);
    /// Keeps the screen from going dark, or lets it.
    #[wasm_bindgen(js_name = keepAwake)]
    pub fn keep_awake(is_wanted: bool);
    /// Shows a text field, which starts with `text` in it. Returns "done" or "cancel", once, when
    /// the player has chosen.
    #[wasm_bindgen(js_name = showField)]
    pub fn show_field(title: &str, text: &str, complaint: &str) -> Option<String>;
    /// What is in the field now.
    #[wasm_bindgen(js_name = fieldText)]
    pub fn field_text() -> String;
    /// Takes the field away, and the keyboard with it.
    #[wasm_bindgen(js_name = hideField)]
    pub fn hide_field();
}

#[wasm_bindgen(raw_module = "./clips.js")]
extern "C" {
    /// Whether the browser can encode a video.
    #[wasm_bindgen(js_name = canRecord)]
    pub fn can_record() -> bool;
    /// Starts to record the picture with this sound, unless it has. Returns whether that has begun.
    pub fn record(wav: &[u8]) -> bool;
    /// Stops recording, and downloads the clip if it is given a name.
    #[wasm_bindgen(js_name = stopRecording)]
    pub fn stop_recording(name: Option<String>);
}

#[wasm_bindgen(raw_module = "./interruptions.js")]
extern "C" {
    /// Keeps `bytes` for the next time that this tab loads the page.
    #[wasm_bindgen(js_name = keepBookmark)]
    pub fn keep_bookmark(bytes: &[u8]);
}
