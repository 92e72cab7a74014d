//! Tying a resource's life to a Bevy state, so that nothing has to be torn down by hand.

use bevy::prelude::*;
use bevy::state::state::{FreelyMutableState, TransitionSchedules};

/// Declares which state a resource belongs to.
pub trait RemoveOnExit {
    /// Removes `R` whenever the state `S` is left, after that state's `OnExit` systems have run.
    fn remove_on_exit<S: States, R: Resource>(&mut self) -> &mut Self;
}

impl RemoveOnExit for App {
    fn remove_on_exit<S: States, R: Resource>(&mut self) -> &mut Self {
        let remove = |world: &mut World| drop(world.remove_resource::<R>());
        let remove = remove.run_if(on_message::<StateTransitionEvent<S>>);
        self.add_systems(
            StateTransition,
            remove.in_set(TransitionSchedules::<S>::default()),
        )
    }
}

/// Leaves the current state and enters `state`, even if they are the same. It happens now and not
/// on the next frame, so that the caller can go on to insert the new state's resources.
pub(super) fn switch<S: FreelyMutableState>(world: &mut World, state: S) {
    world.resource_mut::<NextState<S>>().set(state);
    world.run_schedule(StateTransition);
}
