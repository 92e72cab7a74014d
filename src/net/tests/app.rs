//! A lab machine that presses random buttons and simulates only what is confirmed.

use std::time::Duration;

use crate::net::inputs::FrameChecksum;
use crate::net::lab::Rig;
use crate::net::{Node, Notice, PREDICTION_WINDOW, Session, Transport};
use crate::sim::Input;
use crate::snapshot::Snapshot;

const CHECKSUM_INTERVAL: usize = 30;

pub struct TestApp {
    pub node: Node,
    pub transport: Box<dyn Transport>,
    pub notices: Vec<Notice>,
    /// The longest time between two confirmed rows.
    pub longest_pause: Duration,
    /// Whether it stays in the room after a match.
    pub stays: bool,
    now: Duration,
    confirmed_at: Option<Duration>,
    random: fastrand::Rng,
    held: Input,
    playing: Option<RunningSession>,
}

struct RunningSession {
    session: Session,
    snapshot: Snapshot,
    /// The checksum before each frame.
    checksums: Vec<u64>,
}

impl TestApp {
    pub fn new(node: Node, transport: impl Transport + 'static) -> Self {
        Self {
            random: fastrand::Rng::with_seed(node.machine().0),
            node,
            transport: Box::new(transport),
            notices: Vec::new(),
            longest_pause: Duration::ZERO,
            stays: false,
            now: Duration::ZERO,
            confirmed_at: None,
            held: Input::default(),
            playing: None,
        }
    }

    /// Does what ggrs and the driver would, without predicting.
    fn play(&mut self) -> Option<()> {
        let game = self.node.current_mut()?;
        let session = game.session()?;
        self.playing.take_if(|p| p.session.id() != session.id());
        let playing = self.playing.get_or_insert_with(|| RunningSession {
            session: session.clone(),
            snapshot: session.start(),
            checksums: Vec::new(),
        });
        if self.random.u8(..15) == 0 {
            let input = Input::from_bits(self.random.u16(..));
            self.held = if input.is_bot() { self.held } else { input };
        }

        let mut exchange = playing.session.exchange.lock();
        let theirs = exchange
            .remotes
            .values()
            .map(|r| exchange.count(&r.seats))
            .min();
        if theirs.is_none_or(|theirs| exchange.sent() < theirs + PREDICTION_WINDOW) {
            exchange.push_local(std::iter::repeat(self.held));
        }
        let known = theirs.unwrap_or(usize::MAX).min(exchange.sent());
        let setup = game.history().setup().clone();
        while known > 0 && playing.checksums.len() < known + exchange.delay {
            let (frame, checksum) = (playing.checksums.len(), playing.snapshot.checksum());
            playing.checksums.push(checksum);
            if frame.is_multiple_of(CHECKSUM_INTERVAL) {
                let (frame, checksum) = (frame as u32, checksum.to_le_bytes());
                exchange.checksum = Some(FrameChecksum { frame, checksum });
            }
            let people = playing.session.plan().roster.present();
            let pressed = people.map(|(seat, _)| exchange.lane(seat)[frame - exchange.delay]);
            let row = playing.session.row(frame, pressed);
            if let Some(played) = playing.snapshot.advance(&setup, row) {
                game.confirm(playing.session.id(), &played);
                let since = self.confirmed_at.replace(self.now).unwrap_or(self.now);
                self.longest_pause = self.longest_pause.max(self.now - since);
            }
        }

        let differs = |theirs: FrameChecksum| {
            let ours = playing.checksums.get(theirs.frame as usize);
            ours.is_some_and(|ours| ours.to_le_bytes() != theirs.checksum)
        };
        let remotes = exchange.remotes.iter();
        let differing = remotes.filter(|r| r.1.checksum.is_some_and(differs));
        let differing: Vec<_> = differing.map(|(&machine, _)| machine).collect();
        game.differ_from(&differing);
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
