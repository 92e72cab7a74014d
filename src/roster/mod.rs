//! Who holds each seat. Teams and characters affect the rules, so they are in the setup.

mod billing;
mod cup;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::sim::{MAX_SEATS, Seat, Team};
pub use billing::{Billing, Look};
pub use cup::{Rivals, Round};

/// A machine's name in one room. It survives a restart, so that a player can return.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MachineId(#[serde(with = "postcard::fixint::le")] pub u64);

impl MachineId {
    /// The machine that has this public key.
    pub fn of_key(key: &[u8; 32]) -> Self {
        Self(u64::from_le_bytes(key.as_chunks().0[0]))
    }
}

impl fmt::Display for MachineId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// A player's name: one short line that is safe to print on a screen or a terminal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(String);

const PROGRAM_MARK: &str = "[bot] ";

/// Why some text cannot be a [`Name`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    /// Nothing but white space.
    #[error("a name cannot be empty")]
    Empty,
    /// Over [`Name::MAX_CHARS`].
    #[error("a name has at most {} characters", Name::MAX_CHARS)]
    TooLong,
    /// It has a control character, which could move a terminal's cursor or reorder nearby text.
    #[error("a name cannot hold control characters")]
    Control,
    /// None of it can be seen.
    #[error("a name needs a character that can be seen")]
    Invisible,
}

impl Name {
    /// The longest name, in characters.
    pub const MAX_CHARS: usize = 32;

    /// This name as that of a program that plays a seat. The mark is in front, where no screen cuts it off.
    #[must_use]
    pub fn as_a_programs(&self) -> Self {
        let own = self.0.strip_prefix(PROGRAM_MARK).unwrap_or(&self.0);
        let marked = String::from_iter(
            PROGRAM_MARK
                .chars()
                .chain(own.chars())
                .take(Self::MAX_CHARS),
        );
        Self(marked.trim_end().into())
    }

    /// Whether it has that mark.
    pub fn is_a_programs(&self) -> bool {
        self.0.starts_with(PROGRAM_MARK)
    }

    /// This name with a number after it, for another player on the same machine.
    #[must_use]
    pub fn numbered(&self, number: usize) -> Self {
        let suffix = format!(" {number}");
        let stem = self.0.chars().take(Self::MAX_CHARS - suffix.len());
        Self(stem.chain(suffix.chars()).collect())
    }

    /// Reads a name that someone is choosing now. Unlike one that was stored, it must be visible.
    ///
    /// # Errors
    /// If it is no name, or is invisible.
    pub fn choose(text: &str) -> Result<Self, NameError> {
        let name: Self = text.parse()?;
        let is_visible = name.letters().next().is_some();
        is_visible.then_some(name).ok_or(NameError::Invisible)
    }

    /// This name, or the default if it is invisible, numbered if it looks like one of `taken`.
    #[must_use]
    pub fn apart_from<'a>(&self, taken: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let name = Self::choose(&self.0).unwrap_or_default();
        let is_free = |name: &Self| taken.clone().all(|it| !it.letters().eq(name.letters()));
        let numbered = (2..).map(|number| name.numbered(number));
        let free = [name.clone()].into_iter().chain(numbered).find(is_free);
        free.unwrap_or(name)
    }

    /// What a reader sees of it. Every machine must agree on this, so it uses no Unicode tables,
    /// which change with the compiler.
    pub fn letters(&self) -> impl Iterator<Item = char> {
        let is_blank = |c: &char| {
            matches!(c,
                ' ' | '\u{a0}' | '\u{ad}' | '\u{300}'..='\u{36f}' | '\u{61c}' | '\u{115f}' | '\u{1160}'
                | '\u{1680}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}'
                | '\u{2000}'..='\u{200f}' | '\u{202f}' | '\u{205f}'..='\u{206f}' | '\u{2800}'
                | '\u{3000}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{ffa0}'
                | '\u{fff0}'..='\u{fffc}' | '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}'
                | '\u{e0000}'..='\u{e0fff}')
        };
        let seen = self.0.chars().filter(move |c| !is_blank(c));
        seen.map(|c| c.to_ascii_lowercase())
    }
}

impl Default for Name {
    fn default() -> Self {
        Self("Player".into())
    }
}

impl FromStr for Name {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        match text.trim() {
            "" => Err(NameError::Empty),
            text if text.chars().count() > Self::MAX_CHARS => Err(NameError::TooLong),
            text if !crate::sim::is_plain_line(text) => Err(NameError::Control),
            text => Ok(Self(text.into())),
        }
    }
}

impl TryFrom<String> for Name {
    type Error = NameError;

    fn try_from(text: String) -> Result<Self, NameError> {
        text.parse()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// A team's colours. Home picks from the light kits and Away from the dark ones, so any two can
/// be told apart without seeing hue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is its colour")]
pub enum Kit {
    Gold,
    Sky,
    White,
    Navy,
    Claret,
    Black,
}

impl Kit {
    /// The kits that a team may wear, its default first.
    pub fn choices(team: Team) -> [Self; 3] {
        match team {
            Team::Home => [Self::Gold, Self::Sky, Self::White],
            Team::Away => [Self::Navy, Self::Claret, Self::Black],
        }
    }

    /// Each team's default kit, by [`Team::index`].
    pub fn defaults() -> [Self; 2] {
        Team::ALL.map(|team| Self::choices(team)[0])
    }

    /// Whether each of `kits`, by [`Team::index`], is among its team's choices.
    pub fn are_allowed(kits: [Self; 2]) -> bool {
        let is_allowed = |team: Team| Self::choices(team).contains(&kits[team.index()]);
        Team::ALL.into_iter().all(is_allowed)
    }
}

impl fmt::Display for Kit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// Someone who holds a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Person {
    /// What they are called.
    pub name: Name,
    /// Where they play from.
    pub machine: MachineId,
}

/// Who controls a seat.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Occupant {
    /// A bot, which a newcomer may replace.
    #[default]
    Bot,
    /// A person who is playing.
    Present(Person),
    /// A bot plays for a person who is away.
    Absent(Person),
}

impl Occupant {
    /// The person whose seat this is, playing or not.
    pub fn person(&self) -> Option<&Person> {
        match self {
            Self::Bot => None,
            Self::Present(person) | Self::Absent(person) => Some(person),
        }
    }
}

/// Who holds each seat, and what the teams wear.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roster {
    /// By [`Team::index`].
    #[serde(deserialize_with = "allowed_kits")]
    pub kits: [Kit; 2],
    /// By [`Seat::index`]. Seats that the match does not use hold [`Occupant::Bot`].
    pub seats: [Occupant; MAX_SEATS],
}

fn allowed_kits<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[Kit; 2], D::Error> {
    let kits = Some(Deserialize::deserialize(deserializer)?).filter(|&it| Kit::are_allowed(it));
    kits.ok_or_else(|| de::Error::custom("a team wears one of the other's kits"))
}

impl Default for Roster {
    /// Bots in every seat.
    fn default() -> Self {
        Self {
            kits: Kit::defaults(),
            seats: Default::default(),
        }
    }
}

impl Roster {
    /// Who controls `seat`.
    pub fn occupant(&self, seat: Seat) -> &Occupant {
        &self.seats[seat.index()]
    }

    /// Whether nobody has taken any of `seats`.
    pub fn are_all_bots(&self, mut seats: impl Iterator<Item = Seat>) -> bool {
        seats.all(|seat| self.occupant(seat).person().is_none())
    }

    /// The people who are playing, in seat order.
    pub fn present(&self) -> impl Iterator<Item = (Seat, &Person)> {
        let seats = (0..).map_while(Seat::new);
        seats.filter_map(|seat| match self.occupant(seat) {
            Occupant::Present(person) => Some((seat, person)),
            _ => None,
        })
    }

    /// The seats that `machine` is playing, in order.
    pub fn seats_of(&self, machine: MachineId) -> impl Iterator<Item = Seat> {
        self.present()
            .filter(move |(_, person)| person.machine == machine)
            .map(|(seat, _)| seat)
    }

    /// Whether `machine` is playing a seat.
    pub fn has(&self, machine: MachineId) -> bool {
        self.seats_of(machine).next().is_some()
    }

    /// The machines that are playing, in ascending order.
    pub fn machines(&self) -> Vec<MachineId> {
        let mut machines: Vec<_> = self.present().map(|(_, person)| person.machine).collect();
        machines.sort_unstable();
        machines.dedup();
        machines
    }

    /// The name of the first person on `machine`, playing or not.
    pub fn name_of(&self, machine: MachineId) -> Option<&Name> {
        let mut people = self.seats.iter().filter_map(Occupant::person);
        Some(&people.find(|person| person.machine == machine)?.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_lose_stray_spaces_and_keep_their_letters() {
        assert_eq!(" Zoë 李\r\n".parse::<Name>().unwrap().to_string(), "Zoë 李");
    }

    #[test]
    fn names_that_could_disturb_a_terminal_are_refused() {
        for (text, error) in [
            ("  ", NameError::Empty),
            ("a\u{1b}[2J", NameError::Control),
            ("a\nb", NameError::Control),
            ("a\u{202e}b", NameError::Control),
            (&"x".repeat(33), NameError::TooLong),
        ] {
            assert_eq!(text.parse::<Name>(), Err(error));
            let sent = postcard::to_stdvec(text).unwrap();
            assert!(postcard::from_bytes::<Name>(&sent).is_err());
        }
    }

    #[test]
    fn an_invisible_name_cannot_be_chosen_but_a_stored_one_still_reads() {
        for text in [
            "\u{200b}",
            "\u{3164} \u{2800}",
            "\u{feff}\u{e0041}",
            "\u{301}",
        ] {
            assert_eq!(Name::choose(text), Err(NameError::Invisible));
            let stored: Name = text.parse().unwrap();
            assert_eq!(stored.apart_from([].iter()), Name::default());
        }
    }

    #[test]
    fn names_that_look_the_same_are_numbered() {
        let mut taken = Vec::<Name>::new();
        for text in ["Ann", "ann", "Ann 2", "A\u{200b}nn", "Anna"] {
            taken.push(text.parse::<Name>().unwrap().apart_from(taken.iter()));
        }
        let names = Vec::from_iter(taken.iter().map(Name::to_string));
        assert_eq!(names, ["Ann", "ann 2", "Ann 2 2", "A\u{200b}nn 3", "Anna"]);
    }

    #[test]
    fn a_numbered_name_still_fits() {
        let longest: Name = "é".repeat(Name::MAX_CHARS).parse().unwrap();
        let second = longest.numbered(2).to_string();
        assert!(second.ends_with("é 2") && second.parse::<Name>().is_ok());
    }
}
