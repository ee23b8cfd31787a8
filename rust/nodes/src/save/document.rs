//! A save as a Dictionary.
//!
//! All that is ours is one JSON text, which comes through any way of storing a Dictionary unchanged, numbers included.
//! The game's own values stand beside it in an Array, and the text refers to them by index.

use godot::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use state_machine_core::{Saved, StateId, Time};

use super::{Save, Subject, fit, refitted};
use crate::animation::Playhead;
use crate::behavior::Payload;
use crate::behavior::registry::Fields;
use crate::board::{Contents, Entry, plain};
use crate::engine::report;

const MACHINE_FORMAT: &str = "godot-state-machine";
const BOARD_FORMAT: &str = "godot-state-machine-blackboard";
const VERSION: i64 = 1;

#[derive(Serialize, Deserialize)]
struct MachineText {
    machine: Saved<PayloadText>,
    blackboard: Option<BoardText>,
    scripts: Vec<(StateId, usize)>,
    rust: Vec<(StateId, String, Box<RawValue>)>,
    nested: Vec<(StateId, String, MachineText)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    animations: Vec<(StateId, Option<Playhead>)>,
}

#[derive(Serialize, Deserialize)]
struct PayloadText {
    value: Option<usize>,
    /// A path from the machine.
    sender: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct BoardText {
    /// Each key, its value, and the time that it has left.
    entries: Vec<(String, usize, Option<Time>)>,
    gone: Vec<String>,
    skipped: Vec<String>,
}

/// Collects the game's values.
struct Writer {
    /// What a warning is about.
    object: InstanceId,
    values: VarArray,
}

impl Writer {
    fn new(object: InstanceId) -> Self {
        Self { object, values: VarArray::new() }
    }

    fn put(&mut self, value: &Variant, what: impl FnOnce() -> String) -> Option<usize> {
        if let Some(obstacle) = plain::obstacle(value) {
            report::warning(
                self.object,
                format!("{} was left out of the save: it holds {obstacle}. Store a path or an id instead.", what()),
            );
            return None;
        }
        self.values.push(&plain::copy(value));
        Some(self.values.len() - 1)
    }

    fn board(&mut self, contents: &Contents) -> BoardText {
        let names = |keys: &[StringName]| keys.iter().map(ToString::to_string).collect();
        let mut text =
            BoardText { entries: Vec::new(), gone: names(&contents.gone), skipped: names(&contents.skipped) };
        for Entry { key, value, expires } in &contents.entries {
            match self.put(value, || format!("the blackboard value \"{key}\"")) {
                Some(index) => {
                    text.entries.push((key.to_string(), index, Some(*expires).filter(|&left| left != Time::NEVER)))
                }
                None => text.skipped.push(key.to_string()),
            }
        }
        text
    }

    fn machine(&mut self, subject: &impl Subject, mut save: Save) -> MachineText {
        // Passing an object to `change_state` is common, and few states read it again, so this gets no warning.
        save.snapshot.retain_entry_data(|data| plain::obstacle(&data.value).is_none());
        let owners: Vec<_> = save.owners().collect();
        let snapshot = save.snapshot.map_data(|event, Payload { value, sender }| {
            let what = || {
                if event.is_empty() {
                    "the data of a waiting request".into()
                } else {
                    format!("the data of the event \"{event}\"")
                }
            };
            let sender = sender.and_then(|sender| Gd::<Node>::try_from_instance_id(sender).ok()).zip(subject.node());
            let sender = sender.filter(|(sender, node)| sender.is_inside_tree() && node.is_inside_tree());
            let sender = sender.map(|(sender, node)| node.get_path_to(&sender).to_string());
            Some(PayloadText { value: if value.is_nil() { None } else { self.put(&value, what) }, sender })
        });
        let compiled = save.compiled;
        let scripts = save.scripts.iter().filter_map(|(state, value)| {
            Some((*state, self.put(value, || format!("what _save() of \"{}\" returned", compiled.label(*state)))?))
        });
        let rust = save.rust.into_iter().filter_map(|(state, kind, fields)| match fields {
            Fields::Json(text) => Some((state, kind.name().to_owned(), text)),
            Fields::Packed(_) => None,
        });
        MachineText {
            scripts: scripts.collect(),
            machine: Saved::new(&compiled.chart, snapshot, owners),
            blackboard: save.board.map(|contents| self.board(&contents)),
            rust: rust.collect(),
            animations: save.animations,
            nested: (save.nested.into_iter())
                .filter_map(|(state, name, save)| {
                    Some((state, self.machine(&subject.nested(state, &name)?, save)))
                        .map(|(state, text)| (state, name, text))
                })
                .collect(),
        }
    }

    fn finish(self, format: &str, text: &impl Serialize) -> VarDictionary {
        let text = serde_json::to_string(&(self.values.len(), text)).unwrap_or_default();
        vdict! { "format" => format, "version" => VERSION, "data" => text.as_str(), "values" => &self.values }
    }
}

/// Hands out the game's values, each only once, so that a small save can't ask for many copies of a large one.
struct Reader {
    values: Vec<Option<Variant>>,
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("the save is damaged: {cause}. Load an earlier one.")
}

impl Reader {
    fn open<T: DeserializeOwned>(saved: &AnyDictionary, format: &str, maker: &str) -> Result<(Self, T), String> {
        let field = |key: &str| saved.get(key).ok_or_else(|| damaged(format!("it has no \"{key}\"")));
        let text = |value: Variant| value.try_to_relaxed::<GString>().ok().map(String::from);
        if saved.get("format").and_then(text).as_deref() != Some(format) {
            return Err(format!(
                "this is not a save that {maker} made. Pass its Dictionary as it was; a file that gives null is empty \
                 or cut short."
            ));
        }
        let version = field("version")?;
        // Plain JSON turns an integer into a float.
        match version.try_to::<i64>().map(|version| version as f64).or_else(|_| version.try_to::<f64>()) {
            Ok(version) if version == VERSION as f64 => {}
            Ok(version) if version > VERSION as f64 => {
                return Err(format!(
                    "the save has version {version}, newer than the {VERSION} that this release reads. Update the game."
                ));
            }
            _ => return Err(damaged("its version is not one that ever existed")),
        }
        let data = text(field("data")?).ok_or_else(|| damaged("its \"data\" is no text"))?;
        let (count, contents): (usize, T) = serde_json::from_str(&data).map_err(damaged)?;
        let values = field("values")?.try_to::<AnyArray>().ok().filter(|values| values.len() == count);
        let values = values.ok_or_else(|| damaged(format!("it should have {count} values")))?;
        if let Some(obstacle) = values.iter_shared().find_map(|value| plain::obstacle(&value)) {
            return Err(damaged(format!("it holds {obstacle}, which is no plain data")));
        }
        Ok((Self { values: values.iter_shared().map(Some).collect() }, contents))
    }

    fn take(&mut self, index: usize) -> Result<Variant, String> {
        let value = self.values.get_mut(index).and_then(Option::take);
        value.map(|value| plain::copy(&value)).ok_or_else(|| damaged("one of its values is missing"))
    }

    fn board(&mut self, text: BoardText) -> Result<Contents, String> {
        let entry = |(key, index, left): (String, usize, Option<Time>)| {
            let expires = left.map_or(Time::NEVER, |left| left.min(Time::LATEST));
            Ok(Entry { key: StringName::from(&key), value: self.take(index)?, expires })
        };
        let names = |keys: &[String]| keys.iter().map(StringName::from).collect();
        Ok(Contents {
            entries: text.entries.into_iter().map(entry).collect::<Result<_, String>>()?,
            gone: names(&text.gone),
            skipped: names(&text.skipped),
        })
    }

    fn machine(&mut self, subject: &impl Subject, text: MachineText) -> Result<Save, String> {
        let fitted = fit(subject, text.machine)?;
        let compiled = subject.compiled();
        let (mut scripts, mut nested) = (Vec::new(), Vec::new());
        for (state, index) in text.scripts {
            let value = self.take(index)?;
            scripts.extend(fitted.state(state).map(|state| (state, value)));
        }
        for (state, name, text) in text.nested {
            if let Some((state, machine)) =
                fitted.state(state).and_then(|state| Some((state, subject.nested(state, &name)?)))
            {
                nested.push((state, name, self.machine(&machine, text)?));
            }
        }
        let agent = (!text.rust.is_empty()).then(|| subject.agent()).flatten();
        let rust = text.rust.into_iter().filter_map(|(saved, name, fields)| {
            let state = fitted.state(saved)?;
            // A state that was renamed has usually had its type renamed too; one that only has another type starts afresh.
            let is_same = |kind: &str| kind == name || subject.new_name(&name).is_some();
            let mut kinds = compiled.states[state.index()].rust.iter();
            let kind = kinds.find(|kind| is_same(kind.name()) && agent.as_ref().is_none_or(kind.accepts))?;
            Some((state, *kind, Fields::Json(fields)))
        });
        let rust = rust.collect();
        let animations = refitted(text.animations, &fitted);
        let mut missing = Ok(());
        let snapshot = fitted.snapshot.map_data(|_, PayloadText { value, sender }| {
            let value = value.map(|index| self.take(index)).transpose().map_err(|cause| missing = Err(cause)).ok()?;
            let node = subject.node().filter(|node| node.is_inside_tree());
            let sender = sender
                .filter(|path| !path.contains(':'))
                .zip(node)
                .and_then(|(path, node)| node.get_node_or_null(&path));
            Some(Payload { value: value.unwrap_or_default(), sender: sender.map(|sender| sender.instance_id()) })
        });
        missing?;
        let board = text.blackboard.map(|text| self.board(text)).transpose()?;
        Ok(Save { compiled, snapshot, board, scripts, rust, animations, nested, lost: fitted.lost })
    }
}

pub(crate) fn to_dictionary(subject: &impl Subject, save: Save) -> VarDictionary {
    let mut writer = Writer::new(subject.id());
    let text = writer.machine(subject, save);
    writer.finish(MACHINE_FORMAT, &text)
}

pub(crate) fn from_dictionary(subject: &impl Subject, saved: &AnyDictionary) -> Result<Save, String> {
    let (mut reader, text) = Reader::open(saved, MACHINE_FORMAT, "save_state()")?;
    reader.machine(subject, text)
}

pub(crate) fn board_to_dictionary(board: InstanceId, contents: &Contents) -> VarDictionary {
    let mut writer = Writer::new(board);
    let text = writer.board(contents);
    writer.finish(BOARD_FORMAT, &text)
}

pub(crate) fn board_from_dictionary(saved: &AnyDictionary) -> Result<Contents, String> {
    let (mut reader, text) = Reader::open(saved, BOARD_FORMAT, "save_values()")?;
    reader.board(text)
}

/// What a load is given in place of something that is no Dictionary at all, so that it can refuse it as damaged.
pub(crate) fn no_document(given: &Variant) -> Option<Variant> {
    (given.get_type() != VariantType::DICTIONARY).then(|| VarDictionary::new().to_variant())
}
