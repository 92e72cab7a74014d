//! Reading and writing `settings.toml`. One that cannot be understood is never overwritten.

use std::fmt::Display;
use std::io;
use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Settings;
use crate::store;

const NAME: &str = "settings.toml";
const MAX_BYTES: u64 = 64 << 10;

/// A value that is stored as the text that it prints and parses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spelled<T>(pub T);

impl<T: Display> Serialize for Spelled<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Spelled<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        text.trim().parse().map(Self).map_err(de::Error::custom)
    }
}

/// The settings, whether the file may be written, and anything to tell the player.
pub fn load(folder: &Path) -> (Settings, bool, Option<String>) {
    let path = folder.join(NAME);
    let (may_save, complaint) = match read(folder) {
        Ok(Ok(settings)) => return (settings, true, None),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return (Settings::default(), true, None);
        }
        Err(error) => (false, format!("{} cannot be read: {error}", path.display())),
        Ok(Err(cause)) => match store::keep_aside(&path) {
            Ok(kept) => (
                true,
                format!(
                    "{NAME} is damaged ({cause}), and is kept as {}",
                    kept.display()
                ),
            ),
            Err(_) => (false, format!("{} is damaged ({cause})", path.display())),
        },
    };
    (
        Settings::default(),
        may_save,
        Some(format!("{complaint}. The default settings are in use.")),
    )
}

/// The settings, or why the file cannot be read, or else what is wrong with it.
pub fn read(folder: &Path) -> io::Result<Result<Settings, String>> {
    store::read(&folder.join(NAME), MAX_BYTES + 1).map(|bytes| parse(&bytes))
}

fn parse(bytes: &[u8]) -> Result<Settings, String> {
    if bytes.len() as u64 > MAX_BYTES {
        return Err(format!("it is over {} KiB", MAX_BYTES >> 10));
    }
    let text = str::from_utf8(bytes).map_err(|_| "it is not UTF-8 text")?;
    let settings: Settings = toml::from_str(text).map_err(|error| {
        let before = &bytes[..error.span().map_or(0, |span| span.start)];
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
        format!("line {line}: {}", error.message())
    })?;
    settings.check().map(|()| settings)
}

/// Replaces the file in one step.
pub fn save(folder: &Path, settings: &Settings) -> io::Result<()> {
    let text = toml::to_string(settings).map_err(io::Error::other)?;
    store::replace(&folder.join(NAME), text.as_bytes())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use bevy::prelude::KeyCode;

    use super::*;
    use crate::sim::Mode;
    use crate::ui::settings::Control;

    #[test]
    fn settings_come_back_as_they_were_saved() {
        let folder = tempfile::tempdir().unwrap();
        let mut settings = Settings {
            name: "Zoë \"Z\" = [1]".parse().unwrap(),
            server: Some(Spelled("wss://example.org".parse().unwrap())),
            ..Settings::default()
        };
        settings
            .controls
            .bind_key(1, Control::Shoot, KeyCode::Numpad0);
        settings.practice.insert(crate::ui::hints::Move::Slide, 3);
        save(folder.path(), &settings).unwrap();
        assert_eq!(load(folder.path()), (settings, true, None));
    }

    #[test]
    fn a_file_edited_on_windows_reads_as_a_clean_one_does() {
        let edited = "\u{feff}\r\n  name = \" Ann \"  \r\n\r\n[match]\r\nmode = \" CLASSIC\"\r\n\
                      [controls.left_keys]\r\npass = \"keyq\"\r\n";
        let settings = parse(edited.as_bytes()).unwrap();
        assert_eq!(
            (settings.name.to_string(), settings.options().mode),
            ("Ann".into(), Mode::Classic)
        );
        let keys = [Control::Pass, Control::Up].map(|control| settings.controls.key(0, control));
        assert_eq!(keys, [KeyCode::KeyQ, KeyCode::KeyW]);
    }

    #[test]
    fn a_damaged_file_is_kept_aside_and_its_fault_named() {
        for (text, cause) in [
            (&b"name = \"Ann\"\nchat = maybe"[..], "line 2"),
            (b"Name = \"Ann\"", "unknown field `Name`"),
            (b"[volume]\nmusic = 11", "a volume is from 0 to 10"),
            (b"[match]\nsize = 9", "1 to 5 players"),
            (b"[controls.left_keys]\npass = \"Pedal\"", "Pedal"),
            (b"\xff\xfen\0", "not UTF-8"),
        ] {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join(NAME), text).unwrap();
            let (settings, _, complaint) = load(folder.path());
            assert!(complaint.as_ref().unwrap().contains(cause), "{complaint:?}");
            save(folder.path(), &settings).unwrap();
            assert_eq!(
                fs::read(folder.path().join("settings-2.toml")).unwrap(),
                text
            );
        }
    }
}
