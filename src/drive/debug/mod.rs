//! Tools for finding bugs in a running match.

pub(super) mod freeze;
pub(super) mod lag;
pub(super) mod synctest;
pub(super) mod trace;
