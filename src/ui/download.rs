//! Handing stored files to the browser's downloads.

use std::io::{Cursor, Write};
use std::path::PathBuf;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{browser, store};

/// Downloads one file as it is, or several as a ZIP archive laid out like the data folder.
///
/// # Errors
/// If one of them has been deleted.
pub fn download(paths: &[PathBuf]) -> anyhow::Result<()> {
    if let [path] = paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        browser::download(&name, &store::read(path, u64::MAX)?);
        return Ok(());
    }
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for path in paths {
        archive.start_file_from_path(path, SimpleFileOptions::default())?;
        archive.write_all(&store::read(path, u64::MAX)?)?;
    }
    browser::download("dragback.zip", archive.finish()?.get_ref());
    Ok(())
}
