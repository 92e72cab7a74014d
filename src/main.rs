//! The `dragback` command.

fn main() {}
