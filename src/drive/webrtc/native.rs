//! The parts of the real network that differ in a native build.

use async_tungstenite::WebSocketStream;
use async_tungstenite::smol::{ConnectStream, connect_async_with_config};
use async_tungstenite::tungstenite::protocol::WebSocketConfig;
use async_tungstenite::tungstenite::{Error, Message};
use futures::StreamExt;

use crate::net::signalling::Description;

/// The size limit of a reply: twice that of a full list of rooms.
const MAX_REPLY_BYTES: usize = 64 << 10;

/// A websocket that carries text. Its errors are messages for the player.
pub struct Socket(WebSocketStream<ConnectStream>);

impl Socket {
    pub async fn open(url: String) -> Result<Self, String> {
        let config = WebSocketConfig::default()
            .max_frame_size(Some(MAX_REPLY_BYTES))
            .max_message_size(Some(MAX_REPLY_BYTES));
        match connect_async_with_config(url, Some(config)).await {
            Ok((socket, _)) => Ok(Self(socket)),
            Err(Error::Http(response)) => Err(format!("it answered {}", response.status())),
            Err(Error::Io(error)) => Err(error.to_string()),
            Err(error) => Err(error.to_string()),
        }
    }

    pub async fn send(&mut self, text: String) -> Option<()> {
        self.0.send(Message::text(text)).await.ok()
    }

    pub async fn receive(&mut self) -> Option<String> {
        loop {
            if let Message::Text(text) = self.0.next().await?.ok()? {
                return Some(text.as_str().into());
            }
        }
    }
}

/// Does nothing, because matchbox closes a native connection itself.
pub fn hang_up(_: &Description) {}
