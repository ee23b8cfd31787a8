//! The active states as a few bytes, and following another machine by them.
//!
//! The bytes are a version, four of checksum, and two for each leaf. Numbers are little-endian. The checksum starts
//! from the chart's fingerprint, so it catches both damage and a different chart.

use super::plan::Plan;
use super::unfinished::Progress;
use super::{Cause, Machine, Phase};
use crate::chart::stable_hash;
use crate::{Chart, Host, Kind, StateId};

const VERSION: u8 = 1;

/// Why bytes can't be followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SyncError {
    /// They are not in a format that this release knows.
    #[error("the bytes are damaged or in an unknown format (version {0}). Run the same release on every peer.")]
    Version(u8),
    /// They do not describe states of this chart.
    #[error("the bytes are damaged or come from a different chart. Give the machine the same states on every peer.")]
    Mismatch,
}

impl Chart {
    /// The leaves that [`Machine::sync_bytes`] stand for. None means that the machine was stopped.
    pub fn read_sync_bytes(&self, bytes: &[u8]) -> Result<Vec<StateId>, SyncError> {
        let (&[version, checksum @ ..], body) = bytes.split_first_chunk::<5>().ok_or(SyncError::Mismatch)?;
        if version != VERSION {
            return Err(SyncError::Version(version));
        }
        let (pairs, []) = body.as_chunks() else { return Err(SyncError::Mismatch) };
        if pairs.len() >= self.state_count() || u32::from_le_bytes(checksum) != self.checksum(body) {
            return Err(SyncError::Mismatch);
        }
        let leaves: Vec<_> = pairs.iter().map(|&pair| StateId(u16::from_le_bytes(pair))).collect();
        if leaves.is_empty() || self.is_configuration(&leaves) { Ok(leaves) } else { Err(SyncError::Mismatch) }
    }

    fn checksum(&self, body: &[u8]) -> u32 {
        stable_hash(self.fingerprint(), body.iter().copied())
    }

    fn is_configuration(&self, leaves: &[StateId]) -> bool {
        if !leaves.iter().all(|leaf| leaf.index() < self.state_count()) {
            return false;
        }
        let states = self.consistent(leaves.iter().copied());
        let mut regions =
            states.iter().filter(|&&state| self[state].kind == Kind::Parallel).flat_map(|&state| self.substates(state));
        states.iter().filter(|&&state| self[state].atomic).eq(leaves)
            && regions.all(|region| states.binary_search(&region).is_ok())
    }
}

impl<D: Clone> Machine<D> {
    /// The active states in a few bytes, which change only when the states do.
    pub fn sync_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![VERSION, 0, 0, 0, 0];
        if (self.is_busy() || self.owes.get()) && self.is_running() {
            let heading = self.capture();
            let last = (heading.phase == Phase::Finished).then_some(heading.current);
            let leaves = self.legal_states(&heading).into_iter().filter(|&state| self.chart[state].atomic).chain(last);
            bytes.extend(leaves.flat_map(|leaf| leaf.0.to_le_bytes()));
        } else {
            bytes.extend(self.leaves().flat_map(|leaf| leaf.0.to_le_bytes()));
        }
        let checksum = self.chart.checksum(&bytes[5..]);
        bytes[1..5].copy_from_slice(&checksum.to_le_bytes());
        bytes
    }

    /// A follower refuses requests, fires no transitions and gets no [`Host::update`].
    pub fn set_following(&self, following: bool) {
        if self.following.replace(following) != following {
            if following {
                self.drop_queued();
            }
            self.poll_once.set(!following);
        }
    }

    /// Whether it only follows.
    #[inline]
    pub fn is_following(&self) -> bool {
        self.following.get()
    }

    /// Exits and enters whatever it takes to match another machine's [`sync_bytes`](Self::sync_bytes), starting or
    /// stopping if need be. No state is asked for its consent. Does nothing while busy or paused.
    pub fn follow(&self, host: &mut impl Host<D>, bytes: &[u8]) -> Result<(), SyncError> {
        let leaves = self.chart.read_sync_bytes(bytes)?;
        if self.is_busy() || !self.clear_owed(host) || self.leaves().eq(leaves.iter().copied()) {
            return Ok(());
        }
        let _busy = self.occupy();
        self.accepting.set(!leaves.is_empty());
        if leaves.is_empty() || !self.is_running() {
            self.halt(host);
        }
        let mut plan = Plan::default();
        self.plan_change(&mut plan, &leaves);
        if self.is_running() {
            self.step(host, &plan, &[], Cause::Sync);
        } else {
            self.tasks.borrow_mut().clear();
            self.begin_run(host, &plan, Cause::Sync);
            self.run_tasks(host, Progress::Fresh);
        }
        self.run_to_completion(host);
        Ok(())
    }
}
