//! The hosts through which a room with no server meets.

use std::str::FromStr;

use bevy::prelude::*;

use super::typing::{Typing, server_item};
use crate::drive::OwnTurn;
use crate::ui::flow::Flow;
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::settings::Spelled;
use crate::ui::{Internet, Settings};
use crate::view::typeface::legible;

/// Reads what was typed into one setting. Nothing at all means its default.
type Change = fn(&mut Internet, &str) -> anyhow::Result<()>;

pub fn run(
    mut commands: Commands,
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    mut settings: ResMut<Settings>,
) {
    let note = "A room over the internet meets through these. Clear one to have its default again.";
    menu.open(Page::new("Internet", note));
    if menu.button("Test my connection") {
        commands.queue(super::doctor::open);
    }
    let (internet, hosts) = (&settings.internet, settings.internet.hosts());
    let fields: [(&str, String, Change); 6] = [
        ("Nostr relays", listed(hosts.relays()), |it, text| {
            let relays = read_list(text)?;
            it.relays = relays.map(|list| list.into_iter().map(Spelled).collect());
            Ok(())
        }),
        ("STUN servers", listed(hosts.stun()), |it, text| {
            read_list(text).map(|list| it.stun = list)
        }),
        ("TURN server", listed(&internet.turn), |it, text| {
            read(text).map(|url| it.turn = url)
        }),
        ("TURN user", listed(&internet.turn_user), |it, text| {
            read(text).map(|user| it.turn_user = user)
        }),
        // It is never shown, because a player may be streaming.
        ("TURN password", String::new(), |it, text| {
            read(text).map(|password| it.turn_password = password)
        }),
        (
            "Page that invites open",
            listed(internet.page()),
            |it, text| read(text).map(|page| it.page = page.map(Spelled)),
        ),
    ];
    for (label, value, change) in fields {
        let is_hidden = label == "TURN password" && internet.turn_password.is_some();
        let shown = if is_hidden {
            "✓".into()
        } else {
            legible(&value, 32)
        };
        if menu.entry(label, shown) {
            commands.queue(Typing::begin(label, value, move |world, text| {
                let mut changed = world.resource::<Settings>().internet.clone();
                change(&mut changed, text.trim())?;
                changed.check().map_err(anyhow::Error::msg)?;
                world.insert_resource(OwnTurn(changed.own_turn()));
                world.resource_mut::<Settings>().internet = changed;
                Ok(())
            }));
        }
    }
    server_item(&mut commands, &mut menu, &settings);
    let agreed = internet.agreed.len();
    if menu.entry("Forget the hosts that I agreed to", agreed.to_string()) {
        settings.internet.agreed.clear();
    }
    if menu.exit("Back") {
        flow.back();
    }
}

fn listed(items: impl IntoIterator<Item: ToString>) -> String {
    Vec::from_iter(items.into_iter().map(|it| it.to_string())).join(" ")
}

fn read<T: FromStr<Err: Into<anyhow::Error>>>(text: &str) -> anyhow::Result<Option<T>> {
    let value = (!text.is_empty()).then(|| text.parse());
    value.transpose().map_err(Into::into)
}

fn read_list<T: FromStr<Err: Into<anyhow::Error>>>(text: &str) -> anyhow::Result<Option<Vec<T>>> {
    let words = text.split([' ', ',', ';']).filter(|word| !word.is_empty());
    let list: Vec<T> = words
        .map(str::parse)
        .collect::<Result<_, _>>()
        .map_err(Into::into)?;
    Ok((!list.is_empty()).then_some(list))
}
