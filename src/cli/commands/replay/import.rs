//! `dragback replay import`

use std::path::PathBuf;

use anyhow::Context;

use super::verify::Verified;
use crate::cli::args::{link_in, open_replay, save_replay};
use crate::cli::output::{Output, tell};
use crate::replay::{MAX_FILE_BYTES, Replay};
use crate::store;

#[derive(clap::Args)]
pub struct Args {
    /// A script, as `replay export --to text` writes it, or a link to a replay
    text: PathBuf,
    /// Where the replay goes. A script's is marked as tool-assisted
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(args: &Args, output: Output) -> anyhow::Result<()> {
    if link_in(&args.text).is_some() {
        let replay = open_replay(&args.text)?;
        let path = save_replay(&args.output, &replay)?;
        return Ok(output.result(&Verified::new(&path, &replay, &replay.verify()?))?);
    }
    let name = || args.text.display().to_string();
    let text = store::read(&args.text, MAX_FILE_BYTES + 1).with_context(name)?;
    let imported = Replay::from_text(&text).with_context(name)?;
    let path = save_replay(&args.output, &imported.replay)?;
    if imported.ticks_left_out > 0 {
        let (end, rest) = (imported.end.tick, imported.ticks_left_out);
        tell(format_args!(
            "it is over at tick {end}, so the script's last {rest} ticks were left out"
        ));
    }
    let verified = Verified::new(&path, &imported.replay, &imported.end);
    Ok(output.result(&verified)?)
}
