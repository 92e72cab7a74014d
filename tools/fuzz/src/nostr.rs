//! What Nostr relays, and members of a room, can say to a machine.
//!
//! An input is a list of parts. A part's first byte picks what it is: a relay's message, a note that
//! a member encrypted, time passing, a closed socket, or the machine asking to meet someone.

use std::collections::VecDeque;
use std::time::Duration;

use dragback::net::signalling::{
    Action, Attempt, Candidate, Ice, MeetingPlace, NostrRoom, Now, Reply, Request, Signal,
    SocketEvent, SocketId,
};
use dragback::net::{Invite, PeerId, version};
use serde_json::json;

const INVITE: &str = "dragback://join#via=a.test+b.test&room=0123456789ABCDEFGHJKMNPQRS";
const SEPARATOR: u8 = 0xff;
const SUBSCRIBED: &str = r#"["EOSE","room"]"#;
/// Stands for the last event that the machine sent.
const OWN_EVENT: &str = "\"OWN\"";

struct Machine {
    room: NostrRoom,
    now: Now,
    last_event: String,
    /// When each relay was sent its latest events.
    sent_at: [VecDeque<Duration>; 2],
}

impl Machine {
    fn new() -> Self {
        let Ok(Invite::Nostr(invite)) = INVITE.parse() else {
            unreachable!("the invite is a good one");
        };
        let mut machine = Self {
            room: NostrRoom::new(&invite, Ice::default(), false),
            now: Now::default(),
            last_event: String::new(),
            sent_at: Default::default(),
        };
        machine.update(None);
        machine
    }

    fn update(&mut self, event: Option<(SocketId, SocketEvent)>) {
        for action in self.room.update(Vec::from_iter(event), self.now) {
            match action {
                Action::Send(socket, text) => self.check_sent(socket, &text),
                Action::Report(Ok(Reply::Signal {
                    from: to,
                    attempt,
                    signal,
                })) => {
                    crate::server::read_signal(&signal);
                    self.room.send(Request::Signal {
                        to,
                        attempt,
                        signal,
                    });
                }
                Action::Report(Err(error)) => {
                    assert!(!error.to_string().contains(char::is_control))
                }
                _ => {}
            }
        }
    }

    fn check_sent(&mut self, socket: SocketId, text: &str) {
        assert!(text.len() < 4096);
        if let Some(event) = text.strip_prefix(r#"["EVENT","#) {
            self.last_event = event.trim_end_matches(']').into();
            let (times, now) = (&mut self.sent_at[socket.0], self.now.steady);
            times.retain(|&at| now - at < Duration::from_secs(60));
            times.push_back(now);
            assert!(times.len() <= 50);
        }
    }
}

pub fn run(input: &[u8]) {
    let mut machine = Machine::new();
    for (&pick, rest) in input
        .split(|&it| it == SEPARATOR)
        .filter_map(<[u8]>::split_first)
    {
        let (socket, peer) = (
            SocketId(usize::from(pick >> 3 & 1)),
            PeerId((pick >> 3).into()),
        );
        let mut event = None;
        match pick % 8 {
            0 | 1 => {
                let text = String::from_utf8_lossy(rest).replace(OWN_EVENT, &machine.last_event);
                event = Some(SocketEvent::Text(text));
            }
            2 | 3 => machine.room.hear_decrypted(peer, rest),
            4 | 5 => machine.now.steady += Duration::from_millis(100) * u32::from(pick),
            6 => event = Some(SocketEvent::Closed("it hung up".into())),
            _ => machine.room.send(Request::Meet(peer)),
        }
        machine.update(event.map(|event| (socket, event)));
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let said = |text: &str| [&[0], text.as_bytes()].concat();
    let mut other = Machine::new();
    other.update(Some((SocketId(0), SocketEvent::Text(SUBSCRIBED.into()))));
    let candidate = Candidate::from_sdp("candidate:1 1 udp 1 192.0.2.1 9 typ srflx").unwrap();
    let signals = [(PeerId(0), Attempt(2), Signal::Candidate(candidate))];
    let header = (version(), None::<PeerId>);
    let notes = [
        postcard::to_stdvec(&(2u8, header, 0u8, 1u32)),
        postcard::to_stdvec(&(2u8, header, 1u8, &signals[..])),
        postcard::to_stdvec(&(2u8, "next", Some(PeerId(1)))),
    ];
    let mut lasts = Vec::from_iter(notes.map(Result::unwrap));
    lasts.push(said(&format!(r#"["EVENT","room",{}]"#, other.last_event)));
    for reason in [
        "invalid: too old",
        "rate-limited: wait",
        "blocked: no",
        "error: oops",
    ] {
        lasts.push(said(
            &json!(["OK", "00".repeat(32), false, reason]).to_string(),
        ));
        lasts.push(said(&json!(["CLOSED", "room", reason]).to_string()));
    }
    lasts.extend([r#"["NOTICE","hello"]"#, r#"["EOSE","probe"]"#].map(said));
    let seed = |last: Vec<u8>| {
        let echo = said(&format!(r#"["EVENT","room",{OWN_EVENT}]"#));
        [said(SUBSCRIBED), echo, last, vec![7], vec![100]].join(&SEPARATOR)
    };
    lasts.into_iter().map(seed).collect()
}
