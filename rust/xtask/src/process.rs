//! Running other programs.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

fn name(command: &Command) -> String {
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
    let mut process = Watched::start(command)?;
    let deadline = Instant::now() + limit;
    let mut output = String::new();
    loop {
        match process.next(deadline)? {
            Output::Line(line) => output.extend([&line, "\n"]),
            Output::Exited(status) if status.success() => return Ok(output),
            Output::Exited(status) => bail!("{} failed ({status}):\n{output}", name(command)),
            Output::TimedOut => bail!("{} did not end within {limit:?}:\n{output}", name(command)),
        }
    }
}

/// A running program whose two output streams are read as one. Dropping it ends the program.
pub(crate) struct Watched {
    child: Child,
    lines: Receiver<String>,
}

pub(crate) enum Output {
    Line(String),
    Exited(ExitStatus),
    TimedOut,
}

impl Watched {
    pub(crate) fn start(command: &mut Command) -> Result<Self> {
        let (reader, writer) = io::pipe()?;
        let child = command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer).spawn();
        // The pipe only ends once the command has let go of it too.
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let child = child.with_context(|| format!("cannot run {}", name(command)))?;
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            let mut lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).trim_end().to_owned()))
        });
        Ok(Self { child, lines })
    }

    pub(crate) fn next(&mut self, deadline: Instant) -> Result<Output> {
        const POLL: Duration = Duration::from_millis(200);
        // A process that the program started may keep the pipe open, so its end is no sign to wait for.
        let mut exited = None;
        while Instant::now() < deadline {
            match (self.lines.recv_timeout(POLL), exited) {
                (Ok(line), _) => return Ok(Output::Line(line)),
                (Err(_), Some(status)) => return Ok(Output::Exited(status)),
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
