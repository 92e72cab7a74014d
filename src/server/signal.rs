//! Checking a signal before it is passed on.
//!
//! matchbox panics on a session description that WebRTC refuses, which drops every connection of
//! its receiver. One message could then split a match. So each is first tried here, on a connection
//! that has no socket and is thrown away.

use std::time::Instant;

use rtc::peer_connection::RTCPeerConnectionBuilder;
use rtc::peer_connection::sdp::RTCSessionDescription;
use serde::Deserialize;

/// What matchbox clients send each other.
#[derive(Deserialize)]
enum Signal {
    IceCandidate(#[allow(dead_code, reason = "a bad one only fails its own connection")] String),
    Offer(String),
    Answer(String),
}

/// Whether a client can take in `signal` safely.
pub(super) fn is_sound(signal: &serde_json::Value) -> bool {
    let tried = |signal| std::panic::catch_unwind(|| try_out(signal).is_ok()).unwrap_or(false);
    Signal::deserialize(signal).is_ok_and(tried)
}

/// Takes the steps that a client would.
fn try_out(signal: Signal) -> anyhow::Result<()> {
    let now = Instant::now();
    let connect = || {
        let mut connection = RTCPeerConnectionBuilder::new().build(now)?;
        connection.create_data_channel("trial", None)?;
        anyhow::Ok(connection)
    };
    match signal {
        Signal::IceCandidate(_) => {}
        Signal::Offer(offer) => {
            let mut connection = connect()?;
            connection.set_remote_description(now, RTCSessionDescription::offer(offer)?)?;
            let answer = connection.create_answer(None)?;
            connection.set_local_description(now, answer)?;
        }
        Signal::Answer(answer) => {
            let mut connection = connect()?;
            let offer = connection.create_offer(None)?;
            connection.set_local_description(now, offer)?;
            connection.set_remote_description(now, RTCSessionDescription::answer(answer)?)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_real_offer_passes_and_rubbish_does_not() {
        let mut connection = RTCPeerConnectionBuilder::new()
            .build(Instant::now())
            .unwrap();
        connection.create_data_channel("game", None).unwrap();
        let offer = connection.create_offer(None).unwrap().sdp;
        assert!(is_sound(&json!({ "Offer": offer })));

        let unsigned: String = offer
            .split_inclusive('\n')
            .filter(|l| !l.contains("fingerprint"))
            .collect();
        for bad in ["rubbish", "", &unsigned] {
            assert!(!is_sound(&json!({ "Offer": bad })) && !is_sound(&json!({ "Answer": bad })));
        }
        assert!(!is_sound(&json!(7)));
    }
}
