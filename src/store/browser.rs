//! The store in a browser, which `assets/web/store.js` keeps. `disk` documents each item.
//!
//! A write never fails here. The page holds what the browser refuses, tries again, and tells the
//! player.

#![allow(missing_docs, clippy::missing_errors_doc)]

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

mod page {
    use wasm_bindgen::prelude::wasm_bindgen;

    #[wasm_bindgen(raw_module = "./store.js")]
    extern "C" {
        pub fn read(path: &str) -> Option<Vec<u8>>;
        pub fn size(path: &str) -> Option<u32>;
        pub fn write(path: &str, bytes: &[u8]);
        pub fn remove(path: &str);
        pub fn paths() -> Vec<String>;
        #[wasm_bindgen(js_name = secondsAheadOfUtc)]
        pub fn seconds_ahead_of_utc() -> i32;
    }
}

mod seats {
    use wasm_bindgen::prelude::wasm_bindgen;

    #[wasm_bindgen(raw_module = "./seats.js")]
    extern "C" {
        #[wasm_bindgen(js_name = takeSeat)]
        pub fn take(room: &str, secret: &[u8]) -> String;
        #[wasm_bindgen(js_name = secretOf)]
        pub fn secret_of(name: &str) -> Vec<u8>;
        #[wasm_bindgen(js_name = lastNote)]
        pub fn last_note(room: &str) -> Vec<u8>;
        #[wasm_bindgen(js_name = renewSeat)]
        pub fn renew(name: &str, note: &[u8]);
        #[wasm_bindgen(js_name = releaseSeat)]
        pub fn release(name: &str);
    }
}

pub fn read(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = page::read(&path.to_string_lossy()).ok_or(ErrorKind::NotFound)?;
    bytes.truncate(max_bytes.try_into().unwrap_or(usize::MAX));
    Ok(bytes)
}

pub fn size(path: &Path) -> io::Result<u64> {
    let size = page::size(&path.to_string_lossy());
    Ok(size.ok_or(ErrorKind::NotFound)?.into())
}

pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    page::write(&path.to_string_lossy(), bytes);
    Ok(())
}

pub fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = page::paths().into_iter().map(PathBuf::from);
    let mut paths = Vec::from_iter(paths.filter(|path| path.parent() == Some(folder)));
    paths.sort();
    Ok(paths)
}

pub fn remove(path: &Path) -> io::Result<()> {
    page::remove(&path.to_string_lossy());
    Ok(())
}

pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    replace(to, &read(from, u64::MAX)?)?;
    remove(from)
}

pub(super) fn follow_link(path: &Path) -> PathBuf {
    path.into()
}

/// Random letters, because two tabs in one match start their files in the same second, before
/// either can hear of the other's.
pub fn name_suffix() -> String {
    let letters = (0..4).map(|_| fastrand::lowercase());
    "-".chars().chain(letters).collect()
}

/// A browser needs no lock, because a tab reads, changes and writes a file without a pause.
#[derive(Debug)]
pub struct FileClaim;

impl FileClaim {
    pub fn take(_: &Path) -> Option<Self> {
        Some(Self)
    }
}

/// Nothing is stored until there is something in it.
#[derive(Debug)]
pub struct AppendFile {
    path: PathBuf,
    contents: Vec<u8>,
}

impl AppendFile {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let (path, contents) = (path.into(), Vec::new());
        Ok(Self { path, contents })
    }

    pub(super) fn create_new(path: &Path) -> io::Result<Self> {
        match size(path) {
            Ok(_) => Err(ErrorKind::AlreadyExists.into()),
            Err(_) => Self::open(path),
        }
    }

    pub(super) fn open_stream(_: &Path) -> io::Result<Option<Self>> {
        Ok(None)
    }

    pub(super) fn holding(self, _: FileClaim) -> Self {
        self
    }

    pub fn keep_open(self) -> io::Result<Self> {
        Ok(self)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        self.contents.extend(bytes);
        replace(&self.path, &self.contents)
    }

    pub fn replace(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.contents.clear();
        self.append(bytes)
    }
}

/// A player's secret in one room, which `assets/web/seats.js` keeps.
pub struct SeatKey {
    pub secret: [u8; 32],
    name: String,
}

impl SeatKey {
    pub fn open(_folder: &Path, room: &str, _player: &str) -> io::Result<Self> {
        let mut fresh = [0; 32];
        getrandom::fill(&mut fresh).map_err(io::Error::other)?;
        let name = seats::take(room, &fresh);
        let secret = seats::secret_of(&name).try_into().unwrap_or(fresh);
        Ok(Self { secret, name })
    }

    /// The note that was kept with the key that [`Self::open`] would give now.
    pub fn last_note(room: &str) -> Vec<u8> {
        seats::last_note(room)
    }

    /// Keeps `note` with the key. Call it on every frame, or another tab may take the key.
    pub fn renew(&self, note: &[u8]) {
        seats::renew(&self.name, note);
    }

    pub fn set_player(&mut self, _: &str) {}
}

impl Drop for SeatKey {
    fn drop(&mut self) {
        seats::release(&self.name);
    }
}

/// It asks the browser, so that the page needs no table of time zones.
pub fn local_time() -> jiff::civil::DateTime {
    let offset = jiff::tz::Offset::from_seconds(page::seconds_ahead_of_utc());
    offset
        .unwrap_or(jiff::tz::Offset::UTC)
        .to_datetime(jiff::Timestamp::now())
}
