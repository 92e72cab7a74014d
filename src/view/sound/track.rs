//! The sound of a stretch of a replay, mixed ahead of time for a clip.

use super::{Sound, synth};
use crate::replay::Timeline;
use crate::sim::{TICKS_PER_SECOND, Tick, step};

const CROWD: f32 = 0.3;
const EFFECTS: f32 = 0.8;

/// A WAV file that starts at the tick `from`, and lasts until the tick `to` has been shown.
pub fn soundtrack(timeline: &Timeline, [from, to]: [Tick; 2]) -> Vec<u8> {
    let sample_at = |tick: Tick| {
        (u64::from(tick.since(from)) * u64::from(synth::RATE) / u64::from(TICKS_PER_SECOND))
            as usize
    };
    let crowd = synth::crowd().into_iter().map(|it| it * CROWD).cycle();
    let mut mix = Vec::from_iter(crowd.take(sample_at(to.after(1))));
    let (bank, replay) = (Sound::ALL.map(synth::effect), timeline.replay());
    let mut state = timeline.seek(from);
    for row in &replay.rows()[from.index()..to.index()] {
        let events = step(&mut state, replay.setup(), row);
        let sounds = events.iter().flat_map(Sound::of).copied();
        for sound in sounds.chain(events.cue().map(Sound::of_cue)) {
            let later = mix[sample_at(state.tick)..].iter_mut();
            (later.zip(&bank[sound as usize])).for_each(|(sum, it)| *sum += it * EFFECTS);
        }
    }
    // This bends the peaks where sounds pile up, which would otherwise crackle.
    synth::wav(&Vec::from_iter(mix.into_iter().map(f32::tanh)))
}
