//! Discarding GDScript functions that are waiting, without the leak that Godot leaves.
//!
//! A function that awaits another holds that one's `GDScriptFunctionState`, and is held by its `completed` signal. Godot
//! breaks no such circle, and when it frees a function that never resumed, it does not release that function's variables.

use godot::prelude::*;

use super::cast;

const COMPLETED: &str = "completed";

/// Each function that waits for a signal of `object`, with the connection that would resume it.
fn waiting_for(object: &Gd<Object>, signal: &str) -> Vec<(Gd<RefCounted>, Callable)> {
    let function = |connection: VarDictionary| {
        let callable: Callable = connection.get("callable")?.try_to().ok()?;
        let state = callable.object().filter(|state| cast::is_named(state, "GDScriptFunctionState"))?;
        Some((state.try_cast().ok()?, callable))
    };
    object.get_signal_connection_list(signal).iter_shared().filter_map(function).collect()
}

/// The functions that wait for a signal, directly or through each other, and are themselves awaited.
///
/// Once such a function has resumed and waits again, those that await it can be found only through these ids.
pub(crate) fn awaited_functions(object: &Gd<Object>, signal: &str) -> Vec<InstanceId> {
    let (mut open, mut found) = (waiting_for(object, signal), Vec::new());
    while let Some((function, _)) = open.pop() {
        let callers = waiting_for(&function.clone().upcast(), COMPLETED);
        found.extend((!callers.is_empty()).then(|| function.instance_id()));
        open.extend(callers);
    }
    found
}

/// Frees `object`, and discards the functions that wait for its signal. `earlier` are from [`awaited_functions`].
pub(crate) fn abandon(object: Gd<Object>, signal: &str, earlier: &[InstanceId]) {
    let function = |id| Gd::<RefCounted>::try_from_instance_id(id).ok();
    let references = |id| function(id).map(|function| function.get_reference_count());
    let mut earlier: Vec<_> = earlier.iter().filter_map(|&id| Some((id, references(id)?))).collect();
    let waiting: Vec<_> = waiting_for(&object, signal).into_iter().map(|(function, _)| function).collect();
    object.free();
    waiting.into_iter().for_each(discard);
    // A function's later wait refers to its first, which loses that reference when the later one is discarded.
    while let Some(index) = earlier.iter().position(|&(id, before)| references(id).is_some_and(|now| now < before)) {
        function(earlier.swap_remove(index).0).into_iter().for_each(discard);
    }
}

/// Discards the functions that await one that will never complete.
fn discard(mut function: Gd<RefCounted>) {
    let mut discarded = 0;
    for (caller, connection) in waiting_for(&function.clone().upcast(), COMPLETED) {
        let id = caller.instance_id();
        function.disconnect(COMPLETED, &connection);
        drop(connection);
        discard(caller);
        discarded += i32::from(!id.lookup_validity());
    }
    // Each of them had it on its stack, as the operand of `await`. If there are other references, or an engine has
    // released these, the count differs and nothing is touched.
    if discarded > 0 && function.get_reference_count() == 1 + discarded {
        for _ in 0..discarded {
            function.call("unreference", &[]);
        }
    }
}
