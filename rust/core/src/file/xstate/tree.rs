//! A machine's states, and finding the one that a target means.

use std::ops::Index;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::file::Source;
use crate::file::json_value::{Json, Object, items, pairs};
use crate::{Kind, likely_name};

/// The index of the machine itself.
pub(super) const MACHINE: usize = 0;

const STATE_KEYS: &[&str] = &[
    "id",
    "type",
    "initial",
    "states",
    "on",
    "after",
    "always",
    "entry",
    "exit",
    "onDone",
    "history",
    "target",
    "description",
    "tags",
    "meta",
];
/// Beyond `context`, these are for tools and for TypeScript.
const MACHINE_KEYS: &[&str] = &[
    "context",
    "version",
    "types",
    "schemas",
    "schema",
    "$schema",
    "tsTypes",
    "predictableActionArguments",
    "preserveActionOrder",
];

/// Why a key of a state or a transition is refused, and what to do instead.
fn unsupported(key: &str) -> Option<&'static str> {
    Some(match key {
        "invoke" => {
            "can't run, as there are no actors. Start the work from an \"entry\" action, and send an event when it ends."
        }
        "output" => "is not supported. Pass the result as the \"params\" of an \"entry\" action.",
        "route" => "is not supported. Call change_state instead.",
        "cond" => "is from XState 4. Rename it to \"guard\".",
        "internal" => "is from XState 4. Remove it, and write \"reenter\": true where it was false.",
        "in" => "is from XState 4. Use a named \"guard\" instead.",
        "onEntry" | "onExit" | "activities" => "is from XState 4. Use \"entry\" and \"exit\" instead.",
        _ => return None,
    })
}

impl<'a> Source<'a> {
    /// Reports each key that XState lacks, or that can't run here. One with nothing in it is as if it were not there.
    pub(super) fn check_xstate_keys(&mut self, object: &mut Object<'a>, what: &str, known: &[&str]) {
        object.0.retain(|entry| match unsupported(&entry.key) {
            _ if entry.value.get() == "null" => false,
            Some(_) if items(Some(entry.value)).is_empty() => false,
            Some(reason) => {
                self.report(entry.line, format!("\"{}\" {reason}", entry.key));
                false
            }
            None => true,
        });
        self.check_keys(object, &format!("{what} of XState's"), known);
    }
}

#[derive(Default)]
pub(super) struct Node<'a> {
    pub(super) name: String,
    pub(super) kind: Kind,
    pub(super) parent: usize,
    pub(super) children: Vec<usize>,
    pub(super) initial: Option<usize>,
    pub(super) initial_actions: Option<Json<'a>>,
    pub(super) object: Object<'a>,
    pub(super) line: u32,
    pub(super) path_bytes: usize,
    /// How many of it and its descendants have an `after`.
    timed: usize,
    has_after: bool,
}

#[derive(Default)]
pub(super) struct Tree<'a> {
    /// In document order.
    nodes: Vec<Node<'a>>,
    by_id: FxHashMap<String, usize>,
    by_key: FxHashMap<(usize, String), usize>,
    /// Whether a state listens for events that XState sends itself, or has an `always` that fires after each event.
    notices_timers: bool,
    /// The size of the machine's own `entry` and `exit`, which are written out wherever they run.
    pub(super) bytes_of_actions: usize,
}

impl<'a> Index<usize> for Tree<'a> {
    type Output = Node<'a>;

    fn index(&self, index: usize) -> &Node<'a> {
        &self.nodes[index]
    }
}

impl<'a> Tree<'a> {
    pub(super) fn read(source: &mut Source<'a>, chart: Json<'a>) -> Option<Self> {
        let (line, object) = (source.line_of(chart), source.entries(chart, "a machine")?);
        if object.get("key").and(object.get("order")).is_some() {
            let message = "this is what JSON.stringify(machine) gives, which leaves out every \"always\". \
                           Save JSON.stringify(machine.config) instead.";
            source.report(line, message);
            return None;
        }
        let mut tree = Self::default();
        tree.by_id.insert("(machine)".into(), MACHINE);
        tree.add(source, Node { object, line, ..Node::default() }, 0);
        tree.notices_timers |= (0..tree.nodes.len()).any(|index| tree.has_lasting_always(index));
        let machine = &tree[MACHINE];
        let id = machine.object.get("id").and_then(|id| serde_json::from_str::<String>(id.get()).ok());
        let name = id.filter(|id| !id.trim().is_empty() && !id.contains('/')).unwrap_or("Machine".into());
        let name = if machine.kind == Kind::Parallel { tree.free_name(name.trim()) } else { String::new() };
        let own_actions = ["entry", "exit"].into_iter().filter_map(|key| machine.object.get(key));
        tree.bytes_of_actions = own_actions.map(|actions| super::ACTION_GROWTH * actions.get().len()).sum();
        tree.nodes.iter_mut().for_each(|node| node.path_bytes += name.len());
        tree.nodes[MACHINE].name = name;
        Some(tree)
    }

    fn add(&mut self, source: &mut Source<'a>, mut node: Node<'a>, level: usize) -> usize {
        let index = self.nodes.len();
        match level {
            0 => source.check_xstate_keys(&mut node.object, "a machine", &[STATE_KEYS, MACHINE_KEYS].concat()),
            _ => source.check_xstate_keys(&mut node.object, "a state", STATE_KEYS),
        }
        if let Some(id) = source.field(&node.object, "id", "a name in quotes") {
            self.by_id.insert(id, index);
        }
        let keys = |key| node.object.get(key).map(pairs).unwrap_or_default();
        self.notices_timers |= keys("on").iter().any(|(event, _)| event == "*" || event.starts_with("xstate."));
        node.has_after = !keys("after").is_empty();
        node.timed = node.has_after.into();
        node.kind = kind(source, &node.object);
        let states = node.object.get("states").and_then(|states| source.entries(states, "\"states\""));
        self.nodes.push(node);
        for entry in states.unwrap_or_default().0 {
            if source.admits_state(level + 1) {
                let object = source.entries(entry.value, &format!("the state \"{}\"", entry.key)).unwrap_or_default();
                let path_bytes = self[index].path_bytes + 1 + entry.key.len();
                let name = entry.key.clone();
                let child = Node { name, parent: index, object, line: entry.line, path_bytes, ..Node::default() };
                let child = self.add(source, child, level + 1);
                self.by_key.insert((index, entry.key), child);
                self.nodes[index].children.push(child);
                self.nodes[index].timed += self[child].timed;
            }
        }
        self.link_initial(source, index);
        index
    }

    fn link_initial(&mut self, source: &mut Source<'a>, index: usize) {
        let node = &self[index];
        let Some(&first) = node.children.first().filter(|_| node.kind == Kind::Normal) else { return };
        let (mut written, mut actions) = (node.object.get("initial"), None);
        if let Some(value) = written.filter(|value| value.get().starts_with('{')) {
            let mut object = source.entries(value, "\"initial\"").unwrap_or_default();
            source.check_xstate_keys(&mut object, "an \"initial\"", &["target", "actions", "description", "meta"]);
            (written, actions) = (object.get("target"), object.get("actions"));
        }
        let Some(written) = written else {
            let message = format!("XState needs to know where to start. Add \"initial\": \"{}\".", self[first].name);
            return source.report(node.line, message);
        };
        let key: Option<String> = source.typed(written, "\"initial\"", "a name in quotes");
        let found = key.and_then(|key| {
            let report =
                |cause| source.report(source.line_of(written), format!("bad initial state: {}", self.explain(&cause)));
            self.child(index, key).map_err(report).ok()
        });
        (self.nodes[index].initial, self.nodes[index].initial_actions) = (found, actions);
    }

    /// `wanted`, or that with a number, whichever no state has.
    pub(super) fn free_name(&self, wanted: &str) -> String {
        let taken: FxHashSet<_> = self.nodes.iter().map(|node| &*node.name).collect();
        let mut names = std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{wanted}{number}")));
        names.find(|name| !taken.contains(&**name)).unwrap_or_default()
    }

    pub(super) fn substates(&self, index: usize) -> impl Iterator<Item = usize> {
        self[index].children.iter().copied().filter(|&child| !self[child].kind.is_history())
    }

    /// A state, and then those around it.
    pub(super) fn upwards(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| (index != MACHINE).then(|| self[index].parent))
    }

    pub(super) fn path(&self, index: usize) -> String {
        let named = self.upwards(index).filter(|&index| index != MACHINE || self[MACHINE].kind == Kind::Parallel);
        named.collect::<Vec<_>>().into_iter().rev().flat_map(|index| ["/", &self[index].name]).collect()
    }

    /// Whether one of a state's `always` may leave it active. Only a plain sibling is taken as proof that it does not.
    fn has_lasting_always(&self, index: usize) -> bool {
        let parent = self[index].parent;
        let is_sibling =
            |other: usize| other != index && self[other].parent == parent && !self[other].kind.is_history();
        items(self[index].object.get("always")).into_iter().any(|item| {
            let target = pairs(item).into_iter().find(|(key, _)| key == "target").map_or(item, |(_, target)| target);
            let target = serde_json::from_str::<String>(target.get()).ok().and_then(|it| self.target(index, &it).ok());
            index == MACHINE
                || self[parent].kind == Kind::Parallel
                || !target.is_some_and(|it| it != MACHINE && is_sibling(it))
        })
    }

    /// Whether nothing can tell a state's timers from plain delays: nothing else hears them, and no other ends with them.
    pub(super) fn times_alone(&self, index: usize) -> bool {
        let is_quiet =
            |outer: usize| !self[outer].has_after && (self[outer].kind != Kind::Parallel || self[outer].timed == 1);
        !self.notices_timers && self[index].timed == 1 && self.upwards(index).skip(1).all(is_quiet)
    }

    /// The state that a transition's target means to its source.
    pub(super) fn target(&self, source: usize, target: &str) -> Result<usize, Miss> {
        match target.strip_prefix('.') {
            Some(inside) => self.find(source, inside),
            None if source == MACHINE && !target.starts_with('#') => Err(Miss::NoSibling(target.into())),
            None => self.find(self[source].parent, target),
        }
    }

    /// Follows keys joined by dots, from `start` or from the state whose `#id` comes first.
    pub(super) fn find(&self, start: usize, path: &str) -> Result<usize, Miss> {
        let (mut keys, mut letters) = (vec![String::new()], path.chars());
        while let Some(letter) = letters.next() {
            let last = keys.len() - 1;
            match letter {
                '.' => keys.push(String::new()),
                '\\' => keys[last].extend(letters.next()),
                _ => keys[last].push(letter),
            }
        }
        keys.into_iter().take_while(|key| !key.is_empty()).try_fold(start, |state, key| match key.strip_prefix('#') {
            Some(id) => self.by_id.get(id).copied().ok_or_else(|| Miss::Id(id.into())),
            None => self.child(state, key),
        })
    }

    fn child(&self, parent: usize, key: String) -> Result<usize, Miss> {
        let key = (parent, key);
        self.by_key.get(&key).copied().ok_or(Miss::Child(parent, key.1))
    }

    /// The cause and the fix.
    pub(super) fn explain(&self, miss: &Miss) -> String {
        match miss {
            Miss::NoSibling(target) => format!("the machine has no siblings. For its child, write \".{target}\"."),
            Miss::Id(id) => {
                let mut ids: Vec<_> = self.by_id.keys().map(String::as_str).collect();
                ids.sort_unstable();
                let advice = likely_name(id, ids).map(|likely| format!("Did you mean \"#{likely}\"?"));
                format!("no state has the id \"{id}\". {}", advice.unwrap_or("Give the state that \"id\".".into()))
            }
            Miss::Child(parent, key) => {
                let around =
                    if *parent == MACHINE { "the machine".into() } else { format!("\"{}\"", self[*parent].name) };
                let advice = match likely_name(key, self[*parent].children.iter().map(|&child| &*self[child].name)) {
                    Some(likely) => format!("Did you mean \"{likely}\"?"),
                    None => "Write \"sibling\", \"sibling.child\", \".child\" or \"#id\".".into(),
                };
                format!("there is no state \"{key}\" directly inside {around}. {advice}")
            }
        }
    }
}

/// Why a target leads to no state.
pub(super) enum Miss {
    NoSibling(String),
    Id(String),
    Child(usize, String),
}

fn kind<'a>(source: &mut Source<'a>, object: &Object<'a>) -> Kind {
    let history = object.get("history").filter(|history| history.get() != "false");
    let depth = history
        .filter(|history| history.get() != "true")
        .and_then(|_| word(source, object, "history", &["shallow", "deep"]));
    match word(source, object, "type", &["atomic", "compound", "parallel", "final", "history"]) {
        Some("parallel") => Kind::Parallel,
        Some("final") => Kind::Final,
        Some("atomic" | "compound") => Kind::Normal,
        None if history.is_none() || object.get("states").is_some_and(|states| !pairs(states).is_empty()) => {
            Kind::Normal
        }
        _ if depth == Some("deep") => Kind::DeepHistory,
        _ => Kind::ShallowHistory,
    }
}

fn word<'a>(source: &mut Source<'a>, object: &Object<'a>, key: &str, known: &[&'static str]) -> Option<&'static str> {
    let written: String = source.field(object, key, "a word in quotes")?;
    let found = known.iter().copied().find(|&word| word == written);
    if found.is_none() {
        source.report_unknown(
            source.line_of(object.get(key)?),
            &format!("there is no {key} \"{written}\""),
            &written,
            known,
        );
    }
    found
}
