//! Holding on to whatever the disk has refused, and trying again until it is saved.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::common_conditions::on_real_timer;

use super::{Announcement, DriveSystems};

/// The time between two tries.
pub const RETRY_INTERVAL: Duration = Duration::from_secs(5);

/// Writes a file, and adds any lines for the player to its argument. It fails with the cause.
type Save = Box<dyn FnMut(&mut Vec<String>) -> Result<(), String> + Send + Sync>;

/// The saves that have failed so far.
#[derive(Resource, Default)]
pub struct Saves {
    failed: Vec<Save>,
    /// Lines for the player that have not been announced yet.
    pub(super) news: Vec<String>,
}

impl Saves {
    /// Runs `save` now and returns its result. If it fails, tells the player and tries again later.
    pub fn keep_trying<T>(
        &mut self,
        mut save: impl FnMut(&mut Vec<String>) -> Result<T, String> + Send + Sync + 'static,
    ) -> Option<T> {
        match save(&mut self.news) {
            Ok(saved) => return Some(saved),
            Err(cause) => (self.news).push(format!("Not saved yet: {cause}. Trying again")),
        }
        self.failed.push(Box::new(move |news| save(news).map(drop)));
        None
    }

    /// Tries each failed save again.
    ///
    /// # Errors
    /// With the first cause, if any still fails.
    pub fn retry(&mut self) -> Result<(), String> {
        let mut causes = Vec::new();
        let news = &mut self.news;
        (self.failed).retain_mut(|save| save(news).map_err(|cause| causes.push(cause)).is_err());
        causes.into_iter().next().map_or(Ok(()), Err)
    }
}

pub(super) fn plugin(app: &mut App) {
    let retry = |mut saves: ResMut<Saves>| _ = saves.retry();
    let systems = (retry.run_if(on_real_timer(RETRY_INTERVAL)), announce);
    app.init_resource::<Saves>()
        .add_systems(PreUpdate, systems.chain().after(DriveSystems::Send));
}

fn announce(mut saves: ResMut<Saves>, mut announcements: MessageWriter<Announcement>) {
    announcements.write_batch(saves.news.drain(..).map(Announcement));
}
