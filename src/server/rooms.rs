//! Which connections are in which room, and who may come in.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use axum::extract::ws::Message;
use matchbox_protocol::{JsonPeerEvent, PeerId};
use matchbox_signaling::SignalingState;
use matchbox_signaling::common_logic::SignalingChannel;

use crate::net::{MAX_ROOM_MACHINES, Refusal, RoomCode};

const MAX_ROOMS: usize = 10_000;
const MAX_VERSION_BYTES: usize = 64;
/// How long a new room is kept for its creator's websocket to open.
const OPENING_TIME: Duration = Duration::from_secs(10);

/// Every open room. A room closes when its last connection does.
#[derive(Clone, Default)]
pub(super) struct Rooms(Arc<Mutex<HashMap<RoomCode, Room>>>);

impl SignalingState for Rooms {}

struct Room {
    /// Its creator's, which everyone must share.
    version: String,
    opened: Instant,
    connections: HashMap<PeerId, SignalingChannel>,
}

impl Room {
    fn tell(&self, to: &PeerId, event: &JsonPeerEvent) {
        if let Some(connection) = self.connections.get(to) {
            // A connection that has closed is about to be removed.
            _ = connection.send(Ok(Message::text(event.to_string())));
        }
    }

    fn tell_all(&self, event: &JsonPeerEvent) {
        self.connections.keys().for_each(|to| self.tell(to, event));
    }
}

impl Rooms {
    fn lock(&self) -> MutexGuard<'_, HashMap<RoomCode, Room>> {
        self.0.lock().expect("no panic while the rooms are held")
    }

    /// Decides a request to enter the room `code`, which `create` opens if it is not there.
    pub fn admit(&self, code: &str, version: &str, create: bool) -> Result<(), Refusal> {
        let code: RoomCode = code.parse().map_err(|_| Refusal::NoSuchRoom)?;
        let mut rooms = self.lock();
        match rooms.get(&code) {
            _ if version.len() > MAX_VERSION_BYTES => Err(Refusal::OtherVersion),
            Some(room) if room.version != version => Err(Refusal::OtherVersion),
            Some(room) if room.connections.len() >= MAX_ROOM_MACHINES => Err(Refusal::RoomFull),
            Some(_) => Ok(()),
            None if !create => Err(Refusal::NoSuchRoom),
            None => {
                if rooms.len() >= MAX_ROOMS {
                    rooms.retain(|_, r| {
                        !r.connections.is_empty() || r.opened.elapsed() < OPENING_TIME
                    });
                }
                if rooms.len() >= MAX_ROOMS {
                    return Err(Refusal::ServerFull);
                }
                let room = Room {
                    version: version.into(),
                    opened: Instant::now(),
                    connections: HashMap::new(),
                };
                rooms.insert(code, room);
                Ok(())
            }
        }
    }

    /// Adds an admitted connection and introduces it, unless the room has closed or filled since.
    pub fn enter(&self, code: &RoomCode, peer: PeerId, connection: SignalingChannel) -> Option<()> {
        let mut rooms = self.lock();
        let room = rooms
            .get_mut(code)
            .filter(|r| r.connections.len() < MAX_ROOM_MACHINES)?;
        room.tell_all(&JsonPeerEvent::NewPeer(peer));
        room.connections.insert(peer, connection);
        Some(())
    }

    /// Passes `event` to one connection of a room.
    pub fn pass_on(&self, code: &RoomCode, to: PeerId, event: &JsonPeerEvent) {
        if let Some(room) = self.lock().get(code) {
            room.tell(&to, event);
        }
    }

    pub fn leave(&self, code: &RoomCode, peer: PeerId) {
        let mut rooms = self.lock();
        if let Some(room) = rooms.get_mut(code) {
            room.connections.remove(&peer);
            room.tell_all(&JsonPeerEvent::PeerLeft(peer));
            if room.connections.is_empty() {
                rooms.remove(code);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn peer(number: usize) -> PeerId {
        serde_json::from_str(&format!("\"{number:032x}\"")).unwrap()
    }

    #[test]
    fn a_room_admits_its_own_version_until_it_is_full_and_closes_when_empty() {
        let (rooms, code) = (Rooms::default(), RoomCode::random());
        let admit = |version, create| rooms.admit(&code.to_string(), version, create);
        assert_eq!(admit("1", false), Err(Refusal::NoSuchRoom));
        assert_eq!(admit("1", true), Ok(()));
        assert_eq!(admit("2", false), Err(Refusal::OtherVersion));

        for number in 0..MAX_ROOM_MACHINES {
            assert_eq!(admit("1", false), Ok(()));
            let (connection, _) = tokio::sync::mpsc::unbounded_channel();
            rooms.enter(&code, peer(number), connection).unwrap();
        }
        assert_eq!(admit("1", false), Err(Refusal::RoomFull));
        (0..MAX_ROOM_MACHINES).for_each(|number| rooms.leave(&code, peer(number)));
        assert_eq!(admit("1", false), Err(Refusal::NoSuchRoom));
    }
}
