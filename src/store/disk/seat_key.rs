//! The secret that gets a player's seat back after a crash.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

const SECRET_BYTES: usize = 32;
/// A key that has not been used for this long belongs to a room that has closed.
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// One player's secret in one room. Its file holds the secret and then the player's name.
pub struct SeatKey {
    /// The secret.
    pub secret: [u8; SECRET_BYTES],
    player: String,
    /// Locked for as long as the key is in use.
    file: File,
}

impl SeatKey {
    /// The key in `folder` that `player` last had in `room`, unless a running game has it, or else
    /// a new one. Each room has its own, so that players cannot be followed from room to room.
    ///
    /// # Errors
    /// If the folder cannot be read or written.
    pub fn open(folder: &Path, room: &str, player: &str) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        delete_expired(folder);
        let mut options = File::options();
        options.read(true).write(true).create(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        // The file is named after a hash of the room's code, because the code itself lets anyone
        // in.
        let room = xxh3_64(room.as_bytes()) as u32;
        for number in 1..u32::MAX {
            let mut file = options.open(folder.join(format!("{room:08x}-{number}.key")))?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => continue,
                locked => locked?,
            }
            let mut stored = Vec::new();
            (&mut file).take(1024).read_to_end(&mut stored)?;
            let mut secret = [0; SECRET_BYTES];
            match stored.split_first_chunk() {
                Some((kept, owner)) if owner == player.as_bytes() => secret = *kept,
                Some(_) => continue,
                None => getrandom::fill(&mut secret).map_err(io::Error::other)?,
            }
            let player = player.into();
            let mut key = Self {
                secret,
                player,
                file,
            };
            return key.write().map(|()| key);
        }
        Err(io::ErrorKind::AlreadyExists.into())
    }

    /// Notes what the player is called now, so that they can come back under that name.
    pub fn set_player(&mut self, player: &str) {
        if self.player != player {
            self.player = player.into();
            // If the disk refuses, the old name still works.
            _ = self.write();
        }
    }

    fn write(&mut self) -> io::Result<()> {
        let bytes = [&self.secret, self.player.as_bytes()].concat();
        self.file.seek(SeekFrom::Start(0))?;
        self.file.write_all(&bytes)?;
        self.file.set_len(bytes.len() as u64)
    }
}

fn delete_expired(folder: &Path) {
    for path in super::list(folder).unwrap_or_default() {
        let modified = fs::metadata(&path).and_then(|file| file.modified());
        let is_old = modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_FOR));
        let is_key = path.extension().is_some_and(|it| it == "key");
        if is_old && is_key && File::open(&path).is_ok_and(|file| file.try_lock().is_ok()) {
            _ = fs::remove_file(path);
        }
    }
}
