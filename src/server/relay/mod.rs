//! The built-in STUN and TURN server: one UDP socket, on a thread of its own.

mod switch;
#[cfg(test)]
mod tests;

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::clock::Clock;
pub use switch::Switch;

/// Larger than any packet that WebRTC sends.
const MAX_PACKET_BYTES: usize = 2048;
/// How often a relay with no traffic looks at the time, and sees whether it should stop.
const IDLE_WAKE: Duration = Duration::from_millis(250);
/// A tenth of a second at full load. The system may allow less.
const SOCKET_BUFFER_BYTES: usize = 4 << 20;

/// The relay's thread. Dropping this stops it.
pub struct RelayThread(Arc<AtomicBool>);

impl RelayThread {
    pub fn spawn(socket: UdpSocket, mut switch: Switch) -> io::Result<Self> {
        socket.set_read_timeout(Some(IDLE_WAKE))?;
        _ = socket2::SockRef::from(&socket).set_recv_buffer_size(SOCKET_BUFFER_BYTES);
        let stopped = Arc::new(AtomicBool::new(false));
        let is_stopped = stopped.clone();
        std::thread::Builder::new()
            .name("relay".into())
            .spawn(move || {
                let (clock, mut packet) = (Clock::start(), [0; MAX_PACKET_BYTES]);
                let send = |to: SocketAddr, bytes: &[u8]| _ = socket.send_to(bytes, to);
                while !is_stopped.load(Ordering::Relaxed) {
                    // An error is the timeout, or on Windows word that an earlier packet was refused.
                    match socket.recv_from(&mut packet) {
                        Ok((length, from)) => {
                            switch.receive(from, &packet[..length], clock.now(), send)
                        }
                        Err(_) => switch.advance(clock.now(), send),
                    }
                }
            })?;
        Ok(Self(stopped))
    }
}

impl Drop for RelayThread {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}
