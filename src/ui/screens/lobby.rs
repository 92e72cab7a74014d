//! Before a match, local or online: who is here, and on which side.

use bevy::prelude::*;

use super::chat::chat_item;
use super::line_up::{character_card, team_line};
use super::qr::InviteCode;
use super::typing::Typing;
use crate::drive::{Announcement, JoinedRoom, Machine};
use crate::net::{Lobby, RoomSettings};
use crate::sim::{Character, Team};
use crate::ui::devices::{Controls, Device, Devices};
use crate::ui::flow::{self, Flow, Screen};
use crate::ui::menu::{self, Menu};
use crate::ui::page::Page;
use crate::ui::settings::{Bindings, Control};
use crate::ui::theme::{ACCENT, DIM, TEXT, capitalised, clock};
use crate::ui::tree::El;
use crate::ui::{Settings, clipboard, handheld};
use crate::view::typeface::legible;

pub fn run(
    mut commands: Commands,
    (mut menu, mut flow, mut machine): (ResMut<Menu>, ResMut<Flow>, ResMut<Machine>),
    (room, settings, mut devices, controls): (
        Option<Res<JoinedRoom>>,
        Res<Settings>,
        ResMut<Devices>,
        Controls,
    ),
    code: Res<InviteCode>,
) {
    let (is_closed, me) = (machine.has_lost_meeting_place(), machine.machine());
    let lobby = machine.lobby_mut();
    let (Some(room_settings), Some(line_up)) = (lobby.settings().cloned(), lobby.line_up()) else {
        return;
    };
    let wanted = room_settings.machines.filter(|_| line_up.number == 0);
    let mut page = match (&room, wanted) {
        (None, _) => match room_settings.round {
            Some(round) => Page::new(format!("The {round}"), super::cup::introduction(round)),
            None => Page::new("Local match", ""),
        },
        _ if is_closed => Page::new("Lobby", "The invite has stopped working. Trying again…"),
        (Some(_), Some(wanted)) => Page::new(
            "Lobby",
            format!("Kick-off as soon as {wanted} machines are in."),
        ),
        (Some(_), None) => Page::new("Lobby", waiting_for(lobby)),
    };
    // With several people at this machine, their items fill the column.
    if let (Some(room), ..2) = (&room, lobby.choices().len()) {
        page.footer = Some(invite_card(room, &code, menu.list_width()));
    }
    menu.open(page);

    let plays = !lobby.choices().is_empty();
    if plays && wanted.is_none() {
        let label = if room.is_some() {
            "I'm ready"
        } else {
            "Kick off"
        };
        ready_item(&mut menu, lobby, label);
    }
    if room.is_some() {
        invite_item(&mut commands, &mut menu);
    }
    let (people, mut chooser) = (lobby.choices().len(), 0);
    for (person, choice) in lobby.choices_mut().iter_mut().enumerate() {
        if menu.selected() >= menu.item_count() {
            chooser = person;
        }
        let label = if people > 1 {
            format!("Player {}", person + 1)
        } else {
            "Name".into()
        };
        if menu.entry(label, legible(&choice.name, 18)) {
            commands.queue(Typing::name(person, &choice.name));
        }
        let teams = [None, Some(Team::Home), Some(Team::Away)];
        if room_settings.round.is_none() {
            menu.choice("Team", &mut choice.team, &teams, |team| {
                team.map_or("Either".into(), capitalised)
            });
        }
        let characters = Vec::from_iter([None].into_iter().chain(Character::ALL.map(Some)));
        menu.choice("Character", &mut choice.character, &characters, |c| {
            c.map_or("Any".into(), capitalised)
        });
    }
    if plays && menu.button("Match options and kits") {
        flow.open(Screen::Options);
    }
    chat_item(&mut menu, &mut flow, &machine);
    let lobby = machine.lobby_mut();
    if lobby.members().len() > 1 && menu.button("Mute or remove a player") {
        flow.open(Screen::Players);
    }
    // Escape does not leave an online room, because it is easily pressed by accident.
    let leaves = if room.is_some() {
        menu.button("Leave the room")
    } else {
        menu.exit("Back")
    };
    if leaves {
        commands.queue(flow::leave);
    }

    for device in (controls.devices()).filter(|&device| plays && device != Device::Keys(0)) {
        let join = join_control(&settings.controls, device);
        if controls.just_pressed(device, join) && !devices.toggle(device, lobby) {
            commands.write_message(Announcement(
                "Every seat is taken. Match options can add more.".into(),
            ));
        }
    }
    let [key, button] = [Device::Keys(1), Device::GAMEPADS]
        .map(|it| devices.label(&settings.controls, it, join_control(&settings.controls, it)));
    let couch =
        format!("More players here: press {key}, or {button} on a gamepad, to join or leave.");
    let own_seat = line_up.roster.seats_of(me).nth(chooser);
    let (members, width) = (lobby.members(), menu.aside_width());
    menu.aside(
        El::column()
            .gap(6.0)
            .children(Team::ALL.map(|team| team_line(&line_up, &members, team, width)))
            .children(own_seat.map(|seat| character_card(&line_up, seat, width)))
            .child(El::paragraph(summary(&room_settings), 15.0, TEXT, width))
            .children(
                (plays && !devices.is_touch_in_use).then(|| El::paragraph(couch, 14.0, DIM, width)),
            ),
    );
}

fn invite_card(room: &JoinedRoom, code: &InviteCode, width: f32) -> El {
    const SIDE: f32 = 160.0;
    let picture = code.picture.clone().map(El::picture);
    let words = El::paragraph(
        legible(&room.invite, 220),
        13.0,
        ACCENT,
        width - SIDE - 30.0,
    );
    (El::row().gap(10.0).pad(10.0, 6.0))
        .children(picture.map(|picture| picture.width(SIDE).height(SIDE)))
        .child(words)
}

/// The control with which another person joins: Shoot, unless its key also works the menu.
fn join_control(bindings: &Bindings, device: Device) -> Control {
    let is_free = |&control: &Control| match device {
        Device::Keys(half) => !menu::KEYS.contains(&bindings.key(half, control)),
        Device::Gamepad(_) => menu::press_of(bindings.button(control)).is_none(),
    };
    let mut controls = [Control::Shoot].into_iter().chain(Control::all());
    controls.find(is_free).unwrap_or(Control::Shoot)
}

/// Every option that the team sheets do not show.
fn summary(room_settings: &RoomSettings) -> String {
    let (options, round) = (room_settings.options, room_settings.round);
    let options = round.map_or(options, |it| it.options(options));
    let overtime = options.overtime_seconds.map(|seconds| match seconds {
        0 => "no golden goal".into(),
        _ => format!("golden goal up to {}", clock(seconds.into())),
    });
    let mut parts = vec![capitalised(options.mode), clock(options.seconds.into())];
    parts.extend(round.map(|round| format!("the cup's {round}")));
    parts.extend(options.goal_limit.map(|goals| format!("first to {goals}")));
    parts.extend(overtime);
    parts.push(format!("{} bots", options.bots));
    parts.extend((!room_settings.tuning.is_standard()).then(|| "changed tuning".into()));
    parts.join(", ")
}

/// The item that says that this machine is ready, or takes it back.
pub fn ready_item(menu: &mut Menu, lobby: &mut Lobby, label: &str) {
    if menu.button(if lobby.is_ready() {
        "Ready. Choose again to wait"
    } else {
        label
    }) {
        lobby.set_ready(!lobby.is_ready());
    }
}

/// A line that says what an online room is waiting for before it can kick off.
pub fn waiting_for(lobby: &Lobby) -> String {
    let players = Vec::from_iter(
        lobby
            .members()
            .into_iter()
            .filter(|m| !m.choices.is_empty()),
    );
    let unready = Vec::from_iter(players.iter().filter(|member| !member.ready));
    let watching = match lobby.members().len() - players.len() {
        0 => String::new(),
        count => format!(" {count} watching."),
    };
    let waiting = match unready.as_slice() {
        _ if players.len() == 1 && !lobby.choices().is_empty() => {
            "Waiting for friends: send them the invite.".into()
        }
        [] => "Waiting for every machine to connect to every other…".into(),
        [_] if !lobby.is_ready() && !lobby.choices().is_empty() => "Everyone else is ready.".into(),
        [member] => format!(
            "Waiting for {} to be ready.",
            legible(&member.choices[0].name, 32)
        ),
        several => format!("Waiting for {} players to be ready.", several.len()),
    };
    waiting + &watching
}

/// The item that sends the invite on its way: by the share sheet, or else the clipboard.
pub fn invite_item(commands: &mut Commands, menu: &mut Menu) {
    let share_sheet = handheld::share_sheet();
    if menu.button(if share_sheet.is_some() {
        "Share the invite"
    } else {
        "Copy the invite"
    }) {
        commands.queue(move |world: &mut World| {
            let room = world.get_resource::<JoinedRoom>();
            let invite = room.map(|room| room.invite.to_string()).unwrap_or_default();
            match share_sheet {
                Some(share) => share(&invite),
                None => copy_invite(world, invite),
            }
        });
    }
}

fn copy_invite(world: &mut World, invite: String) {
    let is_copied = clipboard::copy(world, &invite);
    world.write_message(Announcement(match is_copied {
        true => "The invite is copied".into(),
        false => format!("There is no clipboard. Send this: {invite}"),
    }));
}
