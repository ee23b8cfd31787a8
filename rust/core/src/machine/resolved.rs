//! Events whose names have been looked up ahead of time.

use std::sync::Arc;

use super::Machine;
use crate::chart::Descriptor;
use crate::{Chart, Event, Host};

/// An event's name, looked up once for all the machines that run a chart. On another chart it is looked up anew.
#[derive(Clone, Debug)]
pub struct ResolvedEvent<D = ()> {
    chart: Arc<Chart>,
    event: Event<D>,
    descriptor: Descriptor,
}

impl<D: Clone> Machine<D> {
    /// Looks up the name of an event that will be sent often.
    ///
    /// ```
    /// # use state_machine_core::{Chart, Definition, Machine, StateDef};
    /// let lamp = Definition::new([StateDef::new("Off").on("flip", "On"), StateDef::new("On")]);
    /// let machine: Machine = Machine::new(Chart::compile(&lamp)?);
    /// let flip = machine.resolve_event("flip");
    /// machine.start(&mut ());
    /// machine.send_resolved(&mut (), &flip, None);
    /// assert!(machine.is_in("On"));
    /// # Ok::<(), state_machine_core::Problems>(())
    /// ```
    pub fn resolve_event(&self, name: &str) -> ResolvedEvent<D> {
        let descriptor = self.chart.descriptors.narrowest(name);
        ResolvedEvent { chart: Arc::clone(&self.chart), event: Event { name: name.into(), data: None }, descriptor }
    }

    /// As [`send`](Self::send), with no name to look up.
    #[inline]
    pub fn send_resolved(&self, host: &mut impl Host<D>, event: &ResolvedEvent<D>, data: Option<D>) -> bool {
        let descriptor = Arc::ptr_eq(&event.chart, &self.chart).then_some(event.descriptor);
        match data {
            None => self.send_as(host, &event.event, descriptor),
            data => self.send_as(host, &Event { name: event.event.name.clone(), data }, descriptor),
        }
    }
}
