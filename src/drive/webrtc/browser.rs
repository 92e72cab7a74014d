//! The parts of the real network that differ in a browser.

use futures::{SinkExt, StreamExt};
use ws_stream_wasm::{WsMessage, WsMeta, WsStream};

use crate::browser;
use crate::net::signalling::Description;

/// A websocket that carries text. Its errors are messages for the player.
pub struct Socket(WsStream);

impl Socket {
    pub async fn open(url: String) -> Result<Self, String> {
        if url.starts_with("ws:") && browser::is_secure() {
            return Err("a page on https can only reach servers on https".into());
        }
        // A browser does not tell the page why a connection failed.
        let opened = WsMeta::connect(url, None).await;
        let (_, socket) = opened.or(Err("the browser could not connect"))?;
        Ok(Self(socket))
    }

    pub async fn send(&mut self, text: String) -> Option<()> {
        self.0.send(WsMessage::Text(text)).await.ok()
    }

    pub async fn receive(&mut self) -> Option<String> {
        loop {
            if let WsMessage::Text(text) = self.0.next().await? {
                return Some(text);
            }
        }
    }
}

/// Closes the connection, because matchbox leaves it open and panics if it comes up later.
pub fn hang_up(own: &Description) {
    browser::hang_up(own.user());
}
