//! Chromium as a phone, worked by touch alone.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Chromium;
use crate::support::wait_for;

/// A place or a size, in CSS pixels.
pub type Point = [f64; 2];

pub const PORTRAIT: Point = [390.0, 844.0];
pub const LANDSCAPE: Point = [844.0, 390.0];
/// The name of the button at the top of a menu.
pub const BACK: &str = "Escape";
const TABLET: Point = [1180.0, 820.0];

/// Some words or something to press, as the game's survey gives it.
#[derive(Debug, Deserialize, PartialEq)]
pub struct Piece {
    pub label: String,
    font_size: Option<f64>,
    pub edges: [f64; 4],
    is_hidden: bool,
}

impl Piece {
    fn middle(&self) -> Point {
        [0, 1].map(|axis| self.edges[axis].midpoint(self.edges[axis + 2]))
    }
}

pub struct Phone<'a, 'b> {
    pub browser: &'b mut Chromium<'a>,
    size: Point,
    /// Where each finger is, by its number.
    fingers: Vec<Option<Point>>,
}

impl<'a, 'b> Phone<'a, 'b> {
    /// Makes a phone of the tab that is being looked at.
    pub fn new(browser: &'b mut Chromium<'a>, size: Point) -> Self {
        let touch = json!({"enabled": true, "maxTouchPoints": 5});
        browser
            .devtools
            .call("Emulation.setTouchEmulationEnabled", touch);
        let mut phone = Self {
            browser,
            size,
            fingers: Vec::new(),
        };
        phone.turn(size);
        phone
    }

    pub fn turn(&mut self, size: Point) {
        let [width, height] = size.map(|side| side as u32);
        let metrics =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": true});
        self.browser
            .devtools
            .call("Emulation.setDeviceMetricsOverride", metrics);
        self.size = size;
    }

    pub fn run(&mut self, script: &str) -> Value {
        self.browser.devtools.run(script)
    }

    /// Waits until the game has taken in whatever was done, and shown it.
    pub fn settle(&mut self) {
        self.run(
            "for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);",
        );
    }

    pub fn survey(&mut self) -> Vec<Piece> {
        let script = "(await import('/dragback.js')).survey();
                      return await new Promise((done) => addEventListener('survey', (it) => done(it.detail)));";
        serde_json::from_value(self.run(script)).unwrap()
    }

    /// The middle of the lowest piece with this label, if one is in view.
    pub fn find(&mut self, label: &str) -> Option<Point> {
        let pieces = self.survey().into_iter();
        let found = pieces
            .filter(|it| it.label == label && !it.is_hidden)
            .map(|it| it.middle());
        found.max_by(|a, b| a[1].total_cmp(&b[1]))
    }

    /// Puts fingers down, moves them and lifts them, so that they are at these places.
    pub fn touch(&mut self, fingers: &[Option<Point>]) {
        let before = std::mem::replace(&mut self.fingers, fingers.into());
        let at = |list: &[Option<Point>], id: usize| list.get(id).copied().flatten();
        for id in 0..before.len().max(fingers.len()) {
            let (kind, [x, y]) = match (at(&before, id), at(fingers, id)) {
                (None, Some(place)) => ("touchStart", place),
                (Some(old), Some(place)) if old != place => ("touchMove", place),
                (Some(place), None) => ("touchEnd", place),
                _ => continue,
            };
            let event = json!({"type": kind, "touchPoints": [{"id": id, "x": x, "y": y}]});
            self.browser
                .devtools
                .call("Input.dispatchTouchEvent", event);
        }
    }

    pub fn tap_at(&mut self, place: Point) {
        self.touch(&[Some(place)]);
        self.touch(&[]);
        self.settle();
    }

    /// Drags one finger, and rests it before it lifts.
    pub fn drag(&mut self, from: Point, to: Point) {
        for place in [Some(from), Some(to), None] {
            self.touch(&[place]);
            self.settle();
        }
    }

    /// Taps `label`, after scrolling down to it if need be.
    pub fn tap(&mut self, label: &str) {
        let place = wait_for(label, || {
            let pieces = self.survey();
            if pieces.iter().any(|it| it.is_hidden) && self.find(label).is_none() {
                let [across, down] = [self.size[0] * 0.4, self.size[1]];
                self.drag([across, down * 0.8], [across, down * 0.4]);
            }
            // A list that is still gliding would only be stopped.
            self.find(label)
                .filter(|place| pieces.iter().any(|it| it.middle() == *place))
        });
        self.tap_at(place);
    }

    /// Taps `label`, which should lead to `screen`.
    pub fn go(&mut self, label: &str, screen: &str) {
        // A second tap at the same place, any sooner, would be half of a double tap.
        self.run("await new Promise((done) => setTimeout(done, 600));");
        self.tap(label);
        self.browser.reach(screen);
    }

    /// Types into the page's field as a phone's keyboard does, and taps Done.
    pub fn type_in(&mut self, text: &str) {
        wait_for("the field", || {
            (self.run("return document.activeElement.id") == "field").then_some(())
        });
        self.browser
            .devtools
            .call("Input.insertText", json!({"text": text}));
        self.picture("field");
        let done =
            "const { x, y } = document.querySelector('#typing button').getBoundingClientRect();
                    return [x + 20, y + 20];";
        let done = serde_json::from_value(self.run(done)).unwrap();
        self.tap_at(done);
    }

    /// Checks that this screen suits a finger at each size, and then turns back.
    pub fn check_sizes(&mut self, name: &str) {
        let usual = self.size;
        for size in [PORTRAIT, LANDSCAPE, TABLET] {
            self.turn(size);
            self.settle();
            self.check(name);
        }
        self.turn(usual);
        self.settle();
    }

    /// Checks that everything is in the window, and large enough to read and to press.
    pub fn check(&mut self, name: &str) {
        let size = self.size;
        let is_unfit = |piece: &&Piece| {
            let [left, top, right, bottom] = piece.edges;
            // Edges are rounded to whole pixels.
            let is_large = match piece.font_size {
                Some(size) => size >= 12.0,
                None => (right - left).min(bottom - top).round() >= 44.0,
            };
            let is_inside =
                left >= 0.0 && right <= size[0] && (0.0..size[1]).contains(&piece.middle()[1]);
            !(piece.is_hidden || is_large && is_inside)
        };
        // The page changes its resolution by itself, and the layout takes a few frames to follow.
        let mut pieces = self.survey();
        for _ in 0..3 {
            if pieces.iter().any(|it| is_unfit(&it)) {
                self.settle();
                pieces = self.survey();
            }
        }
        self.picture(name);
        assert!(pieces.iter().any(|it| it.font_size.is_none()), "{name}");
        assert_eq!(pieces.iter().find(is_unfit), None, "{name} at {size:?}");
    }

    /// Saves the screen in `DRAGBACK_PICTURES`, if that names a folder.
    pub fn picture(&mut self, name: &str) {
        if let Ok(folder) = std::env::var("DRAGBACK_PICTURES") {
            let shot = self
                .browser
                .devtools
                .call("Page.captureScreenshot", json!({}));
            let png = BASE64_STANDARD
                .decode(shot["data"].as_str().unwrap())
                .unwrap();
            std::fs::write(format!("{folder}/{}-{name}.png", self.size[0]), png).unwrap();
        }
    }
}
