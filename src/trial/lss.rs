//! Splits as LiveSplit stores them: an `.lss` file.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{Bests, RunResult, checkpoint_names};
use crate::sim::{TICKS_PER_SECOND, Ticks, Track};

type Xml = Writer<Vec<u8>>;

impl Bests {
    /// The personal best and the best segments, as an `.lss` file.
    pub fn to_lss(&self, runner: Option<&str>) -> String {
        document(self, self.trial.title(), runner)
    }
}

impl RunResult {
    /// This run, as far as it got, as an `.lss` file. Its category says if it is not standard.
    pub fn to_lss(&self, runner: Option<&str>) -> String {
        let bests = Bests {
            splits: self.splits().to_vec(),
            ..Bests::of(self)
        };
        let caveat = if self.is_standard() {
            ""
        } else {
            " (not standard)"
        };
        document(&bests, &[self.trial().title(), caveat].concat(), runner)
    }
}

fn document(bests: &Bests, category: &str, runner: Option<&str>) -> String {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    let declaration = Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None));
    let written = xml.write_event(declaration).and_then(|()| {
        let root = xml
            .create_element("Run")
            .with_attribute(("version", "1.8.0"));
        root.write_inner_content(|xml| write_run(xml, bests, category, runner))?;
        Ok(())
    });
    written.expect("writing to memory does not fail");
    String::from_utf8_lossy(xml.get_ref()).into_owned() + "\n"
}

fn write_run(xml: &mut Xml, bests: &Bests, category: &str, runner: Option<&str>) -> io::Result<()> {
    xml.create_element("GameIcon").write_empty()?;
    write_text(xml, "GameName", "Dragback")?;
    write_text(xml, "CategoryName", category)?;
    write_within(xml, "Metadata", |xml| {
        // Some of these elements are empty. They are written because LiveSplit's own files always
        // have them.
        (xml.create_element("Run").with_attribute(("id", ""))).write_empty()?;
        (xml.create_element("Platform")
            .with_attribute(("usesEmulator", "False")))
        .write_empty()?;
        xml.create_element("Region").write_empty()?;
        xml.create_element("Variables").write_empty()?;
        let Some(runner) = runner else { return Ok(()) };
        write_within(xml, "CustomVariables", |xml| {
            let variable = xml
                .create_element("Variable")
                .with_attribute(("name", "Runner"));
            variable.write_text_content(writable(runner))?;
            Ok(())
        })
    })?;
    write_text(xml, "Offset", "00:00:00")?;
    write_text(xml, "AttemptCount", "0")?;
    xml.create_element("AttemptHistory").write_empty()?;
    write_within(xml, "Segments", |xml| {
        segment_names(&bests.trial)
            .enumerate()
            .try_for_each(|(index, name)| {
                let (split, best) = (bests.splits.get(index), bests.segments.get(index));
                write_within(xml, "Segment", |xml| write_segment(xml, &name, split, best))
            })
    })?;
    xml.create_element("AutoSplitterSettings").write_empty()?;
    Ok(())
}

/// In the tour, each course is a section in the notation of LiveSplit's subsplits.
fn segment_names(trial: &Track) -> impl Iterator<Item = String> {
    let named = trial.checkpoints().zip(checkpoint_names(trial));
    named.map(move |((course, index), name)| match trial.courses() {
        [_] => name,
        _ if index + 1 < course.checkpoints.len() => format!("-{name}"),
        _ => format!("{{{}}}{name}", course.title),
    })
}

fn write_segment(
    xml: &mut Xml,
    name: &str,
    split: Option<&Ticks>,
    best: Option<&Ticks>,
) -> io::Result<()> {
    write_text(xml, "Name", name)?;
    xml.create_element("Icon").write_empty()?;
    write_within(xml, "SplitTimes", |xml| {
        let element = xml
            .create_element("SplitTime")
            .with_attribute(("name", "Personal Best"));
        element.write_inner_content(|xml| write_time(xml, split))?;
        Ok(())
    })?;
    write_within(xml, "BestSegmentTime", |xml| write_time(xml, best))?;
    xml.create_element("SegmentHistory").write_empty()?;
    Ok(())
}

/// Writes the clock under both timing methods, so that it shows whichever one a layout uses.
fn write_time(xml: &mut Xml, time: Option<&Ticks>) -> io::Result<()> {
    /// LiveSplit counts in tenths of a microsecond.
    const PARTS: u32 = 10_000_000;
    let Some(&Ticks(ticks)) = time else {
        return Ok(());
    };
    let seconds = u32::from(ticks) / TICKS_PER_SECOND;
    let parts = (u32::from(ticks) % TICKS_PER_SECOND * PARTS).div_ceil(TICKS_PER_SECOND);
    let text = format!("00:{:02}:{:02}.{parts:07}", seconds / 60, seconds % 60);
    write_text(xml, "RealTime", &text)?;
    write_text(xml, "GameTime", &text)
}

/// `text` without the characters that XML has no way to write, escaped or not.
fn writable(text: &str) -> BytesText<'static> {
    let is_unwritable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    BytesText::new(&text.replace(is_unwritable, "")).into_owned()
}

fn write_text(xml: &mut Xml, tag: &str, text: &str) -> io::Result<()> {
    (xml.create_element(tag).write_text_content(writable(text))).map(drop)
}

fn write_within(
    xml: &mut Xml,
    tag: &str,
    content: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    xml.create_element(tag)
        .write_inner_content(content)
        .map(drop)
}
