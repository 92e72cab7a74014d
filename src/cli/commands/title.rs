//! `dragback`, with no command

use crate::cli::Globals;
use crate::cli::launch::{Launch, MachineArgs};
use crate::ui::show_title;

pub fn run(globals: &Globals) -> anyhow::Result<()> {
    let mut launch = Launch::new(&MachineArgs::default(), globals)?;
    show_title(launch.app.world_mut());
    launch.run()
}
