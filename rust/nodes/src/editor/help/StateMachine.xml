<?xml version="1.0" encoding="UTF-8" ?>
<class name="StateMachine" inherits="Node" keywords="fsm, statechart, hsm">
	<brief_description>
		Runs the [State] nodes under it, or a chart file.
	</brief_description>
	<description>
		Add it under the node that it should control, give it [State] children, and call [method change_state]. It starts by itself once that node is ready.
		States can be nested, run in parallel and be joined by [StateTransition] nodes, which answer to [method send_event].
		A state is named by its node's name, or by a path from the machine, such as [code]"Ground/Idle"[/code], where names repeat. An unknown or ambiguous name changes nothing and prints an error.
		A request made in a hook, or in a handler of this machine's signals, waits until that hook or the transition under way is over. A running machine belongs to the main thread.
	</description>
	<methods>
		<method name="add_transition">
			<return type="StateTransition" />
			<param index="0" name="from" type="StringName" />
			<param index="1" name="to" type="StringName" />
			<param index="2" name="event" type="StringName" default="&amp;&quot;&quot;" />
			<param index="3" name="guard" type="Callable" default="Callable()" />
			<description>
				Adds a [StateTransition] and returns it. An empty [param from] means any state, and an empty [param event] makes it automatic. [param guard] takes no arguments.
				Returns [code]null[/code] if an earlier transition for that state and event has no guard, delay, priority, cooldown or weight, and so would always win.
			</description>
		</method>
		<method name="advance">
			<return type="void" />
			<param index="0" name="delta" type="float" />
			<description>
				Runs one step of [param delta] seconds: due timers, guards and [method State._physics_update]. Applies [member time_scale] and ignores pause. See [member auto_advance].
			</description>
		</method>
		<method name="buffer_event">
			<return type="bool" />
			<param index="0" name="seconds" type="float" />
			<param index="1" name="event" type="StringName" />
			<param index="2" name="data" type="Variant" default="null" />
			<description>
				Offers [param event] now, and keeps it until it is handled or [param seconds] have passed. It is offered again after each change of state, and a transition takes it as soon as its guard, its cooldown and the states' vetoes allow. Use it for a jump pressed just before landing, or for the next attack of a combo.
				Buffering the same event again replaces the first. See also [method clear_buffered_events].
			</description>
		</method>
		<method name="can_change_state_to">
			<return type="bool" />
			<param index="0" name="state" type="StringName" />
			<description>
				Returns [code]true[/code] if [method change_state] to [param state] would succeed now. It calls [method State._can_exit] and [method State._can_enter], and the machine does not change.
			</description>
		</method>
		<method name="cancel_event">
			<return type="bool" />
			<param index="0" name="id" type="int" />
			<description>
				Withdraws a delayed event that has not arrived yet. Returns [code]false[/code] if there is none with this id.
			</description>
		</method>
		<method name="change_state">
			<return type="bool" />
			<param index="0" name="state" type="StringName" />
			<param index="1" name="data" type="Variant" default="null" />
			<description>
				Goes to [param state], exiting only what it must. [param data] becomes [member State.event_data]. Does nothing if the state is active already.
				Returns [code]false[/code] if the change is refused, and [code]true[/code] if it is done or queued.
			</description>
		</method>
		<method name="clear_buffered_events">
			<return type="void" />
			<param index="0" name="event" type="StringName" default="&amp;&quot;&quot;" />
			<description>
				Forgets [param event] if [method buffer_event] is holding it. With no argument, forgets every buffered event.
			</description>
		</method>
		<method name="explain_event">
			<return type="String" />
			<param index="0" name="event" type="StringName" />
			<param index="1" name="data" type="Variant" default="null" />
			<description>
				Says what [param event] would do now, or why it would do nothing. The machine does not change.
			</description>
		</method>
		<method name="export_chart_file">
			<return type="int" enum="Error" />
			<param index="0" name="path" type="String" />
			<description>
				Writes the machine's chart to a file, in the format of its extension: [code].json[/code], [code].scxml[/code], or [code].mmd[/code] for Mermaid. A warning lists what the format can't hold. If the chart has problems, it logs them and writes nothing.
			</description>
		</method>
		<method name="export_chart_text">
			<return type="Dictionary" />
			<param index="0" name="format" type="String" />
			<description>
				The machine's chart as [code]"json"[/code], [code]"scxml"[/code] or [code]"mermaid"[/code], under the key [code]text[/code]. [code]losses[/code] lists what the format can't hold. [code]problems[/code] lists what is wrong with the chart, and if there are any the text is empty. It works outside the tree.
			</description>
		</method>
		<method name="force_state_change">
			<return type="bool" />
			<param index="0" name="state" type="StringName" />
			<param index="1" name="data" type="Variant" default="null" />
			<description>
				Like [method change_state], but no state can veto it: [method State._can_exit] and [method State._can_enter] are not called.
			</description>
		</method>
		<method name="get_active_leaves">
			<return type="StringName[]" />
			<description>
				Returns the names of the innermost active states, one for each active region.
			</description>
		</method>
		<method name="get_machines" qualifiers="static">
			<return type="StateMachine[]" />
			<description>
				Returns every machine of the running game that has been started, oldest first.
			</description>
		</method>
		<method name="get_pending_timers">
			<return type="Dictionary[]" />
			<description>
				Returns what the machine is waiting for. Each entry has the keys [code]kind[/code], [code]state[/code], [code]event[/code], [code]target[/code] and [code]seconds_left[/code].
			</description>
		</method>
		<method name="get_pushed_states">
			<return type="StringName[]" />
			<description>
				Returns the names of the states that [method push_state] has pushed and that are still on the stack, oldest first.
			</description>
		</method>
		<method name="get_rust_types" qualifiers="static">
			<return type="PackedStringArray" />
			<description>
				Returns the names that [member State.rust_type] accepts.
			</description>
		</method>
		<method name="get_state">
			<return type="State" />
			<param index="0" name="state" type="StringName" />
			<description>
				Returns the node of [param state], or [code]null[/code] if it has none.
			</description>
		</method>
		<method name="get_trace">
			<return type="Dictionary[]" />
			<description>
				Returns the last few things that the machine did, oldest first. Each has the keys [code]index[/code], [code]time[/code], [code]kind[/code], [code]event[/code], [code]from[/code] and [code]to[/code].
			</description>
		</method>
		<method name="is_in_state">
			<return type="bool" />
			<param index="0" name="state" type="StringName" />
			<description>
				Returns [code]true[/code] if [param state] is active, whether it is a leaf or contains one.
			</description>
		</method>
		<method name="is_running">
			<return type="bool" />
			<description>
				Returns [code]true[/code] if the machine has started, and has neither stopped nor finished.
			</description>
		</method>
		<method name="load_state">
			<return type="int" enum="Error" />
			<param index="0" name="saved" type="Dictionary" />
			<param index="1" name="run_hooks" type="bool" default="false" />
			<description>
				Restores what [method save_state] returned. No [method State._exit] or [method State._enter] runs unless [param run_hooks] is [code]true[/code]. It also works before the machine has started.
				A damaged save gives an error and leaves the machine as it was.
			</description>
		</method>
		<method name="pop_state">
			<return type="bool" />
			<description>
				Enters again exactly the states that the last [method push_state] left. Returns [code]false[/code] if nothing is pushed.
			</description>
		</method>
		<method name="push_state">
			<return type="bool" />
			<param index="0" name="state" type="StringName" />
			<param index="1" name="data" type="Variant" default="null" />
			<description>
				Interrupts the active states with [param state], until [method pop_state]. Leaving the pushed state by another route forgets what it interrupted.
				Returns [code]false[/code] if the push is refused, or if [param state] is active already.
			</description>
		</method>
		<method name="restart_state">
			<return type="bool" />
			<param index="0" name="state" type="StringName" />
			<param index="1" name="data" type="Variant" default="null" />
			<description>
				Exits [param state] and enters it again, with [param data] as [member State.event_data].
			</description>
		</method>
		<method name="revert_state">
			<return type="bool" />
			<param index="0" name="within" type="StringName" default="&amp;&quot;&quot;" />
			<description>
				Goes back to the previous child of [param within], which is the top level by default. Calling it twice toggles. Returns [code]false[/code] if there is nowhere to go.
			</description>
		</method>
		<method name="save_state">
			<return type="Dictionary" />
			<description>
				Returns the machine's whole state as plain, versioned data that later play does not change: active states, history, timers, cooldowns, waiting events, entry data, its random generator, the positions of its animations, its own blackboard and each [method State._save].
			</description>
		</method>
		<method name="send_event">
			<return type="bool" />
			<param index="0" name="event" type="StringName" />
			<param index="1" name="data" type="Variant" default="null" />
			<description>
				Offers [param event] to the active states, leaves first: to each one's [method State._handle_event], and then to its transitions. A transition with a [member StateTransition.priority] goes ahead of them all. Returns [code]true[/code] if it is handled or queued. See also [method explain_event].
			</description>
		</method>
		<method name="send_event_after">
			<return type="int" />
			<param index="0" name="seconds" type="float" />
			<param index="1" name="event" type="StringName" />
			<param index="2" name="data" type="Variant" default="null" />
			<description>
				Sends [param event] after [param seconds] on the machine's clock. Returns an id for [method cancel_event], or [code]0[/code] if it is refused.
			</description>
		</method>
		<method name="send_event_to">
			<return type="bool" />
			<param index="0" name="receiver" type="Node" />
			<param index="1" name="event" type="StringName" />
			<param index="2" name="data" type="Variant" default="null" />
			<description>
				Sends [param event] to [param receiver], which is a machine or its agent, with this machine's agent as its [member event_sender]. Returns [code]true[/code] if it is handled or queued.
			</description>
		</method>
		<method name="send_event_to_group">
			<return type="int" />
			<param index="0" name="group" type="StringName" />
			<param index="1" name="event" type="StringName" />
			<param index="2" name="data" type="Variant" default="null" />
			<param index="3" name="seconds" type="float" default="0.0" />
			<description>
				Sends [param event] to the machines that are in [param group] or directly under its members. With [param seconds], it waits on this machine's clock, is saved with this machine, and can be withdrawn by passing the result to [method cancel_event].
			</description>
		</method>
		<method name="start">
			<return type="void" />
			<description>
				Enters the initial states. A machine that has run before begins afresh, with no history, stack, timers or cooldowns.
				Every run begins with the same values on the machine's own board: [member initial_values], and over them whatever was set before the first start or in a [method State._setup].
			</description>
		</method>
		<method name="stop">
			<return type="void" />
			<description>
				Exits every active state. Requests are refused until the next [method start].
			</description>
		</method>
		<method name="validate">
			<return type="PackedStringArray" />
			<description>
				Returns every problem with the chart, or an empty array. Hidden transitions and automatic cycles are among them, though they do not stop the machine from starting.
			</description>
		</method>
	</methods>
	<members>
		<member name="agent" type="Node" setter="set_agent" getter="get_agent">
			What the states control. If it is not set, the machine's parent; for a machine under a [State], that state's agent.
		</member>
		<member name="auto_advance" type="bool" setter="set_auto_advance" getter="get_auto_advance" default="true">
			If [code]true[/code], each physics tick calls [method advance]. Otherwise you do. [method State._update] and input go on either way.
		</member>
		<member name="autostart" type="bool" setter="set_autostart" getter="get_autostart" default="true">
			If [code]true[/code], the machine starts once its [member agent] is ready. Otherwise call [method start].
		</member>
		<member name="blackboard" type="StateBlackboard" setter="set_blackboard" getter="get_blackboard">
			The values that states and guards share. Assign one board to several machines to share it among them.
		</member>
		<member name="chart_file" type="String" setter="set_chart_file" getter="get_chart_file" default="&quot;&quot;">
			A [code].scxml[/code] or [code].json[/code] chart to run, in place of child nodes. The JSON may be this addon's or an XState 5 machine's. A [State] child with the name of one of its states gives that state a script and signals.
			[b]Note:[/b] A chart file can call the agent's methods, so it is as trusted as a script.
		</member>
		<member name="choice_seed" type="int" setter="set_choice_seed" getter="get_choice_seed" default="0">
			The seed of the machine's random generator, which serves [member StateTransition.weight] and functions such as [code]randf()[/code] in expressions. It is applied at each start, so the same seed and the same inputs give the same choices. With [code]0[/code], the seed comes from Godot's global generator.
		</member>
		<member name="current_state" type="StringName" setter="" getter="get_current_state">
			The name of the active leaf; the first, when several regions are active. Read-only.
		</member>
		<member name="event_sender" type="Node" setter="" getter="get_event_sender">
			The agent whose machine sent the event being processed, or [code]null[/code].
		</member>
		<member name="follows_outer_machine" type="bool" setter="set_follows_outer_machine" getter="get_follows_outer_machine" default="false">
			For a machine under a [State]. If [code]true[/code], it is offered the outer machine's events before that state is, and the outer [member blackboard] becomes the parent of its own. It is also ticked by the outer machine's ticks, so that machine's [method advance] and [member time_scale] reach it.
		</member>
		<member name="guard_check_interval" type="float" setter="set_guard_check_interval" getter="get_guard_check_interval" default="0.0">
			The seconds between checks of the guards that must be polled, such as those that read the [member agent]. [code]0[/code] is every tick. A crowd's checks are spread evenly over the ticks. Updates, timers and guards that read only the [member blackboard] are not delayed.
		</member>
		<member name="initial_state" type="State" setter="set_initial_state" getter="get_initial_state">
			The state to start in, at any depth. If it is not set, the first child state.
		</member>
		<member name="initial_values" type="Dictionary" setter="set_initial_values" getter="get_initial_values" default="{}">
			Deep-copied into the [member blackboard] on each start. A shared board gains only the keys that it lacks.
		</member>
		<member name="previous_state" type="StringName" setter="" getter="get_previous_state">
			The name of the leaf that was active before [member current_state]. Read-only.
		</member>
		<member name="processed_event" type="StringName" setter="" getter="get_processed_event">
			The name of the event being processed, or an empty name if there is none. For an outcome it is the whole name, such as [code]done.Lost[/code]. Read-only.
		</member>
		<member name="renamed_states" type="Dictionary" setter="set_renamed_states" getter="get_renamed_states" default="{}">
			Old state names mapped to new ones, so that [method load_state] can read a save made before a rename.
		</member>
		<member name="state_animator" type="Node" setter="set_state_animator" getter="get_state_animator">
			The [AnimationPlayer], [AnimatedSprite2D], [AnimatedSprite3D] or [AnimationTree] that plays each state's [member State.state_animation]. A state can choose another with [member State.state_animator]. If it is not set, a machine under a [State] uses that state's.
		</member>
		<member name="sync_state" type="PackedByteArray" setter="set_sync_state" getter="get_sync_state">
			The active states, in a few bytes. Add it to a [MultiplayerSynchronizer]: a peer without authority then runs the hooks, signals and animations for what it is told, and decides nothing itself.
		</member>
		<member name="time_scale" type="float" setter="set_time_scale" getter="get_time_scale" default="1.0">
			How fast time passes for this machine alone, on top of [member Engine.time_scale]. It can be from 0 to 1,000,000; any other value is an error and changes nothing.
		</member>
	</members>
	<signals>
		<signal name="action_requested">
			<param index="0" name="action" type="StringName" />
			<param index="1" name="data" type="Variant" />
			<description>
				Emitted when a [member chart_file] names an action on a transition, an entry or an exit.
			</description>
		</signal>
		<signal name="event_unhandled">
			<param index="0" name="event" type="StringName" />
			<param index="1" name="data" type="Variant" />
			<description>
				Emitted when no state and no transition takes [param event].
			</description>
		</signal>
		<signal name="finished">
			<description>
				Emitted when a top-level final state stops the machine.
			</description>
		</signal>
		<signal name="loaded">
			<description>
				Emitted after [method load_state] has restored a save.
			</description>
		</signal>
		<signal name="state_changed">
			<param index="0" name="from" type="StringName" />
			<param index="1" name="to" type="StringName" />
			<description>
				Emitted last in a transition, once for each region that moved. On start, [param from] is empty.
			</description>
		</signal>
	</signals>
</class>
