//! The recipe for each sound, from sine waves and filtered noise. `t` is always in seconds.

use std::f32::consts::{PI, TAU};
use std::io::Cursor;

use super::Sound;

pub const RATE: u32 = 22_050;

/// Noise with most of its energy around one pitch.
pub struct BandNoise {
    random: fastrand::Rng,
    low: f32,
    band: f32,
}

impl BandNoise {
    pub fn new(seed: u64) -> Self {
        Self {
            random: fastrand::Rng::with_seed(seed),
            low: 0.0,
            band: 0.0,
        }
    }

    /// The next sample, by a state-variable filter. It is stable up to about 4 kHz.
    pub fn around(&mut self, hertz: f32, sharpness: f32) -> f32 {
        let gain = 2.0 * (PI * hertz / RATE as f32).sin();
        self.low += gain * self.band;
        self.band += gain * (2.0 * self.random.f32() - 1.0 - self.low - self.band / sharpness);
        self.band / (gain * sharpness).sqrt()
    }
}

/// `seconds` of `wave`, scaled so that its loudest sample is `peak`.
pub fn render(seconds: f32, peak: f32, mut wave: impl FnMut(f32) -> f32) -> Vec<f32> {
    let count = (seconds * RATE as f32) as usize;
    let samples: Vec<_> = (0..count).map(|n| wave(n as f32 / RATE as f32)).collect();
    let loudest = samples
        .iter()
        .fold(f32::EPSILON, |most, s| most.max(s.abs()));
    samples
        .iter()
        .map(|sample| sample * peak / loudest)
        .collect()
}

pub fn tone(hertz: f32, t: f32) -> f32 {
    (TAU * hertz * t).sin()
}

/// Starts without a click, and dies away at `rate`.
pub fn pluck(rate: f32, t: f32) -> f32 {
    (t * 800.0).clamp(0.0, 1.0) * (-rate * t.max(0.0)).exp()
}

/// A note that drops from `high` to `low` hertz as it dies, like a drum or a ball.
pub fn thump(high: f32, low: f32, rate: f32, t: f32) -> f32 {
    let turns = low * t + (high - low) * (1.0 - (-45.0 * t).exp()) / 45.0;
    (TAU * turns).sin() * pluck(rate, t)
}

/// Rises and falls once between two times.
fn swell(from: f32, to: f32, t: f32) -> f32 {
    (PI * ((t - from) / (to - from)).clamp(0.0, 1.0))
        .sin()
        .max(0.0)
}

/// A pea whistle, blown between two times.
fn blast(from: f32, to: f32, t: f32) -> f32 {
    let pea = 2.2 * tone(41.0, t);
    ((TAU * 2750.0 * t + pea).sin() + 0.5 * (TAU * 2960.0 * t + pea).sin())
        * swell(from, to, t).powf(0.25)
}

pub fn effect(sound: Sound) -> Vec<f32> {
    let (seconds, peak) = match sound {
        Sound::Touch | Sound::MenuMove => (0.1, 0.16),
        Sound::Slide | Sound::Net | Sound::Ability => (0.35, 0.22),
        Sound::Pass | Sound::Boards | Sound::Tackle | Sound::Hit => (0.25, 0.5),
        Sound::Shot | Sound::Knockout | Sound::Post => (0.8, 0.7),
        Sound::Pickup | Sound::MenuChoose | Sound::Whistle => (0.5, 0.25),
        Sound::FinalWhistle => (1.7, 0.28),
        Sound::Gasp => (1.3, 0.35),
        Sound::Cheer => (3.8, 0.7),
    };
    let [mut a, mut b, mut c] = [1, 2, 3].map(BandNoise::new);
    let chime = |notes: &[f32], t: f32| -> f32 {
        let starts = (0_u8..).map(|n| t - 0.06 * f32::from(n));
        notes
            .iter()
            .zip(starts)
            .map(|(&hertz, t)| tone(hertz, t) * pluck(14.0, t))
            .sum()
    };
    let wave = |t: f32| match sound {
        Sound::Touch => {
            thump(260.0, 130.0, 50.0, t) + 0.2 * a.around(1500.0, 1.0) * pluck(120.0, t)
        }
        Sound::Pass => thump(330.0, 120.0, 32.0, t) + 0.5 * a.around(1800.0, 1.0) * pluck(90.0, t),
        Sound::Shot => {
            let flight = 0.12 * b.around(1400.0 - 1100.0 * t, 3.0) * swell(0.0, 0.5, t);
            thump(380.0, 75.0, 17.0, t) + 0.8 * a.around(2200.0, 1.0) * pluck(55.0, t) + flight
        }
        Sound::Boards => thump(210.0, 95.0, 24.0, t) + 0.6 * a.around(520.0, 5.0) * pluck(22.0, t),
        Sound::Post => {
            // A metal tube rings at frequencies that are not multiples of each other.
            let partials = [(587.0, 5.0), (1618.0, 8.0), (3172.0, 14.0)];
            partials
                .map(|(hertz, rate)| tone(hertz, t) * pluck(rate, t))
                .iter()
                .sum::<f32>()
                + thump(300.0, 120.0, 40.0, t)
        }
        Sound::Net => a.around(3200.0, 1.0) * pluck(12.0, t),
        Sound::Slide => a.around(2400.0 - 4500.0 * t, 1.5) * swell(0.0, 0.33, t),
        Sound::Tackle => thump(200.0, 70.0, 22.0, t) + 0.7 * a.around(900.0, 1.0) * pluck(25.0, t),
        Sound::Hit => (3.0 * thump(240.0, 60.0, 20.0, t)
            + 2.0 * a.around(1300.0, 1.0) * pluck(45.0, t))
        .tanh(),
        Sound::Knockout => {
            thump(160.0, 45.0, 7.0, t) + 0.3 * chime(&[1319.0, 1047.0, 784.0, 523.0], t - 0.1)
        }
        Sound::Ability => a.around(500.0 + 7000.0 * t, 8.0) * swell(0.0, 0.33, t),
        Sound::Pickup => chime(&[784.0, 988.0, 1175.0, 1568.0], t),
        Sound::Whistle => blast(0.0, 0.38, t),
        Sound::FinalWhistle => blast(0.0, 0.25, t) + blast(0.35, 0.6, t) + blast(0.7, 1.6, t),
        // Voices are noise at the pitches of a vowel: "ah" for a goal, and "ooh" for a miss.
        Sound::Cheer => {
            let voices =
                a.around(760.0, 3.0) + 0.7 * b.around(1220.0, 4.0) + 0.3 * c.around(2600.0, 2.0);
            voices * (t * 5.0).min(1.0) * swell(-3.0, 3.8, t)
        }
        Sound::Gasp => {
            (a.around(420.0 - 110.0 * t, 7.0) + 0.4 * b.around(820.0, 6.0)) * swell(0.0, 1.3, t)
        }
        Sound::MenuMove => tone(880.0, t) * pluck(55.0, t),
        Sound::MenuChoose => chime(&[659.0, 988.0], t),
    };
    let mut wave = wave;
    render(seconds, peak, |t| wave(t) * ((seconds - t) * 50.0).min(1.0))
}

/// The murmur of the stands. Its swells all fit its length, so that it loops.
pub fn crowd() -> Vec<f32> {
    const SECONDS: f32 = 6.0;
    let mut voices = [(330.0, 2.0), (620.0, 3.0), (1050.0, 5.0), (2100.0, 7.0)]
        .map(|v| (v, BandNoise::new(v.0 as u64)));
    render(SECONDS, 0.4, |t| {
        let voice = |((hertz, swells), hiss): &mut ((f32, f32), BandNoise)| {
            hiss.around(*hertz, 3.0) * (1.0 + 0.3 * tone(*swells / SECONDS, t)) / hertz.sqrt()
        };
        voices.iter_mut().map(voice).sum()
    })
}

/// The samples as a WAV file, which is what Bevy plays.
pub fn wav(samples: &[f32]) -> Vec<u8> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: RATE,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut bytes = Cursor::new(Vec::new());
    let written = hound::WavWriter::new(&mut bytes, spec).and_then(|mut writer| {
        let mut whole = samples
            .iter()
            .map(|sample| (sample * f32::from(i16::MAX)) as i16);
        whole.try_for_each(|sample| writer.write_sample(sample))?;
        writer.finalize()
    });
    written.expect("memory takes any write");
    bytes.into_inner()
}

#[cfg(test)]
mod tests {
    use bevy::audio::{AudioSource, Decodable};

    use super::*;

    #[test]
    fn every_sound_is_audible_unclipped_and_ends_without_a_click() {
        for (index, sound) in Sound::ALL.into_iter().enumerate() {
            assert_eq!(sound as usize, index, "the bank is indexed by the sound");
            let samples = effect(sound);
            let power = samples.iter().map(|s| s * s).sum::<f32>() / samples.len() as f32;
            assert!(
                power.sqrt() > 0.015 && samples.iter().all(|s| s.abs() < 1.0),
                "{sound:?}"
            );
            assert!(
                samples[0].abs() < 0.02 && samples.last().unwrap().abs() < 0.02,
                "{sound:?}"
            );
        }
    }

    #[test]
    fn bevy_decodes_what_is_made() {
        for samples in [crowd(), crate::view::sound::tune::render()] {
            let decoded: Vec<_> = AudioSource {
                bytes: wav(&samples).into(),
            }
            .decoder()
            .collect();
            assert_eq!(decoded.len(), samples.len());
            assert!(
                decoded
                    .iter()
                    .zip(&samples)
                    .all(|(a, b)| (a - b).abs() < 1e-3)
            );
        }
    }
}
