use std::fs;

use tempfile::TempDir;

use super::*;
use crate::sim::{Level, Mode, Options};
use crate::ui::settings::Control;

fn folder_with(file: impl AsRef<[u8]>) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(NAME), file).unwrap();
    folder
}

/// Saves `settings` with `change` made, as a window that read them earlier would.
fn change(folder: &TempDir, settings: &Settings, change: impl FnOnce(&mut Settings)) {
    let mut changed = settings.clone();
    change(&mut changed);
    save(folder.path(), settings, &changed).unwrap();
}

#[test]
fn settings_come_back_as_they_were_saved() {
    let folder = tempfile::tempdir().unwrap();
    let mut settings = Settings {
        name: "Zoë \"Z\" = [1]".parse().unwrap(),
        server: Some(Spelled("wss://example.org".parse().unwrap())),
        ..Settings::default()
    };
    (settings.controls).bind_key(1, Control::Shoot, KeyCode::Numpad0);
    settings.practice.insert(crate::ui::hints::Move::Slide, 3);
    save(folder.path(), &Settings::default(), &settings).unwrap();
    assert_eq!(load(folder.path()), (settings, None));
}

#[test]
fn the_file_that_the_first_release_wrote_opens_whole() {
    let file = include_str!("../../../../tests/released/ea5b089/data/settings.toml");
    let (settings, complaint) = load(folder_with(file).path());
    assert_eq!(complaint, None);
    assert_eq!(settings.controls.key(0, Control::Shoot), KeyCode::Space);
    let (written, now) = (file.parse().unwrap(), Table::try_from(&settings).unwrap());
    let (written, now) = (entries(&written), entries(&now));
    assert_eq!(written.len(), 21);
    for entry in written {
        assert!(now.contains(&entry), "{entry:?}");
    }
}

#[test]
fn a_file_edited_on_windows_reads_as_a_clean_one_does() {
    let edited = "\u{feff}\r\n  Name = \" Ann \"  \r\n\r\n[MATCH]\r\nmode = \" CLASSIC\"\r\n\
                  [controls.left_keys]\r\npass = \"keyq\"\r\n";
    let from_powershell = edited.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let from_the_web = edited.replace(" =", "\u{a0}=").into_bytes();
    for file in [edited.as_bytes().to_vec(), from_powershell, from_the_web] {
        let (settings, complaint) = load(folder_with(file).path());
        assert_eq!(
            (settings.name.to_string(), settings.options().mode),
            ("Ann".into(), Mode::Classic)
        );
        let keys = [Control::Pass, Control::Up].map(|control| settings.controls.key(0, control));
        assert_eq!((keys, complaint), ([KeyCode::KeyQ, KeyCode::KeyW], None));
    }
}

#[test]
fn a_file_that_is_not_toml_is_kept_aside_and_its_fault_named() {
    for (text, cause) in [
        (&b"name = \"Ann\"\nchat = maybe"[..], "line 2"),
        (b"name = \"Ann\"\nNAME = \"Bo\"", "twice"),
        (b"name = \"\xff\"", "not UTF-8"),
    ] {
        let folder = folder_with(text);
        let (settings, complaint) = load(folder.path());
        assert!(complaint.as_ref().unwrap().contains(cause), "{complaint:?}");
        change(&folder, &settings, |settings| settings.chat = false);
        let kept = fs::read(folder.path().join("settings-2.toml")).unwrap();
        assert_eq!(kept, text);
    }
}

#[test]
fn a_setting_that_is_wrong_or_from_a_later_version_costs_no_other_and_stays_in_the_file() {
    for (text, cause) in [
        ("radar = true", "radar (no such setting)"),
        ("[wheel]\nleft_handed = true", "wheel.left_handed"),
        ("[controls.gamepad]\ntaunt = \"North\"", "taunt"),
        ("[match]\nbots = \"legendary\"", "match.bots"),
        ("[volume]\nmusic = 11", "a volume is from 0 to 10"),
        ("[match]\nsize = 9", "1 to 5 players"),
        ("[controls.left_keys]\npass = \"Pedal\"", "Pedal"),
    ] {
        let folder = folder_with(format!("name = \"Ann\"\n{text}\n"));
        let (settings, complaint) = load(folder.path());
        assert!(complaint.as_ref().unwrap().contains(cause), "{complaint:?}");
        assert_eq!(settings.name.to_string(), "Ann");

        change(&folder, &settings, |settings| settings.chat = false);
        let expected = format!("name = \"Ann\"\nchat = false\n{text}\n");
        let stored = read_table(&folder.path().join(NAME)).unwrap();
        assert_eq!(stored, parse(expected.as_bytes()).ok());
    }
}

#[test]
fn a_second_window_writes_only_what_was_changed_in_it() {
    let folder = folder_with("[match]\ngoal_limit = 3\n");
    let (at_start, _) = load(folder.path());
    change(&folder, &at_start, |first| {
        first.name = "Ann".parse().unwrap();
        first.volume.music = 0;
    });
    change(&folder, &at_start, |second| {
        second.volume.crowd = 1;
        second.remember(Options {
            bots: Level::Hard,
            ..Options::default()
        });
    });
    let (both, _) = load(folder.path());
    assert_eq!(both.name.to_string(), "Ann");
    assert_eq!((both.volume.music, both.volume.crowd), (0, 1));
    let options = both.options();
    assert_eq!((options.bots, options.goal_limit), (Level::Hard, None));
}
