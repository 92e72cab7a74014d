//! The replay file: a header, then tagged sections. `docs/replay-format.md` gives the layout.

mod columns;
pub(super) mod recorder;
mod stored_setup;

use std::io;
use std::path::Path;

use bytemuck::{Pod, Zeroable};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{CHECK_INTERVAL, Note, Replay};
use crate::sim::{MAX_TICKS, Rules, SetupError, Tick, UnknownRules};
use columns::Columns;
use stored_setup::StoredSetup;

/// The version of the file's layout.
pub const FORMAT_VERSION: u16 = 1;
/// The largest file that is read. The longest match of ten players mashing keys is under 20 MiB.
pub const MAX_FILE_BYTES: u64 = 32 << 20;
/// The most notes in a file. There is a limit because a note is far larger in memory than on disk.
pub(super) const MAX_NOTES: usize = 10_000;
/// The most checksums in a file, which bounds the work of inflating it. The longest match has
/// 3,600.
const MAX_CHECKS: usize = 10_000;
/// A section holds a minute of rows. A longer one would pack hardly better, and a truncated file
/// would lose more.
const CHECKS_PER_SECTION: usize = 30;

pub(super) const MAGIC: &[u8; 8] = b"DRAGBACK";
const SETUP: [u8; 4] = *b"SETU";
const ROWS: [u8; 4] = *b"ROWS";
const NOTE: [u8; 4] = *b"NOTE";
/// Notes on the result have a tag of their own, which a reader that does not know them can skip.
const RESULT_NOTE: [u8; 4] = *b"RSLT";

/// Why a file cannot be read as a replay.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a Dragback replay")]
    Foreign,
    #[error("larger than the limit of {} MiB for a replay", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("file format {0}, but this version of Dragback reads format {FORMAT_VERSION}")]
    Format(u16),
    #[error(transparent)]
    Rules(#[from] UnknownRules),
    #[error("cut off before the end of the match's setup")]
    NoSetup,
    #[error("bad setup: {0}")]
    Setup(SetupError),
    #[error("damaged at byte {offset}, after tick {}: {cause}", .after.0)]
    Damaged {
        offset: usize,
        after: Tick,
        cause: &'static str,
    },
}

/// What precedes a section's body. Numbers are little-endian.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Head {
    tag: [u8; 4],
    length: [u8; 4],
    body_check: [u8; 4],
    /// A checksum of the fields above. Without it, a damaged length would look like a truncated
    /// file.
    head_check: [u8; 4],
}

impl Head {
    fn new(tag: [u8; 4], body: &[u8]) -> Self {
        let mut head = Self {
            tag,
            length: (body.len() as u32).to_le_bytes(),
            body_check: check(body),
            head_check: [0; 4],
        };
        head.head_check = head.own_check();
        head
    }

    fn own_check(&self) -> [u8; 4] {
        check(&bytemuck::bytes_of(self)[..std::mem::offset_of!(Self, head_check)])
    }
}

fn check(bytes: &[u8]) -> [u8; 4] {
    (xxh3_64(bytes) as u32).to_le_bytes()
}

fn write_section(out: &mut Vec<u8>, tag: [u8; 4], value: &impl Serialize) {
    let body = postcard::to_stdvec(value).expect("a replay's parts have known lengths");
    out.extend(bytemuck::bytes_of(&Head::new(tag, &body)));
    out.extend(body);
}

/// A section's tag and body, or `None` where the file ends.
type Section<'a> = Option<([u8; 4], &'a [u8])>;

/// Takes one section off the front of `rest`. One that is cut off is where the file ends.
fn read_section<'a>(rest: &mut &'a [u8]) -> Result<Section<'a>, &'static str> {
    let Some(head) = rest.split_off(..size_of::<Head>()) else {
        return Ok(None);
    };
    let head: &Head = bytemuck::from_bytes(head);
    if head.head_check != head.own_check() {
        return Err("a section's header fails its check");
    }
    match rest.split_off(..u32::from_le_bytes(head.length) as usize) {
        Some(body) if check(body) != head.body_check => Err("a section fails its check"),
        body => Ok(body.map(|body| (head.tag, body))),
    }
}

fn decode<T: DeserializeOwned>(body: &[u8]) -> Result<T, &'static str> {
    postcard::from_bytes(body).map_err(|_| "a section does not hold what its tag says")
}

/// The body of a section of rows.
#[derive(Serialize, Deserialize)]
struct RowsSection {
    from: Tick,
    /// Each is a number of rows, and the state's checksum after them.
    checks: Vec<(u32, [u8; 8])>,
    rows: Columns,
}

/// How much of a replay is already in its file.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Written {
    setup: bool,
    checks: usize,
    notes: usize,
}

impl Replay {
    /// The bytes that bring a file holding `written` up to date.
    pub(super) fn bytes_after(&self, written: &mut Written) -> Vec<u8> {
        let mut out = Vec::new();
        if !written.setup {
            out.extend(MAGIC);
            out.extend(FORMAT_VERSION.to_le_bytes());
            out.extend(self.setup.rules().number().to_le_bytes());
            write_section(&mut out, SETUP, &StoredSetup::new(&self.setup));
        }
        // Notes go before rows, so that truncating a file cannot remove an "edited" note and keep
        // its rows.
        for note in &self.notes[written.notes..] {
            let is_on_result = matches!(note.1, Note::Signed(_) | Note::CutOff);
            write_section(
                &mut out,
                if is_on_result { RESULT_NOTE } else { NOTE },
                note,
            );
        }
        let (old, new) = self.checks.split_at(written.checks);
        let mut reached = old.last().map_or(Tick(0), |&(tick, _)| tick);
        for checks in new.chunks(CHECKS_PER_SECTION) {
            let from = reached;
            let since_last = |&(tick, checksum): &(Tick, u64)| {
                let last = std::mem::replace(&mut reached, tick);
                (tick.0 - last.0, checksum.to_le_bytes())
            };
            let checks = checks.iter().map(since_last).collect();
            let rows = Columns::new(&self.rows[from.0 as usize..reached.0 as usize]);
            write_section(&mut out, ROWS, &RowsSection { from, checks, rows });
        }
        *written = Written {
            setup: true,
            checks: self.checks.len(),
            notes: self.notes.len(),
        };
        out
    }

    /// The body of the setup's section.
    pub(super) fn setup_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(&StoredSetup::new(&self.setup)).expect("a setup has a known length")
    }

    /// The whole file, in its compact form.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.bytes_after(&mut Written::default())
    }

    /// Reads a replay file.
    ///
    /// # Errors
    /// As [`Replay::from_bytes`], or if the file cannot be read.
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        Self::from_bytes(&crate::store::read(path, MAX_FILE_BYTES + 1)?)
    }

    /// Reads a replay. One that was cut off, as by a crash, gives its whole sections.
    ///
    /// # Errors
    /// If the bytes are not a replay, are from a later version, or are damaged.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReadError> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(ReadError::Foreign)?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(ReadError::TooLarge);
        }
        let (&[f0, f1, r0, r1], mut rest) = rest.split_first_chunk().ok_or(ReadError::NoSetup)?;
        let rules = match u16::from_le_bytes([f0, f1]) {
            FORMAT_VERSION => Rules::try_from(u16::from_le_bytes([r0, r1]))?,
            format => return Err(ReadError::Format(format)),
        };

        let damaged_at = |rest: &[u8], after| {
            let offset = bytes.len() - rest.len();
            move |cause| ReadError::Damaged {
                offset,
                after,
                cause,
            }
        };
        let damaged = damaged_at(rest, Tick(0));
        let stored: StoredSetup = match read_section(&mut rest).map_err(damaged)? {
            Some((SETUP, body)) => decode(body).map_err(damaged)?,
            Some(_) => return Err(damaged("the first section is not the setup")),
            None => return Err(ReadError::NoSetup),
        };
        let setup = stored.into_setup(rules).map_err(ReadError::Setup)?;

        let mut replay = Self::new(setup);
        loop {
            let damaged = damaged_at(rest, replay.end());
            match read_section(&mut rest).map_err(damaged)? {
                Some((ROWS, body)) => replay.read_rows(body).map_err(damaged)?,
                Some((NOTE | RESULT_NOTE, body)) => replay.read_note(body).map_err(damaged)?,
                Some((SETUP, _)) => return Err(damaged("there is a second setup")),
                Some(_unknown_tag) => {}
                None => break,
            }
        }
        let end = replay.end();
        (replay.notes).retain(|(tick, note)| *tick <= end || note.is_alteration());
        Ok(replay)
    }

    fn read_rows(&mut self, body: &[u8]) -> Result<(), &'static str> {
        let RowsSection { from, checks, rows } = decode(body)?;
        if from != self.end() {
            return Err("rows are missing or out of order");
        }
        let is_spaced = |(ticks, _): &(u32, _)| (1..=CHECK_INTERVAL).contains(ticks);
        if !(1..=CHECKS_PER_SECTION).contains(&checks.len()) || !checks.iter().all(is_spaced) {
            return Err("an impossible number of rows");
        }
        let mut to = from;
        for (ticks, checksum) in checks {
            to.0 += ticks;
            self.checks.push((to, u64::from_le_bytes(checksum)));
        }
        if to.0 > MAX_TICKS || self.checks.len() > MAX_CHECKS {
            return Err("more rows than any match has");
        }
        let rows = rows.unpack((to.0 - from.0) as usize);
        self.rows
            .extend(rows.ok_or("a section does not inflate to the rows that it claims")?);
        Ok(())
    }

    fn read_note(&mut self, body: &[u8]) -> Result<(), &'static str> {
        if self.notes.len() == MAX_NOTES {
            return Err("too many notes");
        }
        self.notes.push(decode::<(Tick, Note)>(body)?);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bot::{Bots, Strategy, play_out};
    use crate::replay::PlayError;
    use crate::roster::{Kit, Roster};
    use crate::sim::{Level, Options, Row, Setup, State, step};

    fn short_match() -> Replay {
        let options = Options {
            size: 2,
            seconds: 6,
            overtime_seconds: Some(0),
            ..Options::default()
        };
        let setup = Setup::new(options, 7).unwrap();
        let (mut state, mut bots) = (State::new(&setup), Bots::default());
        let mut replay = Replay::new(setup.clone());
        while !state.is_over() {
            let mut row = Row::BOTS;
            bots.fill(&state, &setup, &mut row);
            step(&mut state, &setup, &row);
            replay.push(row, &state);
        }
        replay.note(Note::Roster(Box::default()));
        replay
    }

    #[test]
    fn a_replay_reads_back_the_same() {
        let replay = short_match();
        assert_eq!(Replay::from_bytes(&replay.to_bytes()).unwrap(), replay);
        assert!(replay.verify().unwrap().is_over());
    }

    /// The file as a recorder leaves it before the whistle: a section for each checksum.
    fn as_grown(replay: &Replay) -> Vec<u8> {
        let (mut growing, mut written) = (Replay::new(replay.setup.clone()), Written::default());
        let mut bytes = Vec::new();
        let grow = |state: &State, _: &_| {
            growing.push(replay.rows[state.tick.0 as usize - 1], state);
            bytes.extend(growing.bytes_after(&mut written));
        };
        replay.play(grow).unwrap();
        bytes
    }

    #[test]
    fn a_file_cut_at_any_byte_gives_its_whole_sections_or_a_clear_refusal() {
        let replay = short_match();
        cut_everywhere(&replay, &replay.to_bytes());
        cut_everywhere(&replay, &as_grown(&replay));
    }

    #[test]
    fn cutting_a_file_does_not_make_it_standard() {
        let mut replay = short_match();
        replay.note(Note::ToolAssisted);
        let bytes = replay.to_bytes();
        let cuts = (0..=bytes.len()).filter_map(|length| Replay::from_bytes(&bytes[..length]).ok());
        let with_rows: Vec<_> = cuts.filter(|part| part.end() > Tick(0)).collect();
        assert!(!with_rows.is_empty() && !with_rows.iter().any(Replay::is_standard));
    }

    #[test]
    fn endless_pauses_neither_spoil_a_file_nor_crowd_out_an_edit() {
        let (mut replay, pause) = (short_match(), Note::Paused { milliseconds: 1 });
        (0..MAX_NOTES).for_each(|_| replay.note(pause.clone()));
        replay.note(Note::ToolAssisted);
        replay.note(pause);
        assert!(
            !Replay::from_bytes(&replay.to_bytes())
                .unwrap()
                .is_standard()
        );
    }

    #[test]
    fn an_absurd_length_is_refused_before_anything_is_inflated() {
        let start = Replay::new(short_match().setup).to_bytes();
        for checks in [vec![(u32::MAX, [0; 8])], vec![(120, [0; 8]); 31], vec![]] {
            let (mut bytes, from) = (start.clone(), Tick(0));
            let rows = Columns::new(&[Row::default()]);
            write_section(&mut bytes, ROWS, &RowsSection { from, checks, rows });
            let error = Replay::from_bytes(&bytes).unwrap_err().to_string();
            assert!(error.ends_with("an impossible number of rows"), "{error}");
        }
    }

    #[test]
    fn a_file_longer_than_any_match_is_refused() {
        let mut replay = Replay::new(short_match().setup);
        replay.rows = vec![Row::default(); (MAX_TICKS + CHECK_INTERVAL) as usize];
        let ticks = (1..=MAX_TICKS / CHECK_INTERVAL + 1).map(|n| Tick(n * CHECK_INTERVAL));
        replay.checks = ticks.map(|tick| (tick, 0)).collect();
        let error = Replay::from_bytes(&replay.to_bytes()).unwrap_err();
        assert!(error.to_string().ends_with("more rows than any match has"));
    }

    #[test]
    fn five_a_side_takes_under_five_kilobytes_a_minute() {
        let options = Options {
            overtime_seconds: Some(0),
            ..Options::default()
        };
        let setup = Setup::new(options, 1).unwrap();
        let mut replay = Replay::new(setup.clone());
        let hard = [Strategy::Level(Level::Hard); 2];
        play_out(&setup, hard, |row, state, _| replay.push(*row, state));
        let bytes = replay.to_bytes();
        assert!(bytes.len() <= 3 * 5000, "{}", bytes.len());
        assert_eq!(Replay::from_bytes(&bytes).unwrap(), replay);
    }

    fn cut_everywhere(replay: &Replay, bytes: &[u8]) {
        let mut longest = None;
        for length in 0..=bytes.len() {
            match Replay::from_bytes(&bytes[..length]) {
                Ok(part) => {
                    assert!(replay.rows().starts_with(part.rows()));
                    assert!(Some(part.end()) >= longest);
                    longest = Some(part.end());
                }
                Err(ReadError::Foreign | ReadError::NoSetup) => assert_eq!(longest, None),
                Err(error) => panic!("cut at {length}: {error}"),
            }
        }
        assert_eq!(longest, Some(replay.end()));
    }

    #[test]
    fn a_flipped_bit_anywhere_is_noticed() {
        let bytes = short_match().to_bytes();
        for at in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[at] ^= 1 << (at % 8);
            assert!(Replay::from_bytes(&damaged).is_err(), "byte {at}");
        }
    }

    #[test]
    fn edited_rows_fail_at_the_next_checksum() {
        let mut replay = short_match();
        let from = CHECK_INTERVAL as usize;
        replay.rows[from..].fill(Row::default());
        let error = PlayError::Checksum(Tick(2 * CHECK_INTERVAL));
        assert_eq!(replay.verify(), Err(error));
    }

    #[test]
    fn rows_after_the_whistle_are_refused() {
        let mut replay = short_match();
        let whistle = replay.end();
        replay.rows.push(Row::default());
        assert_eq!(replay.verify(), Err(PlayError::PastWhistle(whistle)));
    }

    #[test]
    fn a_section_with_an_unknown_tag_is_skipped() {
        let replay = short_match();
        let mut bytes = replay.to_bytes();
        write_section(&mut bytes, *b"XTRA", &"from a later version");
        assert_eq!(Replay::from_bytes(&bytes).unwrap(), replay);
    }

    #[test]
    fn a_team_in_the_other_teams_kit_is_refused() {
        let mut replay = short_match();
        replay.note(Note::Roster(Box::new(Roster {
            kits: [Kit::Gold; 2],
            ..Roster::default()
        })));
        let read = Replay::from_bytes(&replay.to_bytes());
        assert!(matches!(read, Err(ReadError::Damaged { .. })));
    }

    #[test]
    fn a_setup_out_of_range_is_refused() {
        let mut replay = short_match();
        replay.setup.options.size = 200;
        let read = Replay::from_bytes(&replay.to_bytes());
        assert!(matches!(read, Err(ReadError::Setup(_))));
    }
}
