//! A program that plays a seat: `--bot-command`. `docs/bots.md` gives what it reads and writes.
//!
//! Its pipes are served by threads, so that nothing it does or fails to do can block the game.

#[cfg(feature = "game")]
pub mod seat;

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::str::FromStr;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, bail};

use crate::replay::{Frame, read_input};
use crate::sim::{Event, Input, Seat, Setup, State};

/// A program that has not answered for this long has failed. That leaves it time to start up.
pub const SILENCE: Duration = Duration::from_secs(10);
/// Far longer than any answer.
const MAX_ANSWER_BYTES: u64 = 1024;

/// A program and its arguments, split as a shell would. No shell is run.
#[derive(Clone, Debug)]
pub struct BotCommand(String, Vec<String>);

impl FromStr for BotCommand {
    type Err = &'static str;

    fn from_str(line: &str) -> Result<Self, Self::Err> {
        // On Windows a backslash is part of a path, and not an escape.
        let line = if cfg!(windows) {
            line.replace('\\', r"\\")
        } else {
            line.into()
        };
        let mut words = shlex::split(&line)
            .ok_or("a quote is not closed")?
            .into_iter();
        Ok(Self(
            words.next().ok_or("it names no program")?,
            words.collect(),
        ))
    }
}

pub struct OutsideBot {
    child: Child,
    questions: SyncSender<Vec<u8>>,
    answers: Receiver<Vec<u8>>,
    /// When the question that has no answer yet was asked.
    asked_at: Option<Instant>,
    /// What has happened since the last question.
    pub events: Vec<Event>,
    held: Input,
}

impl OutsideBot {
    pub fn start(BotCommand(program, arguments): &BotCommand) -> anyhow::Result<Self> {
        let child = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn();
        let mut child = child.with_context(|| format!("the bot {program} cannot be started"))?;
        let (mut input, output) = child
            .stdin
            .take()
            .zip(child.stdout.take())
            .expect("both are piped");
        let ((questions, to_ask), (answered, answers)) =
            (mpsc::sync_channel::<Vec<u8>>(1), mpsc::sync_channel(1));
        std::thread::spawn(move || to_ask.iter().try_for_each(|line| input.write_all(&line)));
        std::thread::spawn(move || {
            let mut output = BufReader::new(output);
            loop {
                let mut line = Vec::new();
                let read = (&mut output)
                    .take(MAX_ANSWER_BYTES)
                    .read_until(b'\n', &mut line);
                if !matches!(read, Ok(1..)) || answered.send(line).is_err() {
                    break;
                }
            }
        });
        Ok(Self {
            child,
            questions,
            answers,
            asked_at: None,
            events: Vec::new(),
            held: Input::default(),
        })
    }

    /// How long it has been over its present answer.
    pub fn lateness(&self) -> Duration {
        self.asked_at.map_or(Duration::ZERO, |it| it.elapsed())
    }

    /// What the program holds in `seat`, waiting at most `patience` for it to say. A program that is
    /// still on an earlier tick is not sent this one, so that it never falls further behind.
    ///
    /// # Errors
    /// If it has ended, been silent for too long, or written something that is not an input.
    pub fn decide(
        &mut self,
        seat: Seat,
        state: &State,
        setup: &Setup,
        patience: Duration,
    ) -> anyhow::Result<Input> {
        let mut ask = || {
            self.listen(Duration::ZERO)?;
            if self.asked_at.is_none() {
                let (local, mut line) = ([seat], Vec::new());
                let mut frame = Frame::new(state, setup, &self.events);
                frame.local = Some(&local);
                frame.write(&mut line)?;
                self.events.clear();
                // A program that answers without reading, such as `yes`, is still heard.
                _ = self.questions.try_send(line);
                self.asked_at = Some(Instant::now());
                self.listen(patience)?;
            }
            anyhow::Ok(self.held)
        };
        ask().with_context(|| format!("the bot failed at tick {}", state.tick))
    }

    fn listen(&mut self, patience: Duration) -> anyhow::Result<()> {
        if self.asked_at.is_none() {
            return Ok(());
        }
        match self.answers.recv_timeout(patience) {
            Ok(line) if line.len() as u64 == MAX_ANSWER_BYTES => {
                bail!("its answer is over {MAX_ANSWER_BYTES} bytes")
            }
            Ok(line) => {
                let input = read_input(&String::from_utf8_lossy(&line));
                let input = input.map_err(|mistake| {
                    anyhow!("{mistake}. Print anything else to standard error")
                })?;
                (self.held, self.asked_at) = (input.as_a_persons(), None);
            }
            Err(RecvTimeoutError::Timeout) if self.lateness() < SILENCE => {}
            Err(RecvTimeoutError::Timeout) => {
                bail!(
                    "it has not answered for {} s. Does it flush after each line?",
                    SILENCE.as_secs()
                )
            }
            Err(RecvTimeoutError::Disconnected) => match self.child.try_wait() {
                Ok(Some(status)) => bail!("it has ended ({status})"),
                _ => bail!("it has ended, or closed its output"),
            },
        }
        Ok(())
    }
}

impl Drop for OutsideBot {
    /// Closes its input, and ends it unless it has taken that hint in a moment.
    fn drop(&mut self) {
        self.questions = mpsc::sync_channel(0).0;
        let deadline = Instant::now() + Duration::from_secs(1);
        while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
