//! How to play.

use bevy::prelude::*;

use crate::net::Phrase;
use crate::sim::Character;
use crate::ui::Settings;
use crate::ui::devices::Devices;
use crate::ui::flow::Flow;
use crate::ui::hints::key_for;
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::settings::Control;
use crate::ui::theme::{ACCENT, TEXT, capitalised};
use crate::ui::tree::El;

/// A line of help starts with a control's key, a word or a character's name.
enum Lead {
    Key(Option<Control>),
    Word(&'static str),
    Character(Character),
}

const CHARACTERS: [(Lead, &str); Character::ALL.len()] = {
    let mut lines = [const { (Lead::Word(""), "") }; Character::ALL.len()];
    let mut index = 0;
    while index < lines.len() {
        let character = Character::ALL[index];
        lines[index] = (Lead::Character(character), character.summary());
        index += 1;
    }
    lines
};

const TOPICS: [(&str, &[(Lead, &str)]); 5] = {
    use Control::{Call, Pass, Shoot, Skill, Sprint};
    use Lead::{Key, Word};
    [
        (
            "With the ball",
            &[
                (Key(None), "Run onto the ball and it is yours."),
                (
                    Key(Some(Pass)),
                    "Tap to pass to whoever you point at. Hold to lob.",
                ),
                (
                    Key(Some(Shoot)),
                    "Hold to charge a shot, and point at a corner. Just after it, steer to curl it or pull back to lift it.",
                ),
                (
                    Key(Some(Skill)),
                    "Dragback: roll the ball back and turn. A tackle timed into it misses.",
                ),
                (
                    Key(Some(Sprint)),
                    "Sprint. Your touches get longer, and easier to steal.",
                ),
            ],
        ),
        (
            "Without the ball",
            &[
                (
                    Key(Some(Pass)),
                    "Slide tackle. A miss leaves you on the grass.",
                ),
                (
                    Key(Some(Shoot)),
                    "Punch an opponent, who spills the ball. A few punches knock them out.",
                ),
                (Key(Some(Skill)), "Use your character's ability."),
                (Key(Some(Call)), "Call for the ball. Bots listen too."),
                (
                    Word("First time"),
                    "Press Pass or Shoot as the ball arrives, for a one-touch pass, a volley or a header.",
                ),
            ],
        ),
        ("Characters", &CHARACTERS),
        (
            "The referee",
            &[
                (
                    Word("The count"),
                    "A side may keep the ball for 24 s, or 12 s when ahead or in its own half. A yellow ring counts the last five.",
                ),
                (
                    Word("Back-pass"),
                    "Your keeper catches one. Until the opponents have had the ball, the next is kicked clear.",
                ),
                (
                    Word("Own goals"),
                    "A player's first counts. The second is ruled out, and they are booked.",
                ),
                (
                    Word("Conceding"),
                    "Most of a side can give the match up, in the menu.",
                ),
            ],
        ),
        (
            "Reading the pitch",
            &[
                (
                    Word("Your ring"),
                    "Blue is stamina. Purple is full when your skill is ready. Orange is a shot's charge.",
                ),
                (
                    Word("White marks"),
                    "Chevrons: the way you attack. Brackets: who you would pass to. A cross: where a high ball lands.",
                ),
                (
                    Word("Red bar"),
                    "Health. At zero you are out for five seconds.",
                ),
                (
                    Word("Pickups"),
                    "Health, fresh legs or a power shot, on the halfway line. A filling circle says where.",
                ),
                (Word("The walls"), "The ball never goes out, so use them."),
                (
                    Word("F2"),
                    "The developer overlay: pause, step, or try a bad connection.",
                ),
            ],
        ),
    ]
};

pub fn run(
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    (settings, devices): (Res<Settings>, Res<Devices>),
) {
    menu.open(Page::new("How to play", ""));
    TOPICS.iter().for_each(|topic| _ = menu.button(topic.0));
    menu.button("Quick chat");
    if menu.exit("Back") {
        flow.back();
    }

    let (size, indent, width) = (
        menu.space().pick(17.0, 15.0),
        menu.space().pick(105.0, 90.0),
        menu.aside_width(),
    );
    let line = |lead: String, words: String| {
        let lead = El::text(lead, size, ACCENT).width(indent);
        El::default()
            .child(lead)
            .child(El::paragraph(words, size, TEXT, width - indent))
    };
    let applies =
        |(lead, _): &&(Lead, _)| !(devices.is_touch_in_use && matches!(lead, Lead::Word("F2")));
    let lines = match TOPICS.get(menu.selected()) {
        Some((_, lines)) => Vec::from_iter(lines.iter().filter(applies).map(|(lead, words)| {
            let lead = match *lead {
                Lead::Key(control) => {
                    key_for(&devices, &settings.controls, devices.latest, control)
                }
                Lead::Word(word) => word.into(),
                Lead::Character(character) => capitalised(character),
            };
            line(lead, (*words).into())
        })),
        None => {
            let flicks = ["Right ↑", "Right →", "Right ↓", "Right ←"];
            let keys = if devices.is_touch_in_use {
                ["Chat"; 4]
            } else if devices.gamepad_in_use().is_some() {
                flicks
            } else {
                ["1", "2", "3", "4"]
            };
            Vec::from_iter(
                keys.into_iter()
                    .zip(Phrase::ALL)
                    .map(|(key, phrase)| line(key.into(), phrase.to_string())),
            )
        }
    };
    menu.aside(
        El::column()
            .gap(12.0)
            .with(|node| node.min_height = px(270))
            .children(lines),
    );
}
