//! Entering text: from a keyboard, a phone's own included, or by picking keys on screen.

use std::sync::Arc;

use bevy::prelude::*;

use crate::drive::Machine;
use crate::net::Invite;
use crate::roster::Name;
use crate::ui::Settings;
use crate::ui::clipboard::paste;
use crate::ui::devices::Devices;
use crate::ui::flow::{Flow, Screen};
use crate::ui::menu::{Menu, Press};
use crate::ui::page::{KEYS_IN_A_ROW, Layout, Page};
use crate::ui::settings::Spelled;
use crate::ui::theme::capitalised;
use crate::view::typeface::legible;

/// Longer than any invite or list of relays. Only the end of a long text is shown.
const MAX_CHARS: usize = 2000;
const SHOWN_CHARS: usize = 300;
/// The character keys on screen. They come after the seven named keys.
const KEYS: &str = ".:/-_abcdefghijklmnopqrstuvwxyz0123456789";
const _: () = assert!((7 + KEYS.len()).is_multiple_of(KEYS_IN_A_ROW));

/// Takes the text that was typed, or says why it cannot.
type Accept = dyn Fn(&mut World, &str) -> anyhow::Result<()> + Send + Sync;

#[derive(Resource)]
pub struct Typing {
    title: &'static str,
    text: String,
    accept: Arc<Accept>,
    is_shifted: bool,
    /// Why the text was not accepted.
    complaint: Option<String>,
}

impl Typing {
    /// Opens the screen with `text` in it. It closes once `accept` has taken what was typed.
    pub fn begin(
        title: &'static str,
        text: String,
        accept: impl Fn(&mut World, &str) -> anyhow::Result<()> + Send + Sync + 'static,
    ) -> impl Command<Out = ()> {
        move |world: &mut World| {
            world.resource_mut::<Flow>().open(Screen::Typing);
            world.insert_resource(Self {
                title,
                text,
                accept: Arc::new(accept),
                is_shifted: false,
                complaint: None,
            });
        }
    }

    /// Opens the screen for the name of the person with this index.
    pub fn name(person: usize, name: &Name) -> impl Command<Out = ()> + use<> {
        Self::begin("Name", name.to_string(), move |world, text| {
            let name = Name::choose(text)?;
            if let Some(mut machine) = world.get_resource_mut::<Machine>()
                && let Some(choice) = machine.lobby_mut().choices_mut().get_mut(person)
            {
                choice.name = name.clone();
            }
            if person == 0 {
                world.resource_mut::<Settings>().name = name;
            }
            Ok(())
        })
    }

    fn add(&mut self, more: &str) {
        let room = MAX_CHARS.saturating_sub(self.text.chars().count());
        self.text
            .extend(more.chars().filter(|c| !c.is_control()).take(room));
        self.complaint = None;
    }
}

fn finish(world: &mut World) {
    let typing = world.resource::<Typing>();
    let (accept, text) = (typing.accept.clone(), typing.text.clone());
    match accept(world, &text) {
        Ok(()) => world.resource_mut::<Flow>().back(),
        Err(error) => world.resource_mut::<Typing>().complaint = Some(capitalised(error)),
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
        let address = address.unwrap_or_default();
        commands.queue(Typing::begin("Server address", address, |world, text| {
            world.resource_mut::<Settings>().server = Some(Spelled(text.parse()?));
            Ok(())
        }));
    }
}

/// Has the page show a text field, because only that can bring up a phone's keyboard.
#[cfg(target_family = "wasm")]
pub fn run_in_page(world: &mut World) {
    use crate::browser;
    let Some(mut typing) = world.get_resource_mut::<Typing>() else {
        return;
    };
    let complaint = typing.complaint.as_deref().unwrap_or_default();
    match browser::show_field(typing.title, &typing.text, complaint).as_deref() {
        Some("done") => {
            typing.text.clear();
            typing.add(&browser::field_text());
            finish(world);
        }
        Some(_) => world.resource_mut::<Flow>().back(),
        None => {}
    }
}

/// A run condition: whether text is typed into the page's field, and not into the game.
pub fn uses_page(devices: Res<Devices>) -> bool {
    cfg!(target_family = "wasm") && devices.is_touch_in_use
}

pub fn run(
    (mut menu, mut flow, mut typing): (ResMut<Menu>, ResMut<Flow>, If<ResMut<Typing>>),
    mut commands: Commands,
) {
    let hidden = typing.text.chars().count().saturating_sub(SHOWN_CHARS);
    let shown = String::from_iter(typing.text.chars().skip(hidden));
    let complaint = typing
        .complaint
        .as_ref()
        .map(|why| format!("\n{why}."))
        .unwrap_or_default();
    menu.open(Page {
        layout: Layout::Keys,
        ..Page::new(
            typing.title,
            format!("{}|{complaint}", legible(shown, 2 * SHOWN_CHARS)),
        )
    });
    let press = menu.press().cloned();
    if let Some(Press::Type(text)) = &press {
        typing.add(text);
        // So that Enter then means "done", wherever the mouse has been.
        menu.select(0);
    }
    if menu.button("Done") {
        commands.queue(finish);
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
            // Keep only an invite, because the whole message around it might not fit.
            let invite = Invite::read(&text, None).map(|invite| invite.to_string());
            let text = invite.unwrap_or(text).replace('\n', " ");
            world.resource_mut::<Typing>().add(&text);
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
