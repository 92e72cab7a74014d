//! The menu tune: eight bars in A minor, for drums, bass, chords and a lead.

use super::synth::{self, BandNoise, pluck, thump, tone};

/// An eighth note, at 126 beats a minute.
const STEP_SECONDS: f32 = 30.0 / 126.0;
/// The note before goes on ringing.
const HOLD: i8 = i8::MIN;

/// Each bar's chord, in semitones from A, the root first.
const CHORDS: [[i8; 3]; 8] = [
    [0, 3, 7],
    [-4, 0, 3],
    [3, 7, 10],
    [-2, 2, 5],
    [0, 3, 7],
    [-4, 0, 3],
    [-7, -4, 0],
    [-5, -1, 2],
];
/// The lead's eighth notes, bar by bar.
const LEAD: [[i8; 8]; 8] = [
    [7, HOLD, HOLD, 3, 5, 7, HOLD, 12],
    [HOLD, HOLD, 10, 8, HOLD, 7, 3, HOLD],
    [7, HOLD, HOLD, 3, 5, 7, HOLD, 10],
    [HOLD, HOLD, 7, 5, HOLD, 2, HOLD, HOLD],
    [7, HOLD, HOLD, 3, 5, 7, HOLD, 12],
    [HOLD, 15, HOLD, 12, HOLD, 8, 12, HOLD],
    [8, HOLD, HOLD, 5, HOLD, 8, 7, 5],
    [7, HOLD, HOLD, 2, HOLD, -1, 2, HOLD],
];
/// The steps of a bar on which the bass plays, and how many semitones above the root.
const BASS: [i8; 8] = [0, HOLD, HOLD, 0, HOLD, 12, 0, 7];

fn hertz(semitones: i8, octave: f32) -> f32 {
    440.0 * (f32::from(semitones) / 12.0 + octave).exp2()
}

/// The note of `line` that is ringing `t` into it, and how long ago it began.
fn ringing(line: &[i8], t: f32) -> (i8, f32) {
    let step = ((t / STEP_SECONDS) as usize).min(line.len() - 1);
    let began = line[..=step]
        .iter()
        .rposition(|&note| note != HOLD)
        .unwrap_or(0);
    (line[began], t - began as f32 * STEP_SECONDS)
}

pub fn render() -> Vec<f32> {
    let (bar_seconds, mut hiss) = (8.0 * STEP_SECONDS, BandNoise::new(9));
    // Each step is let go just before the next, so that no note is cut off with a click.
    let release = |line: &[i8], t: f32| {
        let next = line[((t / STEP_SECONDS) as usize + 1) % line.len()];
        if next == HOLD {
            1.0
        } else {
            ((STEP_SECONDS - t % STEP_SECONDS) * 120.0).min(1.0)
        }
    };
    synth::render(bar_seconds * CHORDS.len() as f32, 0.45, |t| {
        let (chord, in_bar) = (
            CHORDS[(t / bar_seconds) as usize % CHORDS.len()],
            t % bar_seconds,
        );
        let in_beat = t % (2.0 * STEP_SECONDS);
        let (off_beat, back_beat) = (
            in_beat - STEP_SECONDS,
            t % (4.0 * STEP_SECONDS) - 2.0 * STEP_SECONDS,
        );
        let drums = thump(150.0, 50.0, 14.0, in_beat)
            + hiss.around(3500.0, 1.0)
                * (0.15 * pluck(70.0, off_beat) + 0.4 * pluck(22.0, back_beat));

        let (above, since) = ringing(&BASS, in_bar);
        let root = hertz(chord[0] + above, -3.0);
        let bass = (tone(root, since) + 0.5 * tone(2.0 * root, since))
            * pluck(4.0, since)
            * release(&BASS, in_bar);
        let stab: f32 = chord
            .iter()
            .map(|&note| tone(hertz(note, -1.0), off_beat))
            .sum();

        let (note, since) = ringing(LEAD.as_flattened(), t);
        let pitch = hertz(note, 0.0);
        let lead = tone(pitch, since) + 0.3 * tone(3.0 * pitch, since) * pluck(9.0, since);
        let lead = lead * pluck(3.5, since) * release(LEAD.as_flattened(), t);
        0.8 * drums + 0.5 * bass + 0.16 * stab * pluck(18.0, off_beat) + 0.42 * lead
    })
}
