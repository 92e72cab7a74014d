//! What the browser's build does its own way.

use futures::{SinkExt, StreamExt};
use ws_stream_wasm::{WsMessage, WsMeta, WsStream};

use crate::browser;
use crate::net::signalling::{Candidate, Description};

/// A websocket that carries text. An error is its cause, in words.
pub struct Socket(WsStream);

impl Socket {
    pub async fn open(url: String) -> Result<Self, String> {
        if url.starts_with("ws:") && browser::is_secure() {
            return Err("a page on https can only reach servers on https".into());
        }
        // A browser keeps the cause from the page.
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

pub fn can_use(_: &Candidate) -> bool {
    true
}

/// matchbox leaves a browser's connection open, and panics if it comes up after its socket has gone.
pub fn hang_up(own: &Description) {
    browser::hang_up(own.user());
}
