//! `dragback replay link`

use std::fmt;
use std::path::PathBuf;

use anyhow::Context;
use serde::Serialize;

use crate::cli::args::{StretchArgs, name_of, open_replay};
use crate::cli::output::{Output, tell};
use crate::net::PageUrl;
use crate::replay::{CHAT_CHARS, Link};

#[derive(clap::Args)]
pub struct Args {
    /// A replay file
    file: PathBuf,
    #[command(flatten)]
    stretch: StretchArgs,
    /// The game's page, for the link to open in a browser [default: this build's own, if any]
    #[arg(long, value_name = "URL")]
    page: Option<PageUrl>,
}

#[derive(Serialize)]
struct Made {
    link: String,
}

impl fmt::Display for Made {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.link)
    }
}

pub fn run(args: &Args, output: Output) -> anyhow::Result<()> {
    let (replay, name) = (open_replay(&args.file)?, || name_of(&args.file));
    let [from, to] = args.stretch.of(&replay).with_context(name)?;
    let part = replay.stretch(from, to).with_context(name)?;
    let page = args.page.clone().or_else(PageUrl::built_in);
    let link = Link::write(&part, from, page).with_context(name)?;
    if link.len() > CHAT_CHARS {
        tell(format_args!(
            "It has {} characters, and many chat programs take {CHAT_CHARS}. --from and --to pick a part.",
            link.len()
        ));
    }
    Ok(output.result(&Made { link })?)
}
