//! Links to replays. An input is a link, or the body of one, which is then packed and checked as a
//! link's is. A replay that comes out must be safe to watch, and fit a link again.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use dragback::replay::{Link, Replay};
use dragback::sim::Tick;
use xxhash_rust::xxh3::xxh3_64;

use crate::samples::{self, MAX_TICKS};

const START: &str = "#replay=1";

fn write(replay: &Replay) -> Option<String> {
    Link::write(replay, Tick(0), Some("")).ok()
}

pub fn run(input: &[u8]) {
    let text = match str::from_utf8(input) {
        Ok(text) if Link::is_in(text) => text.into(),
        _ => {
            let packed = miniz_oxide::deflate::compress_to_vec(input, 0);
            let bytes = postcard::to_stdvec(&(&packed, (xxh3_64(&packed) as u32).to_le_bytes()));
            format!("{START}{}", BASE64.encode(bytes.unwrap()))
        }
    };
    // A changed state seldom gives the last checksum, but it has been played by then.
    let Ok(replay) = Link::read(&text).and_then(Link::play) else {
        return;
    };
    if let Some(again) = write(&replay) {
        assert_eq!(
            Link::read(&again).unwrap().play().unwrap().rows(),
            replay.rows()
        );
    }
    if replay.rows().len() <= MAX_TICKS {
        crate::replay::watch(Replay::from_bytes(&replay.to_bytes()).unwrap());
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let parts = samples::replays().into_iter().flat_map(|whole| {
        [0, whole.end().0 / 2].map(|from| whole.stretch(Tick(from), Tick(from + 150)))
    });
    let links = parts.flatten().filter_map(|part| write(&part));
    let with_body = |link: String| {
        let bytes = BASE64.decode(&link[START.len()..link.len() - 1]).unwrap();
        let packed: &[u8] = postcard::from_bytes(&bytes).unwrap();
        [
            miniz_oxide::inflate::decompress_to_vec(packed).unwrap(),
            link.into_bytes(),
        ]
    };
    links.flat_map(with_body).collect()
}
