//! The room between matches.

use super::*;
use crate::net::{Failure, Identity, Lobby, PlayerChoice};
use crate::roster::{Kit, Name};
use crate::sim::{Character, Team};

/// A room of `machines` that waits for everyone to be ready.
pub(super) fn room(machines: usize) -> TestLab {
    let mut lab = lab(experiment(machines, 2, &[]));
    for machine in lab.machines.iter_mut().flatten() {
        machine.rig.stays = true;
    }
    change_settings(&mut lab, 0, |settings| settings.machines = None);
    settle(&mut lab);
    lab
}

pub(super) fn settle(lab: &mut TestLab) {
    let until = lab.now() + Duration::from_secs(5);
    while lab.now() < until && lab.step().is_some() {}
}

pub(super) fn lobby(lab: &mut TestLab, number: usize) -> &mut Lobby {
    lab.machines[number].as_mut().unwrap().rig.node.lobby_mut()
}

pub(super) fn change_settings(
    lab: &mut TestLab,
    number: usize,
    change: impl FnOnce(&mut RoomSettings),
) {
    let mut settings = lobby(lab, number).settings().unwrap().clone();
    change(&mut settings);
    lobby(lab, number).set_settings(settings);
}

pub(super) fn get_ready(lab: &mut TestLab, numbers: impl IntoIterator<Item = usize>) {
    for number in numbers {
        lobby(lab, number).set_ready(true);
    }
    settle(lab);
}

#[test]
fn nothing_kicks_off_until_everyone_is_ready() {
    let mut lab = room(3);
    get_ready(&mut lab, [0, 1]);
    assert!(rig(&lab, 0).node.current().is_none());
    get_ready(&mut lab, [2]);
    assert_eq!(confirmed_by(&lab, 0), [0, 1, 2]);
}

#[test]
fn the_lobby_goes_on_without_its_creator_and_keeps_everyones_choices() {
    let mut lab = room(3);
    lab.machines[0].as_mut().unwrap().is_down = true;
    change_settings(&mut lab, 2, |settings| {
        settings.options.size = 3;
        settings.kits[1] = Kit::Claret;
        settings.delay = "5".parse().ok();
    });
    for number in [1, 2] {
        let choice = &mut lobby(&mut lab, number).choices_mut()[0];
        (choice.team, choice.character) = (Some(Team::Away), Some(Character::Bruiser));
    }
    settle(&mut lab);
    get_ready(&mut lab, [1, 2]);

    assert_eq!(confirmed_by(&lab, 1), [1, 2]);
    let history = game(&lab, 1).history();
    let (setup, roster) = (history.setup(), history.roster());
    assert_eq!((setup.options.size, rig(&lab, 1).longest_delay), (3, 5));
    assert_eq!(roster.kits[1], Kit::Claret);
    for (seat, _) in roster.present() {
        assert_eq!(
            (setup.team(seat), setup.character(seat)),
            (Team::Away, Character::Bruiser)
        );
    }
}

#[test]
fn someone_ready_is_not_sent_out_alone_when_the_others_go() {
    let mut lab = room(2);
    get_ready(&mut lab, [1]);
    lab.machines[0].as_mut().unwrap().is_down = true;
    settle(&mut lab);
    assert!(rig(&lab, 1).node.current().is_none());
}

#[test]
fn a_change_of_settings_asks_everyone_again() {
    let mut lab = room(2);
    get_ready(&mut lab, [0]);
    change_settings(&mut lab, 1, |settings| settings.options.seconds = 600);
    settle(&mut lab);
    assert!(!lobby(&mut lab, 0).is_ready());
}

#[test]
fn the_teams_cannot_be_made_too_small_for_those_present() {
    let mut lab = room(3);
    change_settings(&mut lab, 1, |settings| settings.options.size = 1);
    assert_eq!(lobby(&mut lab, 1).settings().unwrap().options.size, 2);
}

#[test]
fn a_rematch_is_a_new_match_once_everyone_is_ready_again() {
    let mut lab = room(2);
    get_ready(&mut lab, 0..2);
    let first = game(&lab, 1).fixture().clone();
    settle(&mut lab);
    assert_eq!(rig(&lab, 1).node.matches(), 1);
    get_ready(&mut lab, 0..2);
    let second = game(&lab, 1).fixture();
    assert_eq!(
        (second.number, second.setup.seed),
        (1, first.setup.seed + 1)
    );
    assert_eq!(confirmed_by(&lab, 1), [0, 1]);
}

#[test]
fn it_takes_most_of_the_players_to_remove_one() {
    let mut lab = room(4);
    let creator = rig(&lab, 0).node.machine();
    for voter in 1..4 {
        assert_eq!(rig(&lab, 0).node.failure(), None);
        lobby(&mut lab, voter).vote(creator, true);
        settle(&mut lab);
    }
    assert_eq!(rig(&lab, 0).node.failure(), Some(&Failure::VotedOut));
    get_ready(&mut lab, 1..4);
    assert_eq!(confirmed_by(&lab, 1), [1, 2, 3]);
}

#[test]
fn the_last_to_come_to_a_full_room_is_told_so() {
    let mut crowded = experiment(3, 6, &[]);
    crowded.settings.options.size = 1;
    let mut lab = lab(crowded);
    lab.run();
    assert_eq!(lab.finishers().len(), 2);
    let is_full = |node: &Node| {
        node.failure() == Some(&Failure::Full)
            || node.current().and_then(Match::ending) == Some(&Ending::NoSeat)
    };
    assert_eq!(lab.each().filter(|(_, s)| is_full(&s.rig.node)).count(), 1);
}

#[test]
fn several_people_share_a_machine_online() {
    let choice = |number| PlayerChoice {
        name: Name::default().numbered(number),
        ..PlayerChoice::default()
    };
    let mut couches = experiment(2, 3, &[]);
    couches.settings.options.size = 3;
    let boot = move |number: usize, node: Node, port| {
        let identity = Identity::from_secret([number as u8; 32]);
        let choices = (0..2 + number).map(choice).collect();
        TestApp::new(
            Node::new(identity, choices, node.lobby().settings().cloned()),
            port,
        )
    };
    let mut lab: TestLab = Lab::new(couches, Box::new(boot));
    lab.run();
    let roster = game(&lab, 0).history().roster();
    let seats = |number| roster.seats_of(rig(&lab, number).node.machine()).count();
    assert_eq!((seats(0), seats(1)), (2, 3));
    assert!(holds_same_log(&lab, 0, 1));
}

#[test]
fn whoever_reaches_one_player_can_join_and_play() {
    let mut lab = lab(experiment(4, 6, &[]));
    for fault in ["break:3,0@0", "break:3,1@0"] {
        lab.begin(fault.parse().unwrap());
    }
    lab.run();
    assert_eq!(confirmed_by(&lab, 3), [0, 1, 2, 3]);
    assert_eq!(lab.punctuality(3).late_ticks, 0);
}

#[test]
fn chat_is_limited_in_rate_and_to_the_speakers_own_seat() {
    use crate::net::Phrase;
    let mut lab = room(2);
    get_ready(&mut lab, 0..2);
    let roster = game(&lab, 0).history().roster();
    let machines = [0, 1].map(|number| rig(&lab, number).node.machine());
    let [own, other] = machines.map(|machine| roster.seats_of(machine).next().unwrap());
    let node = &mut lab.machines[0].as_mut().unwrap().rig.node;
    node.say(other, Phrase::Sorry);
    (0..10).for_each(|_| node.say(own, Phrase::GoodGame));
    settle(&mut lab);
    for number in 0..2 {
        let notices = rig(&lab, number).notices.iter();
        let said = notices.filter_map(|notice| match notice {
            Notice::Said(seat, phrase) => Some((*seat, *phrase)),
            _ => None,
        });
        assert_eq!(Vec::from_iter(said), [(own, Phrase::GoodGame); 2]);
    }
}

#[test]
fn typed_chat_reaches_friends_in_order_at_a_limited_rate_and_never_a_stranger() {
    use crate::net::{ChatError, ChatLine};
    let mut lab = room(3);
    let stranger = &mut lab.machines[2].as_mut().unwrap().rig.node;
    let spare = Node::local(Vec::new(), RoomSettings::new(Options::default(), 0));
    *stranger = std::mem::replace(stranger, spare).among_strangers();
    assert_eq!(
        stranger.write("hi".parse().unwrap()),
        Err(ChatError::AmongStrangers)
    );

    let lines = Vec::from_iter((0..6).map(|it| {
        format!("{it} {}", "𝄞".repeat(138))
            .parse::<ChatLine>()
            .unwrap()
    }));
    let writer = &mut lab.machines[0].as_mut().unwrap().rig.node;
    let sent = Vec::from_iter(lines.iter().map(|it| writer.write(it.clone())));
    assert_eq!(sent[3..5], [Ok(()), Err(ChatError::TooOften)]);
    settle(&mut lab);
    for (number, count) in [4, 4, 0].into_iter().enumerate() {
        let read = rig(&lab, number)
            .notices
            .iter()
            .filter_map(|notice| match notice {
                Notice::Wrote(_, line) => Some(line),
                _ => None,
            });
        assert!(read.eq(&lines[..count]));
    }
    for bad in [" ", "\u{1b}[2J", "a\nb", "\u{202e}olleh", &"a".repeat(141)] {
        assert!(bad.parse::<ChatLine>().is_err());
    }
}

#[test]
fn friends_play_a_round_of_the_cup_on_one_side_and_see_each_others_looks() {
    use crate::roster::{Look, Round};
    use crate::sim::{Character, Level, Team};
    let mut lab = room(2);
    change_settings(&mut lab, 0, |it| {
        (it.options.size, it.round) = (3, Some(Round::SemiFinal))
    });
    let (look, friend) = (
        Look { skin: 2, hair: 6 },
        &mut lobby(&mut lab, 1).choices_mut()[0],
    );
    (friend.team, friend.look, friend.team_name) = (Some(Team::Away), look, "Owls".parse().ok());
    settle(&mut lab);
    get_ready(&mut lab, 0..2);
    let crate::net::Fixture {
        setup,
        roster,
        billing,
        ..
    } = game(&lab, 0).fixture();
    assert!(
        roster
            .present()
            .map(|it| setup.team(it.0))
            .eq([Team::Home; 2])
    );
    assert!(
        setup
            .seats_of(Team::Away)
            .all(|it| setup.character(it) == Character::Playmaker)
    );
    assert_eq!(Team::ALL.map(|it| billing.name_of(it)), ["Owls", "Magnets"]);
    assert!(billing.looks.contains(&look) && setup.options.bots == Level::Hard);
}
