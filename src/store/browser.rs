//! The store in a browser's local storage. A file is an entry with a character for each byte.
//! `disk.rs` documents each item.

#![allow(missing_docs, clippy::missing_errors_doc)]

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use wasm_bindgen::JsValue;
use web_sys::{Storage, Window};

fn storage(which: fn(&Window) -> Result<Option<Storage>, JsValue>) -> io::Result<Storage> {
    let storage = web_sys::window().and_then(|window| which(&window).ok()?);
    storage.ok_or_else(|| io::Error::other("the browser does not let this page store anything"))
}

fn local() -> io::Result<Storage> {
    storage(Window::local_storage)
}

fn get(storage: &Storage, path: &Path) -> io::Result<Vec<u8>> {
    let text = storage.get_item(&path.to_string_lossy()).ok().flatten();
    let text = text.ok_or(ErrorKind::NotFound)?;
    Ok(text.chars().map(|byte| byte as u8).collect())
}

fn set(storage: &Storage, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let text: String = bytes.iter().copied().map(char::from).collect();
    let full = "the browser's storage for this page is full: download and delete some replays";
    (storage.set_item(&path.to_string_lossy(), &text))
        .map_err(|_| io::Error::new(ErrorKind::StorageFull, full))
}

pub fn read(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = get(&local()?, path)?;
    bytes.truncate(max_bytes.try_into().unwrap_or(usize::MAX));
    Ok(bytes)
}

pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    set(&local()?, path, bytes)
}

pub fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let storage = local()?;
    let paths = (0..).map_while(|index| storage.key(index).ok()?.map(PathBuf::from));
    let mut paths = Vec::from_iter(paths.filter(|path| path.parent() == Some(folder)));
    paths.sort();
    Ok(paths)
}

pub fn remove(path: &Path) -> io::Result<()> {
    let removed = local()?.remove_item(&path.to_string_lossy());
    removed.map_err(|_| ErrorKind::PermissionDenied.into())
}

pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    replace(to, &read(from, u64::MAX)?)?;
    remove(from)
}

pub fn holds_data(path: &Path) -> bool {
    read(path, 1).is_ok_and(|bytes| !bytes.is_empty())
}

#[derive(Debug)]
pub struct Growing(PathBuf);

impl Growing {
    pub fn create(path: &Path) -> io::Result<Self> {
        replace(path, &[]).map(|()| Self(path.into()))
    }

    pub(super) fn create_new(path: &Path) -> io::Result<Self> {
        match read(path, 0) {
            Ok(_) => Err(ErrorKind::AlreadyExists.into()),
            Err(_) => Self::create(path),
        }
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        self.replace(&[&read(&self.0, u64::MAX)?, bytes].concat())
    }

    pub fn replace(&mut self, bytes: &[u8]) -> io::Result<()> {
        replace(&self.0, bytes)
    }
}

/// Each tab has its own, which outlives a reload.
pub struct Secret {
    pub bytes: [u8; 32],
}

impl Secret {
    pub fn open(folder: &Path) -> io::Result<Self> {
        let tab = storage(Window::session_storage);
        let kept = tab.as_ref().ok().and_then(|tab| get(tab, folder).ok());
        if let Some(Ok(bytes)) = kept.map(<[u8; 32]>::try_from) {
            return Ok(Self { bytes });
        }
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).map_err(io::Error::other)?;
        // With storage turned off, a player can still play, only not reload into their seat.
        _ = tab.and_then(|tab| set(&tab, folder, &bytes));
        Ok(Self { bytes })
    }
}
