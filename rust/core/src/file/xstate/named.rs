//! Actions and guards, which a machine's JSON can only name.

use super::Reader;
use crate::file::json_value::{Json, items, quoted};
use crate::{Action, Expr};

impl<'a> Reader<'_, 'a> {
    pub(super) fn actions(&mut self, value: Option<Json<'a>>) -> Vec<Action> {
        let named = items(value).into_iter().filter_map(|item| self.named(item, "an action"));
        named.map(|(name, data)| Action::Call { name, data }).collect()
    }

    pub(super) fn guard(&mut self, value: Json<'a>) -> Option<Expr> {
        let (name, params) = self.named(value, "a guard")?;
        let params = params.map(|params| format!(", {}", params.text)).unwrap_or_default();
        Some(Expr { text: format!("Named({}{params})", quoted(&name)), line: self.source.line_of(value) })
    }

    /// `"name"`, or `{ "type": "name", "params": … }`.
    fn named(&mut self, value: Json<'a>, what: &str) -> Option<(String, Option<Expr>)> {
        let line = self.source.line_of(value);
        let (mut name, mut params) = (Some(value), None);
        if value.get().starts_with('{') {
            let object = self.source.entries(value, what)?;
            (name, params) = (object.get("type"), object.get("params"));
            if name.is_some_and(|name| !name.get().starts_with("\"xstate.")) {
                self.source.check_keys(&object, &format!("{what} of XState's"), &["type", "params"]);
            }
        }
        let Some(name) = name.filter(|name| name.get() != "null") else {
            let message = format!(
                "{what} has no name, as happens to a function in JSON. Write \"name\" or {{ \"type\": \"name\" }}."
            );
            self.source.report(line, message);
            return None;
        };
        let name = self.source.name(name, what)?;
        if name.starts_with("xstate.") {
            let message =
                format!("\"{name}\" is JavaScript code, which JSON can't hold. Name {what} of the game's own instead.");
            self.source.report(line, message);
        }
        Some((name, params.map(|params| self.source.plain(params))))
    }
}
