//! Asking a server one thing about its leaderboards.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};

use super::platform::Socket;
use crate::board::{Reply, Request};
use crate::net::ServerUrl;

const PATIENCE: Duration = Duration::from_secs(15);

/// A request on its way. Dropping it disconnects.
pub struct BoardQuestion {
    task: Task<Result<Reply, String>>,
    server: ServerUrl,
    asked_at: Instant,
}

impl BoardQuestion {
    /// Sends `request`. Bevy's task pools must be running.
    pub fn ask(server: &ServerUrl, request: &Request) -> Self {
        let url = server.board_socket();
        let text = serde_json::to_string(request).expect("every request is JSON");
        let task = IoTaskPool::get().spawn(async move {
            let mut socket = Socket::open(url).await?;
            // If this fails, the server's reason may still be there to read.
            socket.send(text).await;
            let reply = socket.receive().await.ok_or("it hung up")?;
            serde_json::from_str(&reply).or(Err("its answer makes no sense".into()))
        });
        Self {
            task,
            server: server.clone(),
            asked_at: Instant::now(),
        }
    }

    /// The reply or a message for the player, once. Drop the question then.
    pub fn poll(&mut self) -> Option<Result<Reply, String>> {
        let is_late = self.asked_at.elapsed() > PATIENCE;
        let outcome = check_ready(&mut self.task).or(is_late.then(|| Err("it is silent".into())))?;
        Some(outcome.map_err(|cause| format!("cannot reach {}: {cause}", self.server)))
    }
}
