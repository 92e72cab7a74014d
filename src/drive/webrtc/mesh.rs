//! A full mesh: a link to every other machine that the meeting place introduces.

use std::collections::BTreeMap;

use super::SignallingClient;
use super::link::PeerLink;
use crate::net::signalling::{Meeting, Occupancy, Reply, Request};
use crate::net::{Channel, Incoming, MAX_ROOM_MACHINES, PeerId, Transport, TransportError};

/// More than a room holds, because a connection stays up after its peer has left the server.
const MAX_LINKS: usize = 2 * MAX_ROOM_MACHINES;

/// The [`Transport`] over WebRTC.
pub struct Mesh {
    place: SignallingClient,
    /// This machine's id, once it has been let in.
    me: Option<PeerId>,
    links: BTreeMap<PeerId, PeerLink>,
}

impl Mesh {
    /// The mesh of the room that `place` is entering.
    pub fn new(place: SignallingClient) -> Self {
        Self {
            place,
            me: None,
            links: BTreeMap::new(),
        }
    }

    fn handle_report(&mut self, report: Result<Reply, TransportError>) -> Option<Incoming> {
        match (report, self.me) {
            (Err(error), None) => return Some(Incoming::Failed(error)),
            (Err(error), Some(_)) => return Some(Incoming::MeetingPlaceLost(error)),
            (Ok(Reply::Entered(_)), Some(_)) => return Some(Incoming::MeetingPlaceBack),
            (Ok(Reply::Entered(admission)), None) => {
                self.me = Some(admission.peer);
                return Some(Incoming::Admitted(admission.peer));
            }
            (Ok(Reply::Meet(meeting)), Some(me)) => self.meet(me, meeting)?,
            (
                Ok(Reply::Signal {
                    from,
                    attempt,
                    signal,
                }),
                _,
            ) => {
                self.links.get_mut(&from)?.receive_signal(attempt, signal);
            }
            (Ok(Reply::Left(peer)), _) => self.links.get_mut(&peer)?.note_left(),
            (Ok(_), _) => {}
        }
        None
    }

    /// Returns `None` if there is no room for another link.
    fn meet(&mut self, me: PeerId, meeting: Meeting) -> Option<()> {
        let (peer, now) = (meeting.peer, self.place.now());
        if self.links.len() >= MAX_LINKS && !self.links.contains_key(&peer) {
            let dead = self.links.iter().filter(|(_, link)| !link.works(now));
            let (&quietest, _) = dead.min_by_key(|(_, link)| link.heard_at())?;
            self.links.remove(&quietest);
        }
        let link = self.links.entry(peer);
        let link = link.or_insert_with(|| PeerLink::new(me, peer, now));
        link.meet(meeting, now);
        Some(())
    }
}

impl Transport for Mesh {
    fn receive(&mut self) -> Vec<Incoming> {
        let (mut incoming, now) = (Vec::new(), self.place.now());
        for link in self.links.values_mut() {
            let requests = link.update(now, &mut incoming);
            requests.into_iter().for_each(|it| self.place.send(it));
        }
        while let Some(report) = self.place.poll() {
            incoming.extend(self.handle_report(report));
        }
        self.links.retain(|_, link| !link.is_over());
        incoming
    }

    fn send(&mut self, to: PeerId, channel: Channel, bytes: Vec<u8>) {
        if let Some(link) = self.links.get_mut(&to) {
            link.send(channel, bytes);
        }
    }

    fn let_go(&mut self, peer: PeerId) {
        if let Some(link) = self.links.get_mut(&peer) {
            link.note_left();
        }
    }

    fn advertise(&mut self, occupancy: Occupancy) {
        self.place.send(Request::Occupancy(occupancy));
    }
}
