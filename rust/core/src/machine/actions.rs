//! Running the actions that a chart carries.

use super::Machine;
use super::clock::TimerKind;
use crate::{Action, Delivery, Dialect, Event, ExprId, Failed, Host, Request, StateId, Time};

impl<D: Clone> Machine<D> {
    #[inline(never)]
    pub(super) fn run_block(&self, host: &mut impl Host<D>, block: &[Action<ExprId>]) {
        let result = block.iter().try_for_each(|action| self.run_action(host, action));
        self.note_failure(result);
    }

    pub(super) fn note_failure(&self, result: Result<(), Failed>) {
        if result.is_err() && self.chart.dialect() == Dialect::Scxml {
            self.raise("error.execution".into(), StateId::ROOT);
        }
    }

    fn run_action<H: Host<D>>(&self, host: &mut H, action: &Action<ExprId>) -> Result<(), Failed> {
        let value = |host: &mut H, data: &Option<ExprId>| data.map_or(Ok(None), |data| host.evaluate(self, data));
        match action {
            Action::Call { name, data } => {
                let data = value(host, data)?;
                host.call(self, name, data);
            }
            Action::Log { label, value } => host.log(self, label, *value),
            Action::If(branches) => {
                for (condition, actions) in branches {
                    let holds = condition.map_or(Ok(true), |condition| host.condition(self, condition));
                    self.note_failure(holds.map(drop));
                    if holds == Ok(true) {
                        return actions.iter().try_for_each(|action| self.run_action(host, action));
                    }
                }
            }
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
                self.cancel_timers(
                    |timer| matches!(&timer.kind, TimerKind::Delivery(sent) if sent.label.as_deref() == Some(id)),
                );
            }
        }
        Ok(())
    }
}
