//! Telling Rust types apart, and finding the state that one stands for.

use std::any::{Any, TypeId, type_name};

use state_machine_core::{Chart, StateId};

#[derive(Clone, Copy)]
pub(crate) struct RustType {
    pub(crate) id: TypeId,
    path: fn() -> &'static str,
}

/// A chart's states by index, compiled or not. The machine itself is 0.
pub(crate) trait StateTree {
    fn parent_of(&self, state: usize) -> usize;
    fn name_of(&self, state: usize) -> &str;

    /// The state, and each one around it up to the machine.
    fn outwards(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |&state| (state != 0).then(|| self.parent_of(state)))
    }

    /// It begins with `/`, and is empty for the machine.
    fn path_of(&self, state: usize) -> String {
        if state == 0 {
            String::new()
        } else {
            format!("{}/{}", self.path_of(self.parent_of(state)), self.name_of(state))
        }
    }
}

impl StateTree for Chart {
    fn parent_of(&self, state: usize) -> usize {
        self[StateId(state as u16)].parent.index()
    }

    fn name_of(&self, state: usize) -> &str {
        &self[StateId(state as u16)].name
    }
}

/// Names.
impl RustType {
    #[inline]
    pub(crate) const fn of<S: 'static>() -> Self {
        Self { id: TypeId::of::<S>(), path: type_name::<S> }
    }

    /// With its crate, its modules and its parameters.
    pub(crate) fn path(self) -> &'static str {
        (self.path)()
    }

    /// Without its module or its parameters.
    pub(crate) fn name(self) -> &'static str {
        let path = self.path().split('<').next().unwrap_or_default();
        path.rsplit("::").next().unwrap_or(path)
    }

    /// With its parameters, and no modules.
    pub(crate) fn short_name(self) -> String {
        let words = self.path().split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '_');
        words.filter(|word| !word.ends_with(':')).collect()
    }

    /// All that a `rust_type` may call it, shortest first: `Wait`, `Wait<1>`, `air.Wait<1>` and so on.
    pub(crate) fn names(self) -> Vec<String> {
        let modules = self.path().split('<').next().unwrap_or_default().rsplit("::").skip(1);
        let mut names = vec![self.name().to_owned(), self.short_name()];
        modules.for_each(|module| names.push(format!("{module}.{}", names[names.len() - 1])));
        names.push(self.path().into());
        names.iter().map(|name| Self::normalised(name)).collect()
    }

    /// The inspector's lists have their own use for colons and commas.
    pub(crate) fn normalised(name: &str) -> String {
        name.replace("::", ".").replace(',', ";").replace(' ', "")
    }

    /// Its shortest name that is no other's among `types`.
    pub(crate) fn name_among(self, types: impl Iterator<Item = Self>) -> String {
        let others = types.filter(|other| other.id != self.id && other.name() == self.name());
        let taken: Vec<_> = others.flat_map(Self::names).collect();
        self.names().into_iter().find(|name| !taken.contains(name)).unwrap_or_else(|| self.path().into())
    }
}

/// States. In each of these, `states` are those that have this type.
impl RustType {
    /// The one that is nearest to `from`, as for a name. Of two as near, it is one that has kept the type's name.
    pub(crate) fn nearest(self, tree: &impl StateTree, from: usize, states: &[usize]) -> Result<usize, String> {
        let inside = |scope| states.iter().copied().filter(move |&state| tree.outwards(state).any(|it| it == scope));
        let mut near: Vec<_> =
            tree.outwards(from).map(inside).map(Vec::from_iter).find(|it| !it.is_empty()).ok_or_else(|| {
                let fix = "Add one, in code or with a State node's rust_type";
                format!("no state has the Rust type {}. {fix}.", self.path())
            })?;
        let depth = |&state: &usize| tree.outwards(state).count();
        // To the machine itself, no state is nearer than another.
        let least = near.iter().map(depth).min().filter(|_| from != 0);
        near.retain(|state| least.is_none_or(|least| depth(state) == least));
        let namesakes = near.iter().copied().filter(|&state| tree.name_of(state) == self.name());
        let top_level = namesakes.clone().filter(|&state| from == 0 && tree.parent_of(state) == 0);
        only(near.iter().copied()).or_else(|| only(namesakes)).or_else(|| only(top_level)).ok_or_else(|| {
            let paths: Vec<_> = near.iter().map(|&state| tree.path_of(state).split_off(1)).collect();
            format!(
                "the Rust type {} is ambiguous. Use one of its states' names: {}.",
                self.short_name(),
                paths.join(", ")
            )
        })
    }

    /// [`nearest`](Self::nearest), in a compiled chart.
    pub(crate) fn state(self, chart: &Chart, from: StateId, states: &[StateId]) -> Result<StateId, String> {
        if let &[only] = states {
            return Ok(only);
        }
        let states: Vec<_> = states.iter().map(|state| state.index()).collect();
        self.nearest(chart, from.index(), &states).map(|state| StateId(state as u16))
    }

    /// The one that a question is about: the nearest to a state that asks, and otherwise one that is active.
    pub(crate) fn subject(
        self,
        chart: &Chart,
        from: StateId,
        states: &[StateId],
        is_active: impl Fn(StateId) -> bool,
    ) -> Result<StateId, String> {
        let active = || states.iter().copied().find(|&state| is_active(state));
        let nearest = || self.state(chart, from, states);
        if from == StateId::ROOT {
            active().map_or_else(nearest, Ok)
        } else {
            nearest().or_else(|it| active().ok_or(it))
        }
    }

    /// Whether that one is active. It is an error only if there is none.
    pub(crate) fn is_active(
        self,
        chart: &Chart,
        from: StateId,
        states: &[StateId],
        is_active: impl Fn(StateId) -> bool,
    ) -> Result<bool, String> {
        match states {
            [] => self.state(chart, from, states).map(is_active),
            _ if !states.iter().any(|&state| is_active(state)) => Ok(false),
            _ => self.subject(chart, from, states, &is_active).map(is_active),
        }
    }

    /// Runs `access` on the value that `find` comes up with, if it does.
    pub(crate) fn access<S: 'static, R>(
        access: impl FnOnce(&mut S) -> R,
        find: impl FnOnce(Self, &mut dyn FnMut(&mut dyn Any)),
    ) -> Option<R> {
        let (mut access, mut result) = (Some(access), None);
        find(Self::of::<S>(), &mut |value| result = value.downcast_mut().zip(access.take()).map(|(it, run)| run(it)));
        result
    }
}

fn only(mut states: impl Iterator<Item = usize>) -> Option<usize> {
    states.next().filter(|_| states.next().is_none())
}
