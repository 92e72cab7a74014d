//! The characters' abilities: one file each, and one line each in [`of`].

pub(super) mod dash;
pub(super) mod pull;
mod shockwave;
pub(super) mod wall;

use super::phases::players::hits::Blows;
use super::{Action, Character, Event, Events, Player, Seat, Setup, State, Ticks, Tuning, Wall};

/// What Skill does without the ball.
struct Ability {
    cooldown: fn(&Tuning) -> Ticks,
    /// Takes effect, after the wind-up.
    trigger_all: fn(AbilityUse),
}

/// One use of an ability. It reads the state from before any ability went off on this tick, and
/// changes only its user. So the order of the seats cannot matter.
struct AbilityUse<'a> {
    before: &'a State,
    setup: &'a Setup,
    seat: Seat,
    player: &'a mut Player,
    wall: &'a mut Wall,
    /// Damage to others. All of a tick's blows are applied together.
    blows: &'a mut Blows,
}

fn of(character: Character) -> Ability {
    match character {
        Character::Winger => dash::ABILITY,
        Character::Bruiser => shockwave::ABILITY,
        Character::Playmaker => pull::ABILITY,
        Character::Defender => wall::ABILITY,
    }
}

impl Character {
    /// The time from one use of this character's ability to the next.
    pub fn cooldown(self, tuning: &Tuning) -> Ticks {
        (of(self).cooldown)(tuning)
    }
}

pub(super) fn begin(player: &mut Player, tuning: &Tuning) {
    player.begin(Action::AbilityWindup, tuning.ability_windup_ticks);
}

/// Sets off every ability whose wind-up ends on this tick.
pub(super) fn trigger_all(
    state: &mut State,
    setup: &Setup,
    blows: &mut Blows,
    events: &mut Events,
) {
    let before = &{ *state };
    for seat in setup.seats() {
        let (player, wall) = (
            &mut state.players[seat.index()],
            &mut state.walls[seat.index()],
        );
        if player.completes(Action::AbilityWindup) {
            let character = setup.character(seat);
            player.run();
            player.ability_cooldown = character.cooldown(&setup.tuning);
            (of(character).trigger_all)(AbilityUse {
                before,
                setup,
                seat,
                player,
                wall,
                blows,
            });
            events.push(Event::Ability { seat, character });
        }
    }
}
