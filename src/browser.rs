//! What the game asks of the page that it runs in. `assets/web/browser.js` is the other side.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "./browser.js")]
extern "C" {
    /// Takes the loading bar away.
    pub fn ready();
    /// Says that the game has stopped, and why.
    pub fn fail(cause: &str);
    /// Shows where the game is. While it `is_online`, frames go on in a hidden tab.
    pub fn show(title: &str, is_online: bool);
    /// Puts `address`, which is relative to the page's folder, in the address bar.
    #[wasm_bindgen(js_name = showAddress)]
    pub fn show_address(address: &str);
    /// Writes a line to the console.
    pub fn log(line: &str);
    /// Whether nobody can see the page.
    #[wasm_bindgen(js_name = isHidden)]
    pub fn is_hidden() -> bool;
    /// Whether the page came over https.
    #[wasm_bindgen(js_name = isSecure)]
    pub fn is_secure() -> bool;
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
