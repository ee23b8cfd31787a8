//! Actions in the JSON form.

use super::Reader;
use crate::file::json_value::{Json, Object, items};
use crate::{Action, Expr};

/// The keys of each kind of action. The first says which kind it is.
pub(super) const ACTION_KEYS: [&[&str]; 7] = [
    &["action", "value", "expr", "comment"],
    &["raise", "value", "expr", "comment"],
    &["send", "value", "expr", "delay", "id", "comment"],
    &["cancel", "comment"],
    &["set", "value", "expr", "comment"],
    &["if", "then", "else", "comment"],
    &["log", "value", "expr", "comment"],
];

impl<'a> Reader<'_, 'a> {
    pub(super) fn actions(&mut self, value: Option<Json<'a>>, depth: usize) -> Vec<Action> {
        items(value).into_iter().filter_map(|item| self.action(item, depth)).collect()
    }

    fn action(&mut self, value: Json<'a>, depth: usize) -> Option<Action> {
        if !value.get().starts_with('{') {
            return Some(Action::Call { name: self.source.name(value, "an action")?, data: None });
        }
        let line = self.source.line_of(value);
        let object = self.source.entries(value, "an action")?;
        let Some((keys, subject)) = ACTION_KEYS.iter().find_map(|keys| Some((*keys, object.get(keys[0])?))) else {
            let is_stray = |key: &&str| ACTION_KEYS.iter().all(|keys| !keys.contains(key));
            let stray = object.0.iter().map(|entry| &*entry.key).find(is_stray);
            let complaint =
                stray.map_or("an action must say what it does".into(), |key| format!("an action has no key \"{key}\""));
            self.source.report_unknown(line, &complaint, stray.unwrap_or(""), &ACTION_KEYS.map(|keys| keys[0]));
            return None;
        };
        let what = format!("\"{}\"", keys[0]);
        self.source.check_keys(&object, &format!("an action with {what}"), keys);
        let data = self.data(&object, line);
        Some(match keys[0] {
            "action" => Action::Call { name: self.source.name(subject, &what)?, data },
            "raise" => Action::Raise { event: self.source.name(subject, &what)?, data },
            "send" => Action::Send {
                delay: self.amount(&object, "delay", "a number of seconds"),
                id: object.get("id").and_then(|id| self.source.name(id, "\"id\"")),
                event: self.source.name(subject, &what)?,
                data,
            },
            "cancel" => Action::Cancel { id: self.source.name(subject, &what)? },
            "set" => {
                if object.get("value").or(object.get("expr")).is_none() {
                    self.source.report(line, "\"set\" has nothing to store. Add a \"value\" or an \"expr\".");
                }
                Action::Assign { key: self.source.name(subject, &what)?, value: data? }
            }
            "log" => Action::Log { label: self.source.typed(subject, &what, "text in quotes")?, value: data },
            _ => return self.condition(&object, line, depth),
        })
    }

    fn data(&mut self, object: &Object<'a>, line: u32) -> Option<Expr> {
        if object.get("value").and(object.get("expr")).is_some() {
            self.source.report(line, "an action can't have both \"value\" and \"expr\". Remove one of the two.");
        }
        object.get("value").map(|value| self.source.plain(value)).or_else(|| self.expression(object, "expr"))
    }

    fn condition(&mut self, object: &Object<'a>, line: u32, depth: usize) -> Option<Action> {
        if !self.source.admits_condition(line, depth) {
            return None;
        }
        if object.get("then").is_none() {
            self.source.report(line, "\"if\" has nothing to do. Add a \"then\".");
        }
        let mut branches = vec![(self.expression(object, "if"), self.actions(object.get("then"), depth + 1))];
        branches.extend(object.get("else").map(|otherwise| (None, self.actions(Some(otherwise), depth + 1))));
        Some(Action::If(branches))
    }
}
