extends RefCounted
## Makes State nodes from text such as "Ground(Idle Run) Both:parallel(Left Right) Back:deep End:final".

const KINDS := {
	"parallel": State.KIND_PARALLEL,
	"final": State.KIND_FINAL,
	"shallow": State.KIND_SHALLOW_HISTORY,
	"deep": State.KIND_DEEP_HISTORY,
}


## `make_state` takes no arguments and returns a new State.
static func grow(parent: Node, outline: String, make_state: Callable) -> void:
	var last: Node
	for word in outline.replace("(", " ( ").replace(")", " ) ").split(" ", false):
		if word == "(":
			parent = last
		elif word == ")":
			parent = parent.get_parent()
		else:
			last = make_state.call()
			last.name = word.get_slice(":", 0)
			if ":" in word:
				last.state_kind = KINDS[word.get_slice(":", 1)]
			parent.add_child(last)


## The states of one machine in tree order, without those of machines nested in it.
static func states_under(parent: Node) -> Array:
	var found := []
	for child in parent.get_children():
		if child is State:
			found.append(child)
			found.append_array(states_under(child))
	return found


static func is_history(node: State) -> bool:
	return node.state_kind in [State.KIND_SHALLOW_HISTORY, State.KIND_DEEP_HISTORY]


## Why the active states under `parent` could not be active together, or "".
static func illegality(parent: Node, parent_is_active: bool) -> String:
	var children := parent.get_children().filter(func(child): return child is State and not is_history(child))
	var active := children.filter(func(child): return child.is_active()).size()
	var wanted := 0
	if parent_is_active:
		var is_parallel: bool = parent is State and parent.state_kind == State.KIND_PARALLEL
		wanted = children.size() if is_parallel else mini(children.size(), 1)
	if active != wanted:
		return "%s has %d active children, not %d" % [parent.name, active, wanted]
	for child in children:
		var reason := illegality(child, child.is_active())
		if reason != "":
			return reason
	return ""
