//! A lab machine that presses random buttons and simulates only what is confirmed.

use std::time::Duration;

use crate::net::lab::Rig;
use crate::net::{Node, Notice, Session, Transport};
use crate::sim::{Input, State};
use crate::snapshot::Snapshot;

pub struct TestApp {
    pub node: Node,
    pub transport: Box<dyn Transport>,
    pub notices: Vec<Notice>,
    /// The longest time between two ticks that were played.
    pub longest_pause: Duration,
    pub longest_delay: u32,
    /// Whether it stays in the room after a match.
    pub stays: bool,
    /// What it holds in place of random buttons.
    pub pilot: Option<fn(&State) -> Input>,
    now: Duration,
    played_at: Option<Duration>,
    random: fastrand::Rng,
    held: Input,
    playing: Option<RunningSession>,
}

struct RunningSession {
    session: Session,
    snapshot: Snapshot,
    frames: usize,
}

impl TestApp {
    pub fn new(node: Node, transport: impl Transport + 'static) -> Self {
        Self {
            random: fastrand::Rng::with_seed(node.machine().0),
            node,
            transport: Box::new(transport),
            notices: Vec::new(),
            longest_pause: Duration::ZERO,
            longest_delay: 0,
            stays: false,
            pilot: None,
            now: Duration::ZERO,
            played_at: None,
            held: Input::default(),
            playing: None,
        }
    }

    /// Does what ggrs and the driver would, without predicting.
    fn play(&mut self) -> Option<()> {
        let game = self.node.current_mut()?;
        let session = game.session()?;
        self.playing.take_if(|it| it.session != *session);
        let playing = self.playing.get_or_insert_with(|| RunningSession {
            session: session.clone(),
            snapshot: session.start(),
            frames: 0,
        });
        if self.random.u8(..15) == 0 {
            let input = Input::from_bits(self.random.u16(..)).with_concession(false);
            self.held = if input.is_bot() { self.held } else { input };
        }
        self.longest_delay = self.longest_delay.max(game.input_delay()?.ticks());
        self.held = self
            .pilot
            .map_or(self.held, |it| it(&playing.snapshot.state));
        for _ in 0..game.ticks_due() {
            game.press(playing.frames, |_| self.held);
            playing.frames += 1;
            let since = self.played_at.replace(self.now).unwrap_or(self.now);
            self.longest_pause = self.longest_pause.max(self.now - since);
        }
        while let Some(row) = game.decided_row(playing.snapshot.state.tick) {
            let played = playing.snapshot.advance(game.history().setup(), row)?;
            game.confirm(&playing.session, &played);
        }
        Some(())
    }
}

impl Rig for TestApp {
    fn frame(&mut self, elapsed: Duration) {
        self.now += elapsed;
        self.node.receive(self.transport.receive(), self.now);
        self.play();
        if !self.stays {
            self.node.play_unattended();
        }
        self.node.send(&mut *self.transport);
        self.notices.extend(self.node.take_notices());
    }

    fn node(&self) -> &Node {
        &self.node
    }

    fn quit(&mut self) {
        self.node.leave();
    }

    fn corrupt(&mut self) {
        if let Some(playing) = &mut self.playing {
            playing.snapshot.state.score[0] ^= 1;
        }
    }
}
