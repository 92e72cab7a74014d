//! Tuning files: TOML, with a `name = value` line for each number to change.

use std::collections::BTreeMap;
use std::fmt::Write;

use toml::de::{DeTable, DeValue};

use super::reading::{
    Mistake, decode, expected, find_parameter, line_at, set_parameter, without_marks,
};
use crate::sim::Tuning;

/// The largest tuning file that is read. The whole table, with its comments, takes a quarter of it,
/// or half in UTF-16.
pub const MAX_TUNING_BYTES: u64 = 64 << 10;

/// Why a tuning file cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum TuningError {
    #[error("larger than the limit of {} KiB for a tuning file", MAX_TUNING_BYTES >> 10)]
    TooLarge,
    #[error("line {line}: {mistake}")]
    Line { line: usize, mistake: String },
}

fn at(line: usize) -> impl Fn(Mistake) -> TuningError {
    move |mistake| TuningError::Line { line, mistake }
}

/// The standard tuning of the current rules, with the changes in a tuning file.
///
/// # Errors
/// At a line that is not TOML, or else at the first with a wrong name or value.
pub fn read_tuning(bytes: &[u8]) -> Result<Tuning, TuningError> {
    if bytes.len() as u64 > MAX_TUNING_BYTES {
        return Err(TuningError::TooLarge);
    }
    let text = decode(bytes).map_err(|(line, mistake)| at(line)(mistake))?;
    // Text that is pasted from a web page has non-breaking spaces, which TOML does not allow.
    let text = &without_marks(&text).replace('\u{a0}', " ");
    let table = DeTable::parse(text).map_err(|error| not_toml(text, &error))?;
    let mut entries = Vec::from_iter(table.get_ref());
    entries.sort_by_key(|(name, _)| name.span().start);

    let (mut tuning, mut given) = (Tuning::default(), BTreeMap::new());
    for (name, value) in entries {
        let line = line_at(text.as_bytes(), name.span().start);
        let parameter = find_parameter(Some(name.get_ref())).map_err(at(line))?;
        if let Some(first) = given.insert(parameter.name(), line) {
            let name = parameter.name();
            let mistake = format!("expected `{name}` once, but line {first} has it too");
            return Err(at(line)(mistake));
        }
        let word = match value.get_ref() {
            DeValue::Integer(number) => number.to_string(),
            DeValue::Float(number) => number.to_string(),
            DeValue::Table(_) => "a table".into(),
            _ => text[value.span()].into(),
        };
        set_parameter(parameter, Some(&word), &mut tuning).map_err(at(line))?;
    }
    Ok(tuning)
}

/// The whole table as a tuning file, with each value's meaning and range. It must be valid.
pub fn tuning_to_toml(tuning: &Tuning) -> String {
    let mut text = String::from(
        "# Dragback's tuning, for --tuning FILE. A value that is left out is the standard one.\n\
         # A name ends in its unit: _m metres, _mps metres a second, _mps2 metres a second squared,\n\
         # _cos the cosine of an angle, _ticks sixtieths of a second.\n",
    );
    for parameter in Tuning::parameters() {
        let (meaning, setting) = (parameter.meaning(), parameter.get(tuning));
        let setting = format!("{} = {setting}", parameter.name());
        writeln!(text, "\n# {meaning}\n{setting:35} # {parameter}").expect("a string has room");
    }
    text
}

fn not_toml(text: &str, error: &toml::de::Error) -> TuningError {
    let line = line_at(text.as_bytes(), error.span().map_or(0, |span| span.start));
    let found = text.lines().nth(line - 1).map(str::trim);
    let mistake = expected("a line such as `run_mps = 7.5`", found);
    at(line)(format!("{mistake} ({})", error.message()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::{Ticks, fx};

    fn read(text: &str) -> Result<Tuning, String> {
        read_tuning(text.as_bytes()).map_err(|error| error.to_string())
    }

    #[test]
    fn the_printed_table_reads_back_exactly_and_so_does_each_end_of_each_range() {
        let [standard, mut least, mut most] = [(); 3].map(|()| Tuning::default());
        for parameter in Tuning::parameters() {
            parameter
                .set(&mut least, *parameter.range().start())
                .unwrap();
            parameter.set(&mut most, *parameter.range().end()).unwrap();
        }
        for tuning in [standard, least, most] {
            assert_eq!(read(&tuning_to_toml(&tuning)), Ok(tuning));
        }
    }

    #[test]
    fn an_untidy_file_reads_as_the_clean_one_does() {
        let changed = Tuning {
            run_mps: fx!(7.1),
            stamina_ticks: Ticks(1000),
            ..Tuning::default()
        };
        for text in [
            "run_mps = 7.1\nstamina_ticks = 1000\n",
            "\u{feff}run_mps = 7.1\r\nstamina_ticks = 1000\r\n",
            "\n\n \tRUN_MPS=7.10  # faster\n\n\"Stamina_Ticks\"  =\t1_000 ",
            "run_mps =\u{a0}7.1\nstamina_ticks\u{a0}= 1000",
            "stamina_ticks = 1000.0\nrun_mps = +0.71e1",
        ] {
            assert_eq!(read(text).as_ref(), Ok(&changed), "{text:?}");
        }
        assert_eq!(read("# nothing\n"), Ok(Tuning::default()));
    }

    #[test]
    fn the_whole_table_reads_back_as_powershell_saves_it_and_a_cut_one_is_refused() {
        let tuning = Tuning {
            run_mps: fx!(7.1),
            ..Tuning::default()
        };
        let text = format!("\u{feff}{}", tuning_to_toml(&tuning).replace('\n', "\r\n"));
        let bytes = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
        assert_eq!(read_tuning(&bytes), Ok(tuning));
        let error = read_tuning(&bytes[..101]).unwrap_err().to_string();
        assert!(error.starts_with("line 1: expected UTF-8"), "{error}");
    }

    #[test]
    fn a_mistake_gets_its_line_and_cause() {
        for (line, cause) in [
            ("run_mph = 7", "found \"run_mph\": did you mean run_mps?"),
            ("xyzzy = 7", "found \"xyzzy\": `dragback tuning` lists them"),
            (
                "REACH_M = 2",
                "expected `reach_m` once, but line 1 has it too",
            ),
            ("reach_m = 2", "found \"reach_m = 2\" (duplicate key)"),
            ("run_mps = 10.01", "a number from 2 to 10, but"),
            ("run_mps = -7", "but found \"-7\""),
            ("run_mps = 1e99", "but found \"1e99\""),
            ("run_mps = nan", "but found \"nan\""),
            ("run_mps = true", "but found \"true\""),
            ("run_mps = '7'", "but found \"'7'\""),
            ("run_mps = fast", "but found \"run_mps = fast\""),
            ("run_mps = 7,5", "but found \"run_mps = 7,5\""),
            ("run_mps 7", "a line such as `run_mps = 7.5`"),
            ("[run_mps]", "but found \"a table\""),
            ("charge_ticks = 7.5", "a whole number from 6 to 120"),
        ] {
            let error = read(&format!("reach_m = 1\r\n\r\n{line}\r\na = 1")).unwrap_err();
            assert!(error.starts_with("line 3: "), "{error}");
            assert!(error.contains(cause), "{error}");
        }
        let error = read_tuning(b"\n# caf\xe9").unwrap_err().to_string();
        assert!(error.starts_with("line 2: expected UTF-8"), "{error}");
    }

    #[test]
    fn a_file_may_fill_the_limit_and_no_more() {
        let comment = "#".repeat(MAX_TUNING_BYTES as usize);
        assert_eq!(read(&comment), Ok(Tuning::default()));
        assert!(read(&(comment + "#")).unwrap_err().contains("64 KiB"));
    }
}
