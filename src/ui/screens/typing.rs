//! Entering text: from the keyboard, or by picking keys on screen with a gamepad or a mouse.

use bevy::prelude::*;

use super::host::RoomTitle;
use super::join::Entered;
use crate::drive::Machine;
use crate::net::Invite;
use crate::roster::Name;
use crate::ui::Settings;
use crate::ui::clipboard::paste;
use crate::ui::flow::{Flow, Screen};
use crate::ui::menu::{Menu, Press};
use crate::ui::page::{KEYS_IN_A_ROW, Layout, Page};
use crate::ui::settings::Spelled;
use crate::ui::theme::capitalised;
use crate::view::typeface::legible;

/// Longer than any address.
const MAX_CHARS: usize = 300;
/// The character keys on screen. They come after the seven named keys.
const KEYS: &str = ".:/-_abcdefghijklmnopqrstuvwxyz0123456789";
const _: () = assert!((7 + KEYS.len()).is_multiple_of(KEYS_IN_A_ROW));

#[derive(Clone, Copy)]
pub enum Field {
    /// The name of the person with this index.
    Name(usize),
    Invite,
    Server,
    /// A public room's.
    Title,
}

#[derive(Resource)]
pub struct Typing {
    field: Field,
    text: String,
    is_shifted: bool,
    /// Why the text was not accepted.
    complaint: Option<String>,
}

impl Typing {
    /// Opens the screen for `field`, which holds `text`.
    pub fn begin(field: Field, text: String) -> impl Command<Out = ()> {
        move |world: &mut World| {
            world.resource_mut::<Flow>().open(Screen::Typing);
            world.insert_resource(Self {
                field,
                text,
                is_shifted: false,
                complaint: None,
            });
        }
    }

    fn add(&mut self, more: &str) {
        let room = MAX_CHARS.saturating_sub(self.text.chars().count());
        self.text
            .extend(more.chars().filter(|c| !c.is_control()).take(room));
        self.complaint = None;
    }

    fn accept(
        &self,
        settings: &mut Settings,
        machine: Option<&mut Machine>,
        (entered, title): (&mut Entered, &mut RoomTitle),
    ) -> anyhow::Result<()> {
        match self.field {
            Field::Name(person) => {
                let name: Name = self.text.parse()?;
                if let Some(machine) = machine
                    && let Some(choice) = machine.lobby_mut().choices_mut().get_mut(person)
                {
                    choice.name = name.clone();
                }
                if person == 0 {
                    settings.name = name;
                }
            }
            Field::Invite => {
                entered.0 = Some(Invite::read(&self.text, settings.server())?.to_string())
            }
            Field::Title => title.0 = Some(self.text.parse()?),
            Field::Server => settings.server = Some(Spelled(self.text.parse()?)),
        }
        Ok(())
    }
}

/// The item that shows the server, and changes it.
pub fn server_item(commands: &mut Commands, menu: &mut Menu, settings: &Settings) {
    let address = settings.server().map(|server| server.to_string());
    let is_chosen = match &address {
        Some(address) => menu.entry("Server", legible(address, 36)),
        None => menu.button("Enter a server's address"),
    };
    if is_chosen {
        commands.queue(Typing::begin(Field::Server, address.unwrap_or_default()));
    }
}

pub fn run(
    (mut menu, mut flow, mut typing): (ResMut<Menu>, ResMut<Flow>, If<ResMut<Typing>>),
    (mut settings, mut machine, mut entered): (
        ResMut<Settings>,
        Option<ResMut<Machine>>,
        ResMut<Entered>,
    ),
    (mut commands, mut room_title): (Commands, ResMut<RoomTitle>),
) {
    let title = match typing.field {
        Field::Name(_) => "Name",
        Field::Invite => "Invite",
        Field::Server => "Server address",
        Field::Title => "Room name",
    };
    let complaint = typing
        .complaint
        .as_ref()
        .map(|why| format!("\n{why}."))
        .unwrap_or_default();
    menu.open(Page {
        layout: Layout::Keys,
        ..Page::new(
            title,
            format!("{}|{complaint}", legible(&typing.text, 2 * MAX_CHARS)),
        )
    });
    let press = menu.press().cloned();
    if let Some(Press::Type(text)) = &press {
        typing.add(text);
        // So that Enter then means "done", wherever the mouse has been.
        menu.select(0);
    }
    if menu.button("Done") {
        match typing.accept(
            &mut settings,
            machine.as_deref_mut(),
            (&mut entered, &mut room_title),
        ) {
            Ok(()) => flow.back(),
            Err(error) => typing.complaint = Some(capitalised(error)),
        }
    }
    if menu.exit("Cancel") {
        flow.back();
    }
    if menu.button("Erase") || press == Some(Press::Erase) {
        typing.text.pop();
    }
    if menu.button("Clear") {
        typing.text.clear();
    }
    if menu.button("Paste") || press == Some(Press::Paste) {
        typing.text.clear();
        commands.queue(|world: &mut World| {
            let text = paste(world);
            let mut typing = world.resource_mut::<Typing>();
            match (typing.field, Invite::read(&text, None)) {
                // Keep only the invite, because the whole pasted message might not fit.
                (Field::Invite, Ok(invite)) => typing.add(&invite.to_string()),
                _ => typing.add(&text),
            }
        });
    }
    typing.is_shifted ^= menu.button("Shift");
    if menu.button("Space") {
        typing.add(" ");
    }
    for key in KEYS.chars() {
        let key = if typing.is_shifted {
            key.to_ascii_uppercase()
        } else {
            key
        };
        if menu.button(key) {
            typing.add(&key.to_string());
        }
    }
}
