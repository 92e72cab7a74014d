//! What a run is of: one of the game's own time trials, or a course that someone made.

use std::fmt;
use std::sync::{Arc, LazyLock};

use serde::{Serialize, Serializer};

use super::Course;
use crate::sim::{Character, Options, Rules, Setup, TICKS_PER_SECOND, Team, Ticks};
use crate::sim::{Seat, named_enum};

/// The tour is this many courses, from the first.
const TOUR_COURSES: usize = 6;
/// Its bronze, silver and gold, in seconds.
const TOUR_MEDALS: [u16; 3] = [170, 95, 65];

/// In the order of [`Trial`]. A released layout never changes, because stored runs are played on it.
static COURSES: LazyLock<[Course; 12]> = LazyLock::new(|| {
    [
        include_str!("../../../courses/slalom.course"),
        include_str!("../../../courses/walls.course"),
        include_str!("../../../courses/targets.course"),
        include_str!("../../../courses/curl.course"),
        include_str!("../../../courses/keeper.course"),
        include_str!("../../../courses/gauntlet.course"),
        include_str!("../../../courses/hairpins.course"),
        include_str!("../../../courses/needle.course"),
        include_str!("../../../courses/pinball.course"),
        include_str!("../../../courses/sniper.course"),
        include_str!("../../../courses/ambush.course"),
        include_str!("../../../courses/counter.course"),
    ]
    .map(built_in)
});

fn built_in(text: &str) -> Course {
    text.parse().expect("the game's own courses are valid")
}

named_enum! {
    /// One of the game's own time trials.
    Trial {
        /// Dribbling.
        Slalom = "slalom",
        /// Wall passes.
        Walls = "walls",
        /// Placing a shot.
        Targets = "targets",
        /// Curling a shot.
        Curl = "curl",
        /// Scoring.
        Keeper = "keeper",
        /// The dragback.
        Gauntlet = "gauntlet",
        /// Those six courses, one after another.
        Tour = "tour",
        /// Tight turns.
        Hairpins = "hairpins",
        /// Narrow gates.
        Needle = "needle",
        /// Exact wall passes.
        Pinball = "pinball",
        /// Long shots.
        Sniper = "sniper",
        /// Late dragbacks.
        Ambush = "ambush",
        /// Every move.
        Counter = "counter",
    }
}

impl Trial {
    /// The only seat in a run.
    pub const RUNNER: Seat = Seat(0);
    /// A run is abandoned when its clock reaches this.
    pub const TIME_LIMIT: Ticks = Ticks(600 * TICKS_PER_SECOND as u16);

    /// Its courses, in the order that they are run.
    pub fn courses(self) -> &'static [Course] {
        match self as usize {
            TOUR_COURSES => &COURSES[..TOUR_COURSES],
            number => std::slice::from_ref(&COURSES[number - usize::from(number > TOUR_COURSES)]),
        }
    }
}

/// What a run is of. It is shown as a trial's name, or a course's title.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Track {
    /// One that every copy of the game has.
    BuiltIn(Trial),
    /// One that travels in each replay of it.
    Custom(Arc<Course>),
}

impl Track {
    /// A ball and a keeper, for as long as a run may last.
    pub fn free_play() -> Self {
        built_in(include_str!("../../../courses/free-play.course")).into()
    }

    /// Its courses, in the order that they are run.
    pub fn courses(&self) -> &[Course] {
        match self {
            Self::BuiltIn(trial) => trial.courses(),
            Self::Custom(course) => std::slice::from_ref(course),
        }
    }

    /// Its course, unless it is one of the game's own.
    pub fn custom(&self) -> Option<&Course> {
        match self {
            Self::BuiltIn(_) => None,
            Self::Custom(course) => Some(course),
        }
    }

    /// Its name in a script: a trial's own, or `custom`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::BuiltIn(trial) => trial.name(),
            Self::Custom(_) => "custom",
        }
    }

    /// A name that is safe for a file. Tracks have the same one if they differ only in their words
    /// and medals.
    pub fn key(&self) -> String {
        match self {
            Self::BuiltIn(trial) => trial.to_string(),
            Self::Custom(course) => format!("course-{:016x}", course.layout_hash()),
        }
    }

    /// Its name on a screen.
    pub fn title(&self) -> &str {
        match self.courses() {
            [course] => &course.title,
            _ => "The grand tour",
        }
    }

    /// One line that says what to do.
    pub fn instruction(&self) -> &str {
        match self.courses() {
            [course] => &course.instruction,
            _ => "The first six courses in a row. The clock stops between them.",
        }
    }

    /// The slowest times that earn bronze, silver and gold, if they have been set.
    pub fn medals(&self) -> Option<[Ticks; 3]> {
        match self.courses() {
            [course] => course.medals,
            _ => Some(TOUR_MEDALS.map(|seconds| Ticks(seconds * TICKS_PER_SECOND as u16))),
        }
    }

    /// The time of the author's run, if there has been one.
    pub fn author(&self) -> Option<Ticks> {
        let mut times = self.courses().iter().map(|course| course.author);
        times.try_fold(Ticks::ZERO, |sum, time| Some(sum + time?))
    }

    /// Whether a run of it never finishes.
    pub fn is_endless(&self) -> bool {
        self.courses()[0].is_endless
    }

    /// Every checkpoint in order, as its course and its number in that course, from 0.
    pub fn checkpoints(&self) -> impl Iterator<Item = (&Course, usize)> {
        (self.courses().iter())
            .flat_map(|course| (0..course.checkpoints.len()).map(move |index| (course, index)))
    }
}

impl From<Trial> for Track {
    fn from(trial: Trial) -> Self {
        Self::BuiltIn(trial)
    }
}

impl From<Course> for Track {
    fn from(course: Course) -> Self {
        Self::Custom(Arc::new(course))
    }
}

impl fmt::Display for Track {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.custom().map_or(self.name(), |course| &course.title))
    }
}

impl Serialize for Track {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl Setup {
    /// The standard setup of a run under the current rules. Only its tuning and its seed, which
    /// decides nothing, may be changed.
    pub fn for_trial(track: impl Into<Track>) -> Self {
        Self::for_trial_under(Rules::CURRENT, track)
    }

    /// As [`Setup::for_trial`], under any version of the rules.
    pub fn for_trial_under(rules: Rules, track: impl Into<Track>) -> Self {
        let options = Options {
            size: 1,
            // This limit includes waiting to start, which the run's own clock leaves out.
            seconds: 1800,
            overtime_seconds: Some(0),
            ..Options::standard(rules)
        };
        let mut setup = Self::under(rules, options, 0).expect("these options are in range");
        for entry in &mut setup.line_up[1..] {
            entry.character = Character::Defender;
        }
        setup.first_kick_off = Team::Home;
        setup.trial = Some(track.into());
        setup
    }

    /// What this is a run of. A match has nothing.
    pub fn trial(&self) -> Option<&Track> {
        self.trial.as_ref()
    }
}
