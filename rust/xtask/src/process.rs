//! Running other programs.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

pub(crate) fn name(command: &Command) -> String {
    command.get_program().to_string_lossy().into_owned()
}

/// Runs a program on our own terminal, and fails if it does.
pub(crate) fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot run {}", name(command)))?;
    ensure!(status.success(), "{} failed ({status})", name(command));
    Ok(())
}

/// Runs a program, and returns both of its output streams. Fails if it does, or if it takes longer than `limit`.
pub(crate) fn capture(command: &mut Command, limit: Duration) -> Result<String> {
    Watched::start(command)?.capture(limit)
}

/// A running program whose two output streams are read as one. Dropping it ends the program.
pub(crate) struct Watched {
    name: String,
    child: Child,
    outputs: Receiver<Output>,
}

pub(crate) enum Output {
    Line(String),
    /// With a description of the status, if it has failed.
    Exited(Result<(), String>),
    TimedOut,
}

impl Watched {
    pub(crate) fn start(command: &mut Command) -> Result<Self> {
        let (sender, outputs) = mpsc::channel();
        let (reader, writer) = io::pipe()?;
        let watched = Self::start_with(command.stdout(writer.try_clone()?).stderr(writer), outputs);
        // The pipe only ends once the command has let go of it too.
        command.stdout(Stdio::null()).stderr(Stdio::null());
        thread::spawn(move || {
            let mut lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(Output::Line(String::from_utf8_lossy(&line).trim_end().to_owned())))
        });
        watched
    }

    /// For a program whose output comes by another way than its streams.
    pub(crate) fn start_with(command: &mut Command, outputs: Receiver<Output>) -> Result<Self> {
        let name = name(command);
        let child = command.stdin(Stdio::null()).spawn().with_context(|| format!("cannot run {name}"))?;
        Ok(Self { name, child, outputs })
    }

    /// All that it prints. Fails if the program does, or if it takes longer than `limit`.
    pub(crate) fn capture(&mut self, limit: Duration) -> Result<String> {
        let deadline = Instant::now() + limit;
        let mut output = String::new();
        loop {
            match self.next(deadline)? {
                Output::Line(line) => output.extend([&line, "\n"]),
                Output::Exited(Ok(())) => return Ok(output),
                Output::Exited(Err(status)) => bail!("{} failed ({status}):\n{output}", self.name),
                Output::TimedOut => bail!("{} did not end within {limit:?}:\n{output}", self.name),
            }
        }
    }

    pub(crate) fn next(&mut self, deadline: Instant) -> Result<Output> {
        const POLL: Duration = Duration::from_millis(200);
        // A process that the program started may keep the pipe open, so its end is no sign to wait for.
        let mut exited = None;
        while Instant::now() < deadline {
            match (self.outputs.recv_timeout(POLL), exited) {
                (Ok(output), _) => return Ok(output),
                (Err(_), Some(status)) => {
                    return Ok(Output::Exited(ExitStatus::success(&status).then_some(()).ok_or(status.to_string())));
                }
                (Err(_), None) => {
                    thread::sleep(Duration::from_millis(2));
                    exited = self.child.try_wait()?;
                }
            }
        }
        Ok(Output::TimedOut)
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        // Both fail only when the program is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
