//! The game for browsers. Its folder is read once at the start, so no request ever names a path.

use std::collections::HashMap;
use std::path::Path;
use std::{fs, io};

use axum::body::Bytes;
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Response};

/// The page is about 30 MB in all its encodings.
const MAX_BYTES: u64 = 256 << 20;
/// It has the game's name, so that no folder of other files is served by accident.
const BUNDLED_FOLDER: &str = "dragback-page";
/// The kinds of file that are served, by extension.
const TYPES: [(&str, &str); 8] = [
    ("html", "text/html; charset=utf-8"),
    ("css", "text/css; charset=utf-8"),
    ("js", "text/javascript; charset=utf-8"),
    ("wasm", "application/wasm"),
    ("svg", "image/svg+xml"),
    ("png", "image/png"),
    ("webmanifest", "application/manifest+json"),
    ("txt", "text/plain; charset=utf-8"),
];
/// Each encoding, best first, and what it adds to a file's name.
const ENCODINGS: [(&str, &str); 3] = [("br", ".br"), ("gzip", ".gz"), ("identity", "")];
/// The page loads only its own files, and talks only to the servers that a player names.
const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; \
                      connect-src 'self' ws: wss:; base-uri 'none'; form-action 'none'";

/// The files that `tools/web` makes.
pub struct WebPage(HashMap<String, WebFile>);

struct WebFile {
    bytes: Bytes,
    tag: String,
}

impl WebPage {
    pub(super) const INDEX: &str = "index.html";

    /// Reads the web files that are directly in `folder`. Links and hidden files are left out.
    ///
    /// # Errors
    /// If it cannot be read, is too large, or has no `index.html`.
    pub fn read(folder: &Path) -> io::Result<Self> {
        let (mut files, mut size) = (HashMap::new(), 0);
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name = entry.file_name().into_string().unwrap_or_default();
            let plain = ENCODINGS.iter().find_map(|e| name.strip_suffix(e.1));
            let is_served = plain.and_then(type_of).is_some() && !name.starts_with('.');
            if is_served && entry.file_type()?.is_file() {
                size += entry.metadata()?.len();
                if size > MAX_BYTES {
                    let cause = format!("it holds over {} MiB", MAX_BYTES >> 20);
                    return Err(io::Error::other(cause));
                }
                let bytes = Bytes::from(fs::read(entry.path())?);
                let tag = format!("\"{:016x}\"", xxhash_rust::xxh3::xxh3_64(&bytes));
                files.insert(name, WebFile { bytes, tag });
            }
        }
        match files.contains_key(Self::INDEX) {
            true => Ok(Self(files)),
            false => Err(io::Error::other(
                "it has no index.html: tools/web makes the folder",
            )),
        }
    }

    /// The page that a download has beside the program, if this is one.
    ///
    /// # Errors
    /// If it is there and cannot be read.
    pub fn bundled() -> io::Result<Option<Self>> {
        let program = std::env::current_exe().and_then(fs::canonicalize);
        let folder = program.map(|program| program.with_file_name(BUNDLED_FOLDER));
        let folder = folder
            .ok()
            .filter(|folder| folder.join(Self::INDEX).is_file());
        let named = |error| io::Error::other(format!("cannot serve {BUNDLED_FOLDER}: {error}"));
        folder
            .map(|folder| Self::read(&folder).map_err(named))
            .transpose()
    }

    /// The file `name`, as small as the browser can take it, unless the browser has it already.
    pub(super) fn answer(&self, name: &str, request: &HeaderMap) -> Response {
        let lists = |header: HeaderName, wanted: &str| {
            let list = request.get(header).and_then(|list| list.to_str().ok());
            let mut items = list.unwrap_or_default().split(',').map(str::trim);
            items.any(|item| item.split(";q=1").next() == Some(wanted))
        };
        let found = ENCODINGS.iter().find_map(|&(encoding, suffix)| {
            let is_taken = suffix.is_empty() || lists(header::ACCEPT_ENCODING, encoding);
            let file = self
                .0
                .get(&format!("{name}{suffix}"))
                .filter(|_| is_taken)?;
            Some(((!suffix.is_empty()).then_some(encoding), file))
        });
        let (Some((encoding, file)), Some(content_type)) = (found, type_of(name)) else {
            return StatusCode::NOT_FOUND.into_response();
        };
        let headers = [
            (header::ETAG, file.tag.as_str()),
            // A stale game could not play with anyone.
            (header::CACHE_CONTROL, "no-cache"),
            (header::VARY, "accept-encoding"),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::REFERRER_POLICY, "no-referrer"),
            // This tells the page that its host has rooms, which a plain file server does not.
            (HeaderName::from_static("dragback-server"), "1"),
        ];
        if lists(header::IF_NONE_MATCH, &file.tag) {
            return (StatusCode::NOT_MODIFIED, headers).into_response();
        }
        let encoding = encoding.map(|encoding| [(header::CONTENT_ENCODING, encoding)]);
        let content_type = [(header::CONTENT_TYPE, content_type)];
        (headers, content_type, encoding, file.bytes.clone()).into_response()
    }
}

fn type_of(name: &str) -> Option<&'static str> {
    let (_, extension) = name.rsplit_once('.')?;
    let known = TYPES.iter().find(|known| known.0 == extension);
    known.map(|known| known.1)
}
