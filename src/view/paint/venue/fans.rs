//! The people who watch.

use bevy::prelude::*;

use super::site::Site;
use crate::view::palette::{HAIRS, INK, SKINS, hex};
use crate::view::render::canvas::Jump;

const COATS: [Color; 4] = [hex(0x9c4a44), hex(0x8d96a6), hex(0x3f6f73), hex(0x3a3f52)];

impl Site {
    /// Someone seen from the waist up, whose colours are mixed with a `gloom` by its alpha.
    pub fn fan(&mut self, waist: Vec3, gloom: Color) {
        self.person(waist, gloom, false);
    }

    /// Someone who stands `at` a spot.
    pub fn onlooker(&mut self, at: Vec3, gloom: Color) {
        self.brush.smudge(at, at, 0.9, INK.with_alpha(0.4));
        self.person(at + Vec3::Z * 0.75, gloom, true);
    }

    fn person(&mut self, waist: Vec3, gloom: Color, has_legs: bool) {
        // Most are in the half that their team defends.
        let is_home = (waist.x < 0.0) == (self.random.f32() < 0.85);
        let strip = self.strips[usize::from(!is_home)];
        let other = self.pick(&COATS);
        let coat = self.pick(&[strip.shirt, strip.shirt, other]);
        let [coat, skin, hair, scarf, stripe, trousers] = [
            coat,
            self.pick(&SKINS),
            self.pick(&HAIRS[..4]),
            strip.shirt,
            strip.trim,
            self.pick(&COATS).mix(&INK, 0.4),
        ]
        .map(|it| it.mix(&gloom.with_alpha(1.0), gloom.alpha()));
        let (size, habit) = (self.between(0.88, 1.05), self.random.u8(..12));
        let at = |x: f32, z: f32| waist + vec3(x, 0.0, z) * size;
        self.brush.jump = Jump {
            height: if is_home { 0.45 } else { -0.45 },
            beat: self.between(0.0, 10.0),
        };
        let brush = &mut self.brush;
        if has_legs {
            for side in [-0.13, 0.13] {
                brush.limb(at(side, 0.0), at(1.2 * side, -0.7), [0.26, 0.19], trousers);
            }
        }
        for side in [-1.0, 1.0] {
            match habit {
                ..2 => brush.rod(at(0.25 * side, 0.45), at(0.44 * side, 1.15), 0.15, coat),
                _ if has_legs => {
                    brush.rod(at(0.3 * side, 0.42), at(0.38 * side, -0.05), 0.15, skin)
                }
                _ => {}
            }
        }
        brush.limb(at(0.0, 0.05), at(0.0, 0.28), [0.56, 0.66], coat);
        brush.ball(at(0.0, 0.83), 0.23, hair);
        // Those in front of the pitch have their backs to us.
        if waist.y > -self.corner.y {
            brush.orb(at(0.0, 0.75), 0.19, skin);
        }
        if habit < 2 {
            brush.rod(at(-0.44, 1.2), at(0.44, 1.2), 0.22, scarf);
            brush.rod(at(-0.1, 1.2), at(0.1, 1.2), 0.22, stripe);
        }
        brush.jump = default();
    }
}
