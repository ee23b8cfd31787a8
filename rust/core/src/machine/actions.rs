//! Running the actions that a chart carries.
//!
//! A [`Progress::Action`] counts positions through a task's blocks in the order written. The condition of a branch has
//! one. Any other action has two: one while its data is worked out, and one from when it counts as done.

use super::Machine;
use super::clock::TimerKind;
use super::cursor::Call;
use super::unfinished::Progress;
use crate::chart::Block;
use crate::{Action, Delivery, Dialect, Event, ExprId, Failed, Host, Request, StateId, Time};

/// How many positions these actions take up.
fn length(actions: &[Action<ExprId>]) -> u32 {
    let length = |action: &Action<ExprId>| match action {
        Action::If(branches) => branches.iter().map(|(_, actions)| 1 + length(actions)).sum(),
        _ => 2,
    };
    actions.iter().map(length).sum()
}

impl<D: Clone> Machine<D> {
    #[inline(always)]
    pub(super) fn run_block(&self, host: &mut impl Host<D>, block: &Block, call: Call, from: Progress) {
        if !block.is_empty() {
            self.run_blocks(host, std::slice::from_ref(block), call, from);
        }
    }

    #[inline(always)]
    pub(super) fn run_blocks(&self, host: &mut impl Host<D>, blocks: &[Block], call: Call, from: Progress) {
        match from {
            _ if blocks.is_empty() => {}
            Progress::Fresh => self.run_blocks_from(host, blocks, call, 0),
            Progress::Action(from) => self.run_blocks_from(host, blocks, call, from),
            Progress::Part(_) | Progress::Done => {}
        }
    }

    #[inline(never)]
    fn run_blocks_from(&self, host: &mut impl Host<D>, blocks: &[Block], call: Call, from: u32) {
        self.cursor.call.set(call);
        let mut start = 0;
        for block in blocks {
            let result = self.run_actions(host, block, start, from);
            self.note_failure(result);
            start += length(block);
        }
    }

    /// Runs the outermost actions that are wholly before the position `end`.
    pub(super) fn run_blocks_before(&self, host: &mut impl Host<D>, blocks: &[Block], end: u32) {
        let mut position = 0;
        for block in blocks {
            let over = block.iter().take_while(|&action| {
                position += length(std::slice::from_ref(action));
                position - 1 <= end
            });
            let result = self.run_actions(host, &block[..over.count()], 0, 0);
            self.note_failure(result);
        }
    }

    /// Gives the chart's variables their first values. A position here is a variable's index.
    pub(super) fn declare(&self, host: &mut impl Host<D>, from: Progress) {
        let from = if let Progress::Action(from) = from { from as usize } else { 0 };
        for ((key, value), next) in self.chart.data().iter().zip(1..).skip(from) {
            self.cursor.mark(Call::EntryAction, next);
            let declared = host.declare(self, key, *value);
            self.note_failure(declared);
        }
    }

    pub(super) fn note_failure(&self, result: Result<(), Failed>) {
        if result.is_err() && self.chart.dialect() == Dialect::Scxml {
            self.raise("error.execution".into(), StateId::ROOT);
        }
    }

    /// Runs what lies at or after the position `from`, of actions that begin at `start`.
    fn run_actions(
        &self,
        host: &mut impl Host<D>,
        actions: &[Action<ExprId>],
        mut start: u32,
        from: u32,
    ) -> Result<(), Failed> {
        for action in actions {
            match action {
                Action::If(branches) => self.run_branch(host, branches, start, from)?,
                _ if start >= from => self.run_action(host, action, start)?,
                _ => {}
            }
            start += length(std::slice::from_ref(action));
        }
        Ok(())
    }

    fn run_branch(
        &self,
        host: &mut impl Host<D>,
        branches: &[(Option<ExprId>, Vec<Action<ExprId>>)],
        mut start: u32,
        from: u32,
    ) -> Result<(), Failed> {
        for (condition, actions) in branches {
            let end = start + 1 + length(actions);
            let is_chosen = if from > start {
                from < end
            } else {
                self.cursor.index.set(start);
                let holds = condition.map_or(Ok(true), |condition| host.condition(self, condition));
                self.note_failure(holds.map(drop));
                holds == Ok(true)
            };
            if is_chosen {
                return self.run_actions(host, actions, start + 1, from);
            }
            start = end;
        }
        Ok(())
    }

    fn run_action<H: Host<D>>(&self, host: &mut H, action: &Action<ExprId>, position: u32) -> Result<(), Failed> {
        let value = |host: &mut H, data: &Option<ExprId>| {
            self.cursor.index.set(position);
            let value = data.map_or(Ok(None), |data| host.evaluate(self, data));
            self.cursor.index.set(position + 1);
            value
        };
        self.cursor.index.set(position + 1);
        match action {
            Action::Call { name, data } => {
                let data = value(host, data)?;
                host.call(self, name, data);
            }
            Action::Log { label, value } => host.log(self, label, *value),
            Action::If(_) => {}
            _ if self.replaying.get() => {}
            Action::Assign { key, value } => host.assign(self, key, *value)?,
            Action::Raise { event, data } => {
                self.raise(Event { name: event.into(), data: value(host, data)? }, StateId::ROOT);
            }
            Action::Send { event, data, delay, id } => {
                let event = Event { name: event.into(), data: value(host, data)? };
                match Time::from_seconds(*delay).ok_or(Failed)? {
                    Time::ZERO => self.post(Request::Send(event)),
                    delay => self.set_delivery(
                        delay,
                        0,
                        StateId::ROOT,
                        Delivery { event, to: None, label: id.as_ref().map(Into::into) },
                    ),
                };
            }
            Action::Cancel { id } => {
                self.cancel_timers_where(
                    |timer| matches!(&timer.kind, TimerKind::Delivery(sent) if sent.label.as_deref() == Some(id)),
                );
            }
        }
        Ok(())
    }
}
