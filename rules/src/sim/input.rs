//! What a player holds on one tick: the only thing that crosses the wire.

use std::ops::{Index, IndexMut};

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::{Fx, MAX_SEATS, Seat, Vec2};

/// One of 32 directions, counter-clockwise from +x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Direction(u8);

/// The sines of the first nine directions, in 65536ths. Building all four quarters from one table
/// makes mirrored directions exact mirrors.
const SINES: [i32; 9] = [0, 12785, 25080, 36410, 46341, 54491, 60547, 64277, 65536];

static VECTORS: [Vec2; Direction::COUNT as usize] = {
    let mut vectors = [Vec2::ZERO; Direction::COUNT as usize];
    let mut index = 0;
    while index < vectors.len() {
        let (cos, sin) = (SINES[8 - index % 8], SINES[index % 8]);
        let (x, y) = [(cos, sin), (-sin, cos), (-cos, -sin), (sin, -cos)][index / 8];
        vectors[index] = Vec2::new(Fx::from_bits(x), Fx::from_bits(y));
        index += 1;
    }
    vectors
};

impl Direction {
    /// How many there are.
    pub const COUNT: u8 = 32;

    /// The direction `index` 32nds of a turn from +x. Whole turns are dropped.
    pub const fn new(index: u8) -> Self {
        Self(index % Self::COUNT)
    }

    /// From 0 to 31.
    pub const fn index(self) -> u8 {
        self.0
    }

    /// The direction closest to that of `vector`, unless it is zero.
    pub fn nearest(vector: Vec2) -> Option<Self> {
        let folded = Vec2::new(vector.x.abs(), vector.y.abs());
        let step = (0..=8).max_by_key(|&step| Self(step).vector().dot(folded))?;
        let upper = if vector.x < Fx::ZERO { 16 - step } else { step };
        let index = if vector.y < Fx::ZERO {
            32 - upper
        } else {
            upper
        };
        (vector != Vec2::ZERO).then_some(Self::new(index))
    }

    /// The unit vector.
    #[inline]
    pub fn vector(self) -> Vec2 {
        VECTORS[usize::from(self.0 % Self::COUNT)]
    }
}

/// A button. Each does one thing with the ball and another without it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Button {
    /// Pass or lob; slide tackle.
    Pass,
    /// Charge a shot; punch.
    Shoot,
    /// Run faster, on stamina.
    Sprint,
    /// Dragback; the character's ability.
    Skill,
}

impl Button {
    /// Every button.
    pub const ALL: [Self; 4] = [Self::Pass, Self::Shoot, Self::Sprint, Self::Skill];

    const fn bit(self) -> u16 {
        1 << (6 + self as u16)
    }
}

/// The direction and buttons that one seat holds on one tick.
///
/// It says what is *held*, never what was pressed. Rollback guesses that a late input is the same as
/// the last one, and a repeated hold is harmless where a repeated press would kick twice.
///
/// | Bits | Meaning |
/// |---|---|
/// | 0–4 | The direction |
/// | 5 | Whether a direction is held |
/// | 6–9 | Pass, Shoot, Sprint, Skill |
/// | 10 | A call for the ball, which bots hear and the rules ignore |
/// | 11 | A wish to concede the match |
/// | 12–14 | Ignored, so that every pattern is valid |
/// | 15 | A bot plays this seat; the rules ignore it |
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable, Serialize, Deserialize,
)]
#[serde(transparent)]
#[repr(transparent)]
pub struct Input(u16);

impl Input {
    /// Nothing held, in a seat that a bot plays.
    pub const BOT: Self = Self(1 << 15);

    const DIRECTION: u16 = 0b1_1111;
    const MOVING: u16 = 1 << 5;
    const CALLING: u16 = 1 << 10;
    const CONCEDING: u16 = 1 << 11;

    /// The input with these bits.
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// The bits, as laid out above.
    pub const fn bits(self) -> u16 {
        self.0
    }

    /// This input with another direction, or none.
    #[must_use]
    pub const fn with_direction(self, direction: Option<Direction>) -> Self {
        let rest = self.0 & !(Self::DIRECTION | Self::MOVING);
        match direction {
            Some(direction) => Self(rest | Self::MOVING | direction.0 as u16),
            None => Self(rest),
        }
    }

    /// This input with `button` held too.
    #[must_use]
    pub const fn with(self, button: Button) -> Self {
        Self(self.0 | button.bit())
    }

    /// This input with `button` let go.
    #[must_use]
    pub const fn without(self, button: Button) -> Self {
        Self(self.0 & !button.bit())
    }

    /// The direction held.
    #[inline]
    pub fn direction(self) -> Option<Direction> {
        (self.0 & Self::MOVING != 0).then_some(Direction((self.0 & Self::DIRECTION) as u8))
    }

    /// The direction held, as a unit vector.
    #[inline]
    pub fn stick(self) -> Option<Vec2> {
        self.direction().map(Direction::vector)
    }

    /// Whether `button` is held.
    pub const fn holds(self, button: Button) -> bool {
        self.0 & button.bit() != 0
    }

    /// This input with a call for the ball, or without one.
    #[must_use]
    pub const fn with_call(self, is_calling: bool) -> Self {
        Self(self.0 & !Self::CALLING | if is_calling { Self::CALLING } else { 0 })
    }

    /// Whether the seat is calling for the ball.
    pub const fn is_calling(self) -> bool {
        self.0 & Self::CALLING != 0
    }

    /// This input with a wish to concede the match, or without one.
    #[must_use]
    pub const fn with_concession(self, concedes: bool) -> Self {
        Self(self.0 & !Self::CONCEDING | if concedes { Self::CONCEDING } else { 0 })
    }

    /// Whether the seat wishes to concede the match.
    pub const fn is_conceding(self) -> bool {
        self.0 & Self::CONCEDING != 0
    }

    /// The same buttons, without the mark of a bot.
    pub const fn as_a_persons(self) -> Self {
        Self(self.0 & !Self::BOT.0)
    }

    /// Whether a bot plays the seat.
    pub const fn is_bot(self) -> bool {
        self.0 & Self::BOT.0 != 0
    }

    /// Only what moves a player, so that the other bits never reach the state or its checksum.
    #[inline]
    pub(super) fn controls(self) -> Self {
        let buttons = Button::ALL
            .into_iter()
            .fold(0, |bits, button| bits | button.bit());
        let stick = u16::from(self.0 & Self::MOVING != 0) * (Self::MOVING | Self::DIRECTION);
        Self(self.0 & (buttons | stick))
    }
}

/// Every seat's input for one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Row(pub [Input; MAX_SEATS]);

impl Row {
    /// A row that asks for a bot in every seat.
    pub const BOTS: Self = Self([Input::BOT; MAX_SEATS]);

    /// Whether any seat wishes to concede. It is quick, because on most ticks none does.
    #[inline]
    pub(crate) fn has_concession(&self) -> bool {
        Input(self.0.iter().fold(0, |any, input| any | input.0)).is_conceding()
    }
}

impl Index<Seat> for Row {
    type Output = Input;

    fn index(&self, seat: Seat) -> &Input {
        &self.0[seat.index()]
    }
}

impl IndexMut<Seat> for Row {
    fn index_mut(&mut self, seat: Seat) -> &mut Input {
        &mut self.0[seat.index()]
    }
}
