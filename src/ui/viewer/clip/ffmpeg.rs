//! A clip by ffmpeg, which is sent a picture of each tick however long that takes to draw.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command as Process, Stdio};

use anyhow::{Context, anyhow, ensure};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use tempfile::TempDir;

use super::{SETTLING_FRAMES, cue};
use crate::drive::{Announcement, DataDir, Presentation, Viewer};
use crate::net::TICK;
use crate::sim::{TICKS_PER_SECOND, Tick};
use crate::store;
use crate::ui::menu::Menu;
use crate::ui::screens::Trouble;
use crate::view::Detail;
use crate::view::sound::soundtrack;

/// Each ending, with the filters and then the codecs that make it.
const FORMATS: [(&str, &str, &str); 3] = [
    (
        "mp4",
        "",
        "-c:v libx264 -preset veryfast -crf 20 -pix_fmt yuv420p -c:a aac -ar 44100 -movflags +faststart",
    ),
    (
        "webm",
        "",
        "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -crf 30 -b:v 0 -pix_fmt yuv420p -c:a libopus",
    ),
    // A palette for each frame, because one for all would need every frame in memory.
    (
        "gif",
        ",fps=20,split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=bayer",
        "-an",
    ),
];
/// The most pictures that may be on their way from the graphics card.
const IN_FLIGHT: u32 = 8;

type Then = Box<dyn FnOnce(&mut World, anyhow::Result<PathBuf>) + Send + Sync>;

/// Where a clip goes, and in what form.
pub struct ClipFile {
    path: PathBuf,
    format: (&'static str, &'static str, &'static str),
    size: UVec2,
    /// It is made here, so that only a whole one reaches `path`.
    workshop: TempDir,
}

impl ClipFile {
    /// # Errors
    /// If `path` has none of the endings, or there is no ffmpeg.
    pub fn new(path: PathBuf, size: UVec2) -> anyhow::Result<Self> {
        let has_ending = |it: &(&str, _, _)| {
            path.extension()
                .is_some_and(|end| end.eq_ignore_ascii_case(it.0))
        };
        let format = (FORMATS.into_iter().find(has_ending))
            .context("a clip's name ends in .mp4, .webm or .gif")?;
        Process::new("ffmpeg")
            .arg("-version")
            .output()
            .map_err(|error| match error.kind() {
                io::ErrorKind::NotFound => {
                    anyhow!("clips need ffmpeg, which is not installed or not on the PATH")
                }
                _ => anyhow!("ffmpeg could not be started: {error}"),
            })?;
        let workshop = TempDir::new()?;
        // The codecs take only even sizes.
        Ok(Self {
            path,
            format,
            size: size & !1,
            workshop,
        })
    }

    fn part(&self, name: &str) -> PathBuf {
        self.workshop.path().join(name)
    }

    fn start_encoder(&self, first: &Image) -> io::Result<Child> {
        let ((ending, filters, codecs), UVec2 { x, y }) = (self.format, self.size);
        let order = match first.texture_descriptor.format.remove_srgb_suffix() {
            TextureFormat::Bgra8Unorm => "bgr0",
            _ => "rgb0",
        };
        let (width, height) = (first.width(), first.height());
        let arguments = format!(
            "-v error -f rawvideo -pix_fmt {order} -s {width}x{height} -r {TICKS_PER_SECOND} -i - -i sound.wav \
             -vf scale={x}:{y}:force_original_aspect_ratio=decrease,pad={x}:{y}:-1:-1{filters} {codecs} -f {ending} clip"
        );
        (Process::new("ffmpeg")
            .args(arguments.split_whitespace())
            .current_dir(self.workshop.path()))
        .stdin(Stdio::piped())
        .stderr(std::fs::File::create(self.part("errors"))?)
        .spawn()
    }

    fn failure(&self) -> anyhow::Error {
        let errors = std::fs::read_to_string(self.part("errors")).unwrap_or_default();
        anyhow!(
            "ffmpeg failed: {}",
            errors.lines().next().unwrap_or("it gave no reason")
        )
    }

    fn keep(&self, is_named_by_player: bool) -> io::Result<PathBuf> {
        let mut file = match is_named_by_player {
            true => store::create(&self.path)?.0,
            false => store::create_unused(&self.path)?,
        };
        file.append(&std::fs::read(self.part("clip"))?)?;
        Ok(file.path().into())
    }
}

/// A clip that is being made.
#[derive(Resource)]
pub struct Filming {
    file: ClipFile,
    encoder: Option<(Child, UVec2)>,
    settling: u8,
    /// The next tick to ask for a picture of, the next to encode, and the last.
    asking: Tick,
    encoding: Tick,
    last: Tick,
    /// Pictures that have come back.
    pictures: BTreeMap<Tick, Image>,
    then: Option<Then>,
}

impl Filming {
    /// Films a stretch of what the viewer has open, and `then` hands on the file or the failure.
    pub fn start(
        world: &mut World,
        (file, [from, to]): (ClipFile, [Tick; 2]),
        then: impl FnOnce(&mut World, anyhow::Result<PathBuf>) + Send + Sync + 'static,
    ) -> anyhow::Result<()> {
        let mut viewer = world.resource_mut::<Viewer>();
        std::fs::write(
            file.part("sound.wav"),
            soundtrack(&viewer.analysis.timeline, [from, to]),
        )?;
        cue(&mut viewer, from);
        set_offline(world, true);
        world.insert_resource(Self {
            file,
            encoder: None,
            settling: SETTLING_FRAMES,
            asking: from,
            encoding: from,
            last: to,
            pictures: BTreeMap::new(),
            then: Some(Box::new(then)),
        });
        Ok(())
    }

    pub(super) fn for_player(world: &mut World, stretch: [Tick; 2]) -> anyhow::Result<()> {
        let name = store::file_stem_from(&world.resource::<Viewer>().name);
        let folder = world.resource::<DataDir>().join("clips");
        std::fs::create_dir_all(&folder)?;
        let size = world.query::<&Window>().single(world)?.physical_size();
        let file = ClipFile::new(folder.join(format!("{name}.mp4")), size)?;
        Self::start(world, (file, stretch), |world, made| match made {
            Ok(path) => {
                _ = world.write_message(Announcement(format!("Clip saved as {}", path.display())))
            }
            Err(error) => Trouble::new(error, "No clip was saved.").show(world),
        })
    }

    /// Encodes the pictures that are next in turn. Returns the file once the last is in.
    fn encode(&mut self, clips: &Path) -> anyhow::Result<Option<PathBuf>> {
        while let Some(picture) = self.pictures.remove(&self.encoding) {
            if self.encoder.is_none() {
                self.encoder = Some((self.file.start_encoder(&picture)?, picture.size()));
            }
            let (encoder, size) = self.encoder.as_mut().expect("it has just been started");
            ensure!(picture.size() == *size, "the window changed size");
            let input = encoder.stdin.as_mut().expect("it is piped");
            if input.write_all(&picture.data.unwrap_or_default()).is_err()
                || self.encoding == self.last
            {
                ensure!(
                    encoder.wait()?.success() && self.encoding == self.last,
                    self.file.failure()
                );
                let kept = self.file.keep(!self.file.path.starts_with(clips));
                return Ok(Some(
                    kept.with_context(|| self.file.path.display().to_string())?,
                ));
            }
            self.encoding = self.encoding.after(1);
        }
        Ok(None)
    }
}

impl Drop for Filming {
    fn drop(&mut self) {
        if let Some((encoder, _)) = &mut self.encoder {
            _ = encoder.kill().and_then(|()| encoder.wait());
        }
    }
}

/// Makes each frame one tick long and fully detailed, or puts that back.
pub fn set_offline(world: &mut World, is_offline: bool) {
    world.insert_resource(match is_offline {
        true => TimeUpdateStrategy::ManualDuration(TICK),
        false => TimeUpdateStrategy::Automatic,
    });
    world.resource_mut::<Detail>().is_kept = is_offline;
}

pub fn roll(world: &mut World) {
    let is_cancelled = world.resource_mut::<Menu>().is_dismissed();
    let clips = world.resource::<DataDir>().join("clips");
    let shown = world.resource::<Presentation>().state().tick;
    let mut filming = world.resource_mut::<Filming>();
    let made = match is_cancelled {
        true => Some(Err(anyhow!("the clip was cancelled"))),
        false => filming.encode(&clips).transpose(),
    };
    if let Some(made) = made {
        let then = filming.then.take();
        world.remove_resource::<Filming>();
        set_offline(world, false);
        return then
            .into_iter()
            .zip([made])
            .for_each(|(then, made)| then(world, made));
    }
    filming.settling = filming.settling.saturating_sub(1);
    let has_room = shown.since(filming.encoding) < IN_FLIGHT;
    if filming.settling == 0 && shown == filming.asking && has_room {
        filming.asking = shown.after(1);
        let next = filming.asking.min(filming.last);
        let collect = move |mut taken: On<ScreenshotCaptured>, filming: Option<ResMut<Filming>>| {
            if let Some(mut filming) = filming {
                filming
                    .pictures
                    .insert(shown, std::mem::take(&mut taken.image));
            }
        };
        world.spawn(Screenshot::primary_window()).observe(collect);
        world.resource_mut::<Viewer>().seek(next);
    }
}
