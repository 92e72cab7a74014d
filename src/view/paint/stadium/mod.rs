//! Drawing what surrounds the play: the pitch, the goals and the crowd.

pub(in crate::view) mod crowd;
pub(in crate::view) mod goals;
pub(in crate::view) mod pitch;
