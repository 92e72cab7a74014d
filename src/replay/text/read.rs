//! Reading the text form.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::reading::{Mistake, decode, expected, find_parameter, set_parameter, without_marks};
use super::words;
use crate::replay::{MAX_FILE_BYTES, Note, PlayError, Replay};
use crate::roster::{Kit, MachineId, Name, Occupant, Person, Roster};
use crate::sim::{
    Character, Course, CourseError, Input, Level, MAX_TICKS, Mode, Options, Row, Rules, Seat,
    Setup, State, Team, Track, Trial, Tuning,
};

/// The settings that a trial fixes.
const MATCH_ONLY: [&str; 7] = [
    "size",
    "seconds",
    "overtime",
    "goal-limit",
    "mode",
    "bots",
    "kick-off",
];

/// The rules of a script that names none. They do not follow the current ones, because a script's
/// inputs only make sense under the rules that it was written for.
const UNNAMED_RULES: Rules = Rules::V1;

/// Why a script cannot be read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum TextError {
    #[error("larger than the limit of {} MiB for a script", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("already a replay file, not its text form")]
    Binary,
    #[error("no inputs: expected a line such as `seat 0`, and then runs such as `30 right sprint`")]
    Empty,
    #[error("line {line}: {mistake}")]
    Line { line: usize, mistake: String },
    #[error("an excerpt has no text form, because a script starts from the kick-off")]
    Excerpt,
    #[error(transparent)]
    Play(#[from] PlayError),
}

/// A script, played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Imported {
    /// Marked as tool-assisted.
    pub replay: Replay,
    /// The state after its last row.
    pub end: State,
    /// How many of the script's ticks came after the end of the match, and were left out.
    pub ticks_left_out: u32,
}

fn at(line: usize) -> impl Fn(Mistake) -> TextError {
    move |mistake| TextError::Line { line, mistake }
}

/// The words of a line that have yet to be read.
struct Tokens<'a>(std::iter::Peekable<std::str::SplitWhitespace<'a>>);

impl Tokens<'_> {
    fn number<T: FromStr + PartialOrd + Display>(
        &mut self,
        range: RangeInclusive<T>,
    ) -> Result<T, Mistake> {
        let word = self.0.next();
        let number = word.and_then(|word| word.parse().ok());
        number.filter(|n| range.contains(n)).ok_or_else(|| {
            let (least, most) = range.into_inner();
            expected(format_args!("a whole number from {least} to {most}"), word)
        })
    }

    fn limit<T: FromStr + PartialOrd + Display>(
        &mut self,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>, Mistake> {
        match self.0.next_if(|word| word.eq_ignore_ascii_case("none")) {
            Some(_) => Ok(None),
            None => self.number(range).map(Some),
        }
    }

    /// The next word, if it is one of `choices`.
    fn take<T: Display + Copy>(&mut self, choices: &[T]) -> Option<T> {
        let word = self.0.peek()?;
        let is_it = |choice: &&T| choice.to_string().eq_ignore_ascii_case(word);
        let choice = *choices.iter().find(is_it)?;
        self.0.next().map(|_| choice)
    }

    fn choice<T: Display + Copy>(&mut self, choices: &[T]) -> Result<T, Mistake> {
        self.take(choices).ok_or_else(|| {
            let names = Vec::from_iter(choices.iter().map(T::to_string)).join(", ");
            expected(format_args!("one of {names}"), self.0.next())
        })
    }

    fn end(&mut self, what: &str) -> Result<(), Mistake> {
        (self.0.next()).map_or(Ok(()), |word| Err(expected(what, Some(word))))
    }
}

/// One `seat` line, and the runs under it.
struct SeatScript {
    line: usize,
    seat: Seat,
    team: Option<Team>,
    place: Option<u8>,
    character: Option<Character>,
    name: Option<Name>,
    inputs: Vec<Input>,
}

struct Script {
    rules: Rules,
    /// The line on which each thing was set.
    given: BTreeMap<String, usize>,
    trial: Option<Trial>,
    /// The lines of a course's file, each with its number in the script.
    course: Vec<(usize, String)>,
    options: Options,
    seed: u64,
    kick_off: Option<Team>,
    tuning: Tuning,
    roster: Roster,
    lanes: Vec<SeatScript>,
}

impl Replay {
    /// Plays a script.
    ///
    /// # Errors
    /// At its first mistake.
    pub fn from_text(bytes: &[u8]) -> Result<Imported, TextError> {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(TextError::TooLarge);
        } else if bytes.starts_with(crate::replay::file::MAGIC) {
            return Err(TextError::Binary);
        }
        let text = decode(bytes).map_err(|(line, mistake)| at(line)(mistake))?;
        let lines = without_marks(&text)
            .lines()
            .flat_map(|line| line.split('\r'));
        // The rules are found first, because they give the defaults that other lines change.
        let rules = lines.clone().find_map(named_rules);
        let mut script = Script::new(rules.unwrap_or(UNNAMED_RULES));
        for (number, line) in (1..).zip(lines) {
            script.read(number, line).map_err(at(number))?;
        }
        script.play()
    }
}

/// Splits a line into its words and the name in quotes after them, and drops its comment.
fn split(line: &str) -> Result<(Tokens<'_>, Option<Name>), Mistake> {
    let (words, rest) = line.split_at(line.find(['#', '"']).unwrap_or(line.len()));
    let words = Tokens(words.split_whitespace().peekable());
    if !rest.starts_with('"') {
        return Ok((words, None));
    }
    let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
    let Some(Ok(name)) = strings.next() else {
        return Err(expected("a name between double quotes", Some(rest)));
    };
    let after = rest[strings.byte_offset()..].trim();
    if !after.is_empty() && !after.starts_with('#') {
        return Err(expected("nothing after the name", Some(after)));
    }
    let name = name.parse::<Name>().map_err(|error| error.to_string())?;
    Ok((words, Some(name)))
}

/// The rules that `line` names, if it is a `rules` line.
fn named_rules(line: &str) -> Option<Rules> {
    let (mut line, _) = split(line).ok()?;
    line.take(&["rules"])?;
    line.take(Rules::ALL)
}

impl Script {
    fn new(rules: Rules) -> Self {
        Self {
            rules,
            given: BTreeMap::new(),
            trial: None,
            course: Vec::new(),
            options: Options::standard(rules),
            seed: 0,
            kick_off: None,
            tuning: Tuning::standard(rules),
            roster: Roster::default(),
            lanes: Vec::new(),
        }
    }

    fn read(&mut self, number: usize, line: &str) -> Result<(), Mistake> {
        if let Some((word, rest)) = line.trim_start().split_once(char::is_whitespace)
            && word.eq_ignore_ascii_case("course")
        {
            self.course.push((number, format!("{rest}\n")));
            return Ok(());
        }
        let (mut line, name) = split(line)?;
        let is_run = |word: &&str| word.starts_with(|c: char| c.is_ascii_digit());
        match (line.take(&["seat"]), name) {
            (Some(_), name) => self.read_seat(number, line, name),
            (None, Some(_)) => Err("expected a name only at the end of a `seat` line".into()),
            _ if line.0.peek().is_some_and(is_run) => self.read_run(line),
            _ => match line.0.next() {
                Some(word) => self.read_setting(number, word, line),
                None => Ok(()),
            },
        }
    }

    fn give(&mut self, what: String, line: usize) -> Result<(), Mistake> {
        match self.given.insert(what.clone(), line) {
            Some(first) => Err(format!(
                "expected `{what}` once, but line {first} has it too"
            )),
            None => Ok(()),
        }
    }

    fn read_setting(&mut self, number: usize, word: &str, mut line: Tokens) -> Result<(), Mistake> {
        let (mut key, options) = (word.to_ascii_lowercase(), &mut self.options);
        match key.as_str() {
            "rules" => _ = line.choice(Rules::ALL)?,
            "trial" => self.trial = Some(line.choice(&Trial::ALL)?),
            "size" => options.size = line.number(1..=5)?,
            "seconds" => options.seconds = line.number(1..=3600)?,
            "overtime" => options.overtime_seconds = line.limit(0..=u16::MAX)?,
            "goal-limit" => options.goal_limit = line.limit(1..=u8::MAX)?,
            "mode" => options.mode = line.choice(&Mode::ALL)?,
            "bots" => options.bots = line.choice(&Level::ALL)?,
            "kick-off" => self.kick_off = Some(line.choice(&Team::ALL)?),
            "seed" => self.seed = line.number(0..=u64::MAX)?,
            "kits" => {
                for team in Team::ALL {
                    self.roster.kits[team.index()] = line.choice(&Kit::choices(team))?;
                }
            }
            "tune" => key = format!("tune {}", self.read_tuning(&mut line)?),
            _ => {
                let keys = MATCH_ONLY.join(", ");
                let what = format!(
                    "a number of ticks, seat, rules, trial, course, {keys}, seed, kits or tune"
                );
                return Err(expected(what, Some(word)));
            }
        }
        line.end("the end of the line")?;
        self.give(key, number)
    }

    fn read_tuning(&mut self, line: &mut Tokens) -> Result<&'static str, Mistake> {
        let word = line.0.next();
        let parameter = find_parameter(word)?;
        set_parameter(parameter, line.0.next(), &mut self.tuning)?;
        Ok(parameter.name())
    }

    fn read_seat(
        &mut self,
        number: usize,
        mut line: Tokens,
        name: Option<Name>,
    ) -> Result<(), Mistake> {
        let seat = Seat::try_from(line.number(0..=9)?).map_err(|error| error.to_string())?;
        let team = line.take(&Team::ALL);
        let place = line.take(&["place"]).map(|_| line.number(0..=4));
        self.lanes.push(SeatScript {
            line: number,
            seat,
            team,
            place: place.transpose()?,
            character: line.take(&Character::ALL),
            name,
            inputs: Vec::new(),
        });
        line.end("a team, `place N`, a character or a name in double quotes, in that order")?;
        self.give(format!("seat {seat}"), number)
    }

    fn read_run(&mut self, mut line: Tokens) -> Result<(), Mistake> {
        let lane = self.lanes.last_mut();
        let lane = lane.ok_or("expected a line such as `seat 0` before the first run")?;
        let ticks = lane.inputs.len() + line.number(0..=MAX_TICKS as usize)?;
        if ticks > MAX_TICKS as usize {
            return Err(format!("expected at most {MAX_TICKS} ticks in a seat"));
        }
        let input = words::read_words(line.0)?;
        lane.inputs.resize(ticks, input);
        Ok(())
    }

    fn track(&self) -> Result<Option<Track>, TextError> {
        let Some(&(first, _)) = self.course.first() else {
            return Ok(self.trial.map(Track::from));
        };
        let text = String::from_iter(self.course.iter().map(|it| it.1.as_str()));
        match text.parse::<Course>() {
            _ if self.trial.is_some() => Err(at(first)("expected no `course` in a `trial`".into())),
            Ok(course) => Ok(Some(course.into())),
            Err(CourseError::Line { line, mistake }) => Err(at(self.course[line - 1].0)(mistake)),
            Err(error) => Err(at(first)(error.to_string())),
        }
    }

    fn setup(&self) -> Result<Setup, TextError> {
        let mut setup = match self.track()? {
            Some(trial) => {
                let given = |key: &&'static str| Some((*self.given.get(*key)?, *key));
                if let Some((line, key)) = MATCH_ONLY.iter().filter_map(given).min() {
                    return Err(at(line)(format!("expected no `{key}` in a trial")));
                }
                Setup::for_trial_under(self.rules, trial)
            }
            None => Setup::under(self.rules, self.options, self.seed)
                .expect("each option was read in range"),
        };
        (setup.seed, setup.tuning) = (self.seed, self.tuning.clone());
        setup.set_first_kick_off(self.kick_off.unwrap_or(setup.first_kick_off()));

        let mut last_change = 1;
        for lane in &self.lanes {
            let (seat, seats, before) = (lane.seat, setup.seats().count(), setup.clone());
            if seat.index() >= seats {
                let mistake = format!("expected a seat below {seats}, but found {seat}");
                return Err(at(lane.line)(mistake));
            }
            let place = lane.place.unwrap_or(setup.place(seat));
            setup.set_place(seat, lane.team.unwrap_or(setup.team(seat)), place);
            setup.set_character(seat, lane.character.unwrap_or(setup.character(seat)));
            if setup != before {
                last_change = lane.line;
            }
        }
        let checked = setup.validate().map_err(|error| error.to_string());
        checked.map(|()| setup).map_err(at(last_change))
    }

    fn play(mut self) -> Result<Imported, TextError> {
        let setup = self.setup()?;
        let ticks = self.lanes.iter().map(|lane| lane.inputs.len()).max();
        let ticks = ticks.ok_or(TextError::Empty)?;
        for lane in &mut self.lanes {
            let machine = MachineId(0);
            if let Some(name) = lane.name.take() {
                self.roster.seats[lane.seat.index()] = Occupant::Present(Person { name, machine });
            }
        }
        let mut replay = Replay::new(setup);
        replay.note(Note::ToolAssisted);
        replay.note(Note::Roster(Box::new(self.roster)));
        let end = replay.fill((0..ticks).map(|tick| {
            let mut row = Row::default();
            for lane in &self.lanes {
                row[lane.seat] = lane.inputs.get(tick).copied().unwrap_or_default();
            }
            row
        }));
        Ok(Imported {
            replay,
            end,
            ticks_left_out: ticks as u32 - end.tick.0,
        })
    }
}
