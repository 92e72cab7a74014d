//! The course of the day, which every copy of the game works out from the date alone.
//!
//! Leaderboards and records are filed by what this gives, so it never changes for a given day.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::medal::times_for;
use crate::replay::Day;
use crate::sim::{Checkpoint, Course, Fx, Span, Task, Ticks, Track, Vec2, fx};

const TITLE: &str = "Daily ";
/// Checkpoints are added until the way through them is this long, in metres.
const LENGTH_M: i32 = 95;
/// A good run takes this many ticks for each metre, and for each kick.
const TICKS_PER_METRE: i32 = 10;
const TICKS_PER_KICK: i32 = 50;

/// The course of `day`.
pub fn daily(day: Day) -> Track {
    let mut builder = Builder {
        day,
        rolls: 0,
        course: Course {
            title: format!("{TITLE}{day}"),
            instruction: "Today's course is the same for everyone. Follow the arrow.".into(),
            ..Course::default()
        },
        at: Vec2::ZERO,
        metres: 0,
    };
    builder.at = point(builder.roll(-16, -12), builder.roll(-6, 6));
    builder.course.start = builder.at;
    while builder.metres < LENGTH_M {
        builder.add_leg();
    }
    let mut course = builder.course;
    (course.checkpoints).push(Checkpoint {
        task: Task::Score,
        mark: Checkpoint::GOAL,
        spot: None,
    });
    let is_kick = |it: &&Checkpoint| !matches!(it.task, Task::Dribble | Task::Dodge { .. });
    let kicks = course.checkpoints.iter().filter(is_kick).count() as i32;
    let to_goal = (builder.at.distance(Checkpoint::GOAL.centre()).to_int() - 8).max(0);
    let ticks = (builder.metres + to_goal) * TICKS_PER_METRE + kicks * TICKS_PER_KICK;
    course.medals = Some(times_for(Ticks(ticks as u16)));
    course.into()
}

/// The day whose course `track` is, if any.
pub fn day_of(track: &Track) -> Option<Day> {
    let day = track.title().strip_prefix(TITLE)?.parse().ok()?;
    (daily(day) == *track).then_some(day)
}

fn point(x: i16, y: i16) -> Vec2 {
    Vec2::new(Fx::from_int(x), Fx::from_int(y))
}

struct Builder {
    day: Day,
    rolls: u64,
    course: Course,
    /// Where the runner is, with the ball, after the last checkpoint.
    at: Vec2,
    metres: i32,
}

impl Builder {
    fn roll(&mut self, least: i16, most: i16) -> i16 {
        self.rolls += 1;
        let hash = xxh3_64_with_seed(&self.day.0.to_le_bytes(), self.rolls);
        least + (hash % (most - least + 1) as u64) as i16
    }

    /// Adds a gate, and before some of them a kick. So each leg ends with the ball at the feet.
    fn add_leg(&mut self) {
        let kind = self.roll(0, 9);
        let is_first = self.course.checkpoints.is_empty();
        let spot = match kind {
            _ if is_first => None,
            0 => Some(self.add_curler()),
            1 | 2 => self.add_bank(),
            3 | 4 if self.at.x > Fx::ZERO => Some(self.add_target()),
            _ => None,
        };
        let is_guarded = kind >= 7;
        // A defender must be far enough off for the dragback to be ready again.
        let [least, most] = if is_guarded { [11, 14] } else { [6, 11] };
        let middle = self.somewhere(least, most);
        let (way, half) = (middle - self.at, Fx::from_int(self.roll(5, 7)) / 4);
        let across = match way.x.abs() > way.y.abs() {
            true => Vec2::new(Fx::ZERO, half),
            false => Vec2::new(half, Fx::ZERO),
        };
        let task = match is_guarded && self.course.defender_count() < 3 {
            true => Task::Dodge { bite: fx!(6) },
            false => Task::Dribble,
        };
        let mark = Span(middle - across, middle + across);
        (self.course.checkpoints).push(Checkpoint { task, mark, spot });
        self.walk_to(middle);
    }

    fn walk_to(&mut self, place: Vec2) {
        self.metres += self.at.distance(place).to_int();
        self.at = place;
    }

    /// A place between two distances away, and if there is room, clear of every gate.
    fn somewhere(&mut self, least: i16, most: i16) -> Vec2 {
        let reach = Fx::from_int(least)..=Fx::from_int(most);
        let mut patience = 200;
        loop {
            let place = point(self.roll(-15, 15), self.roll(-6, 6));
            let mut marks = self.course.checkpoints.iter().map(|it| it.mark.centre());
            let is_clear = marks.all(|mark| !mark.is_near(place, fx!(4.5)));
            patience -= 1;
            if reach.contains(&self.at.distance(place)) && (is_clear || patience < 0) {
                return place;
            }
        }
    }

    fn add_kick(&mut self, task: Task, mark: Span, from: Vec2) {
        let spot = Some(from);
        (self.course.checkpoints).push(Checkpoint { task, mark, spot });
        self.walk_to(from);
    }

    /// A shot does not come back, so this and the next return where a new ball is put.
    fn add_target(&mut self) -> Vec2 {
        let (pen, middle) = (point(self.roll(4, 8), self.roll(-4, 4)), self.roll(-1, 1));
        let end = |side: Fx| Vec2::new(fx!(18), fx!(1.4) * i32::from(middle) + side);
        let (task, mark) = (
            Task::Shoot { bottom: Fx::ZERO },
            Span(end(fx!(-0.7)), end(fx!(0.7))),
        );
        self.add_kick(task, mark, pen);
        self.walk_to(pen - point(3, 0));
        self.at
    }

    fn add_curler(&mut self) -> Vec2 {
        let (pen, to) = self.facing_inward(3);
        let wall = Span(to(fx!(5.5), fx!(-1.1)), to(fx!(5.5), fx!(-4)));
        let mark = Span(to(fx!(15), fx!(-1.5)), to(fx!(15), fx!(-6.5)));
        self.add_kick(Task::Curl { wall }, mark, pen);
        self.walk_to(to(fx!(3), Fx::ZERO));
        self.at
    }

    /// The runner chases the rebound, so no new ball is needed.
    fn add_bank(&mut self) -> Option<Vec2> {
        let (spot, to) = self.facing_inward(3);
        let board = Span(to(Fx::ZERO, fx!(5.5)), to(fx!(10), fx!(5.5)));
        let wall = Span(to(fx!(5.5), fx!(-1)), to(fx!(5.5), fx!(2)));
        let mark = Span(to(fx!(12), fx!(-3)), to(fx!(12), fx!(3)));
        self.add_kick(Task::Bank { board, wall }, mark, spot);
        self.walk_to(mark.centre());
        None
    }

    /// A spot near the runner and `aside` metres off the middle, and a way to measure from it: along
    /// the pitch toward its far end, and out toward the nearer side.
    fn facing_inward(&self, aside: i16) -> (Vec2, impl Fn(Fx, Fx) -> Vec2 + use<>) {
        let sign = |it: Fx| if it < Fx::ZERO { -1 } else { 1 };
        let (along, out) = (-sign(self.at.x), sign(self.at.y));
        let spot = Vec2::new(self.at.x + fx!(2) * along, Fx::from_int(aside) * out);
        (spot, move |x, y| spot + Vec2::new(x * along, y * out))
    }
}
