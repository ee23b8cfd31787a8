//! Saves: what one holds, fitting one to a machine, and its form as a Dictionary.
//!
//! A load is checked in full, nested machines included, before anything is changed.

mod document;

use std::any::Any;
use std::rc::Rc;

pub(crate) use document::{board_from_dictionary, board_to_dictionary, from_dictionary, no_document, to_dictionary};
use godot::global::Error;
use godot::prelude::*;
use state_machine_core::{Fitted, Saved, Snapshot, StateId};

use crate::animation::Playhead;
use crate::behavior::Payload;
use crate::behavior::registry::{Fields, StateType};
use crate::board::Contents;
use crate::chart::Compiled;
use crate::engine::report;

/// A machine at one moment, in memory. Later play does not change it, and it can be restored any number of times.
#[derive(Clone)]
pub struct Save {
    pub(crate) compiled: Rc<Compiled>,
    pub(crate) snapshot: Snapshot<Payload>,
    /// Absent if the machine's board is shared.
    pub(crate) board: Option<Contents>,
    pub(crate) scripts: Vec<(StateId, Variant)>,
    pub(crate) rust: Vec<(StateId, &'static StateType, Fields)>,
    /// Where each animated state's animation was, unless another had taken its place.
    pub(crate) animations: Vec<(StateId, Option<Playhead>)>,
    /// By their states and their nodes' names.
    pub(crate) nested: Vec<(StateId, String, Save)>,
    /// What the chart has lost since, to be said when the save is applied.
    pub(crate) lost: Vec<String>,
}

/// The machine that a save is of, or is for.
pub(crate) trait Subject: Sized {
    fn id(&self) -> InstanceId;
    fn node(&self) -> Option<Gd<Node>>;
    fn agent(&self) -> Option<Gd<Node>>;
    fn compiled(&self) -> Rc<Compiled>;
    /// What `renamed_states` has for an old name or path.
    fn new_name(&self, old: &str) -> Option<String>;
    /// The machine of this name under a state, or else the only one there, since a name may be the engine's invention.
    fn nested(&self, state: StateId, name: &str) -> Option<Self>;
}

/// A save whose Rust states have been decoded, so that nothing about it can fail any more.
pub(crate) struct Checked<'a, S> {
    pub(crate) save: &'a Save,
    pub(crate) rust: Vec<(StateId, Box<dyn Any>)>,
    pub(crate) nested: Vec<(S, Checked<'a, S>)>,
}

/// What a load returns, with an error about `object` if it has failed.
pub(crate) fn load_result(object: InstanceId, result: Result<(), String>) -> Error {
    let Err(cause) = result else { return Error::OK };
    report::error(object, format!("nothing was loaded: {cause}"));
    Error::ERR_INVALID_DATA
}

fn fit<D>(subject: &impl Subject, saved: Saved<D>) -> Result<Fitted<D>, String> {
    saved.fit(&subject.compiled().chart, |old| subject.new_name(old)).map_err(|error| error.to_string())
}

/// Renumbers a list by state, and drops what was for states that are gone.
fn refitted<T, D>(list: Vec<(StateId, T)>, fitted: &Fitted<D>) -> Vec<(StateId, T)> {
    list.into_iter().filter_map(|(state, value)| Some((fitted.state(state)?, value))).collect()
}

impl Save {
    /// The states that it has data for.
    fn owners(&self) -> impl Iterator<Item = StateId> {
        let scripts =
            self.scripts.iter().map(|(state, _)| *state).chain(self.animations.iter().map(|(state, _)| *state));
        scripts.chain(self.rust.iter().map(|(state, ..)| *state)).chain(self.nested.iter().map(|(state, ..)| *state))
    }

    /// Whether the machine has the chart that the save was taken from, and so have the machines nested in it.
    pub(crate) fn suits(&self, subject: &impl Subject) -> bool {
        let suits =
            |(state, name, save): &(_, String, Self)| subject.nested(*state, name).is_none_or(|it| save.suits(&it));
        Rc::ptr_eq(&self.compiled, &subject.compiled()) && self.nested.iter().all(suits)
    }

    /// The same save, for a machine whose chart may not be the one that it was taken from.
    pub(crate) fn refit(self, subject: &impl Subject) -> Result<Self, String> {
        if self.suits(subject) {
            return Ok(self);
        }
        let owners: Vec<_> = self.owners().collect();
        let fitted = fit(subject, Saved::new(&self.compiled.chart, self.snapshot, owners))?;
        let rust = self.rust.into_iter().filter_map(|(state, kind, fields)| Some((fitted.state(state)?, kind, fields)));
        let nested = self.nested.into_iter().filter_map(|(state, name, save)| {
            let state = fitted.state(state)?;
            Some(save.refit(&subject.nested(state, &name)?).map(|save| (state, name, save)))
        });
        Ok(Self {
            compiled: subject.compiled(),
            board: self.board,
            scripts: refitted(self.scripts, &fitted),
            animations: refitted(self.animations, &fitted),
            rust: rust.collect(),
            nested: nested.collect::<Result<_, _>>()?,
            lost: [self.lost, fitted.lost].concat(),
            snapshot: fitted.snapshot,
        })
    }

    /// Decodes a save that [suits](Self::suits) the machine.
    pub(crate) fn check<S: Subject>(&self, subject: &S) -> Result<Checked<'_, S>, String> {
        let rust = self.rust.iter().filter_map(|(state, kind, fields)| {
            let decoded = (kind.decode)(fields)
                .map_err(|error| format!("the fields of the Rust state {} can't be read: {error}.", kind.name()));
            decoded.transpose().map(|value| Ok((*state, value?)))
        });
        let nested = self.nested.iter().filter_map(|(state, name, save)| {
            let nested = subject.nested(*state, name)?;
            Some(save.check(&nested).map(|checked| (nested, checked)))
        });
        Ok(Checked {
            save: self,
            rust: rust.collect::<Result<_, String>>()?,
            nested: nested.collect::<Result<_, _>>()?,
        })
    }
}
