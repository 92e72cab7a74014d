//! Replay files. An input is either a whole file or its raw sections. For raw sections, this adds
//! the headers, deflates rows and states, and fills in the right checksums, because the fuzzer
//! could not get past those by chance.

use std::hint::black_box;
use std::io;
use std::sync::LazyLock;

use dragback::replay::{
    Analysis, Audit, Divergence, FORMAT_VERSION, Frame, Note, RecordedStates, Replay,
};
use dragback::sim::{RULES_VERSION, State, Tick, Trial, step};
use dragback::trial::Ghost;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib;
use xxhash_rust::xxh3::xxh3_64;

use crate::parts;
use crate::samples::{self, MAX_TICKS};

const MAGIC: &[u8] = b"DRAGBACK";
/// A raw section of rows. This part has the first tick and the ticks between checksums, and the
/// next three parts are the columns.
const RAW_ROWS: &[u8; 4] = b"rows";
/// A raw desync note: its tick, and then the bytes of its states.
const RAW_STATES: &[u8; 4] = b"note";

static SAMPLES: LazyLock<Vec<Replay>> = LazyLock::new(samples::replays);

/// A section of rows, as `docs/replay-format.md` gives it.
type Rows = (u32, Vec<(u32, [u8; 8])>, [Vec<u8>; 3]);

pub fn run(input: &[u8]) {
    let Ok(replay) = Replay::from_bytes(&file(input)).map_err(|error| error.to_string()) else {
        return;
    };
    black_box(Audit::of(&replay).to_string());
    if replay.rows().len() <= MAX_TICKS {
        assert_eq!(Replay::from_bytes(&replay.to_bytes()).unwrap(), replay);
        diff(&replay);
        watch(replay);
    }
}

/// Compares a replay with the sample that it is likely to have come from.
fn diff(replay: &Replay) {
    let origin = SAMPLES.iter().find(|it| it.setup() == replay.setup());
    let origin = RecordedStates::new(origin.unwrap_or(&SAMPLES[0])).unwrap();
    if let Ok(recorded) = RecordedStates::new(replay) {
        let divergence = Divergence::between([&recorded, &origin]);
        black_box((divergence.to_string(), serde_json::json!(divergence)));
    }
}

/// Does what the viewer and the commands do with a replay.
pub fn watch(replay: Replay) {
    let Ok(analysis) = Analysis::new(replay) else {
        return;
    };
    let (replay, end) = (analysis.replay(), analysis.replay().end());
    let last = analysis.timeline.seek(end);
    (Frame::new(&last, replay.setup(), &[]).write(&mut io::sink())).unwrap();
    for &(tick, _) in analysis.highlights.iter().take(4) {
        black_box((
            analysis.timeline.seek(tick),
            analysis.contest_before(tick, 60),
        ));
    }
    let half = replay.taken_over(Tick(end.0.midpoint(replay.start().0)), Trial::RUNNER);
    Replay::from_bytes(&half.to_bytes()).unwrap();
    if !replay.is_excerpt() {
        Replay::from_text(replay.to_text().unwrap().as_bytes()).unwrap();
    }
    if let Ok(ghost) = Ghost::new(replay.clone()) {
        black_box(ghost.result().to_lss(None));
    }
}

fn file(input: &[u8]) -> Vec<u8> {
    if input.starts_with(MAGIC) {
        return input.into();
    }
    let unchecked = assemble(input, &[]);
    let replay = Replay::from_bytes(&unchecked).ok();
    let Some(replay) = replay.filter(|replay| replay.rows().len() <= MAX_TICKS) else {
        return unchecked;
    };
    let mut state = State::new(replay.setup());
    let mut checksums = vec![state.checksum()];
    for row in replay.rows() {
        if !state.is_over() {
            step(&mut state, replay.setup(), row);
            checksums.push(state.checksum());
        }
    }
    assemble(input, &checksums)
}

/// Builds a file from raw sections. `checksums` has the state's at each tick, as far as is known.
fn assemble(input: &[u8], checksums: &[u64]) -> Vec<u8> {
    let mut file = [
        MAGIC,
        &FORMAT_VERSION.to_le_bytes(),
        &RULES_VERSION.to_le_bytes(),
    ]
    .concat();
    let mut parts = parts::split(input).into_iter();
    while let Some((tag, body)) = parts.next().and_then(<[u8]>::split_first_chunk) {
        let packed = match tag {
            RAW_ROWS => pack_rows(body, &mut parts, checksums).map(|body| (b"ROWS", body)),
            RAW_STATES => pack_states(body).map(|body| (b"NOTE", body)),
            _ => None,
        };
        let (tag, body) = packed.unwrap_or((tag, body.into()));
        write_section(&mut file, tag, &body);
    }
    file
}

fn pack_rows<'a>(
    bare: &[u8],
    columns: &mut impl Iterator<Item = &'a [u8]>,
    checksums: &[u64],
) -> Option<Vec<u8>> {
    let (from, gaps): (u32, Vec<u32>) = postcard::from_bytes(bare).ok()?;
    let mut tick = from as usize;
    let check = |ticks| {
        tick += ticks as usize;
        (ticks, checksums.get(tick).unwrap_or(&0).to_le_bytes())
    };
    let columns = [(); 3].map(|()| compress_to_vec_zlib(columns.next().unwrap_or(&[]), 1));
    let rows: Rows = (from, gaps.into_iter().map(check).collect(), columns);
    postcard::to_stdvec(&rows).ok()
}

fn pack_states(bare: &[u8]) -> Option<Vec<u8>> {
    let (tick, states) = postcard::take_from_bytes::<Tick>(bare).ok()?;
    let states = postcard::to_stdvec(&compress_to_vec_zlib(states, 1)).ok()?;
    let (with, states) = (Vec::new(), postcard::from_bytes(&states).ok()?);
    postcard::to_stdvec(&(tick, Note::Desync { with, states })).ok()
}

fn write_section(file: &mut Vec<u8>, tag: &[u8; 4], body: &[u8]) {
    let check = |bytes: &[u8]| (xxh3_64(bytes) as u32).to_le_bytes();
    let head = [*tag, (body.len() as u32).to_le_bytes(), check(body)].concat();
    file.extend([&head, &check(&head)[..], body].concat());
}

/// The raw sections of `file`. A desync note keeps only its last two states.
fn disassemble(file: &[u8]) -> Vec<u8> {
    let (mut rest, mut parts) = (&file[MAGIC.len() + 4..], Vec::new());
    while let Some(head) = rest.split_off(..16) {
        let [tag, length, ..] = head.as_chunks::<4>().0 else {
            break;
        };
        let body = rest
            .split_off(..u32::from_le_bytes(*length) as usize)
            .unwrap();
        if tag == b"ROWS" {
            let (from, checks, columns): Rows = postcard::from_bytes(body).unwrap();
            let gaps = Vec::from_iter(checks.iter().map(|check| check.0));
            parts.push(postcard::to_extend(&(from, gaps), RAW_ROWS.to_vec()).unwrap());
            parts.extend(columns.map(|column| decompress_to_vec_zlib(&column).unwrap()));
        } else if let (b"NOTE", Ok((tick, Note::Desync { states, .. }))) =
            (tag, postcard::from_bytes::<(Tick, _)>(body))
        {
            let states = states.unpack().unwrap();
            let last = bytemuck::cast_slice(&states[states.len().saturating_sub(2)..]);
            let head = postcard::to_extend(&tick, RAW_STATES.to_vec()).unwrap();
            parts.push([&head[..], last].concat());
        } else {
            parts.push([tag, body].concat());
        }
    }
    parts::join(&parts)
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for replay in &*SAMPLES {
        let bare = disassemble(&replay.to_bytes());
        let rebuilt = Replay::from_bytes(&file(&bare)).unwrap();
        let [before, after] = [replay, &rebuilt].map(|it| RecordedStates::new(it).unwrap());
        assert_eq!(
            Divergence::between([&before, &after]),
            Divergence::Nothing { tick: replay.end() },
            "this target has fallen behind the format"
        );
        seeds.extend([bare, replay.to_bytes()]);
    }
    seeds
}
