<?xml version="1.0" encoding="UTF-8" ?>
<class name="State" inherits="Node">
	<brief_description>
		One state of a [StateMachine].
	</brief_description>
	<description>
		Put it under a [StateMachine] or under another state, attach a script, and override the hooks that you need: most often [method _enter], [method _physics_update] and [method _exit].
		Do not use [method Node._process] or [method Node._physics_process] here: they also run while the state is inactive.
		Child states make it a compound state, and [StateTransition] children are its ways out. A [StateMachine] child starts and stops with it. Other kinds of node are left alone.
	</description>
	<methods>
		<method name="_can_enter" qualifiers="virtual">
			<return type="bool" />
			<description>
				Return [code]false[/code] to refuse whatever would enter this state, as a failed guard does. [member StateTransition.force] and [method StateMachine.force_state_change] do not ask.
			</description>
		</method>
		<method name="_can_exit" qualifiers="virtual">
			<return type="bool" />
			<description>
				Return [code]false[/code] to refuse whatever would exit this state, as a failed guard does. [member StateTransition.force] and [method StateMachine.force_state_change] do not ask.
			</description>
		</method>
		<method name="_enter" qualifiers="virtual">
			<return type="void" />
			<description>
				Called when the state becomes active, after its parent's [method _enter].
			</description>
		</method>
		<method name="_exit" qualifiers="virtual">
			<return type="void" />
			<description>
				Called when the state stops being active, before its parent's [method _exit].
			</description>
		</method>
		<method name="_handle_event" qualifiers="virtual">
			<return type="bool" />
			<param index="0" name="event" type="StringName" />
			<param index="1" name="data" type="Variant" />
			<description>
				Asked about each event before this state's transitions are, unless one with a [member StateTransition.priority] takes it first. Return [code]true[/code] to consume it.
			</description>
		</method>
		<method name="_handle_input" qualifiers="virtual">
			<return type="void" />
			<param index="0" name="event" type="InputEvent" />
			<description>
				Called with unhandled input while the state is active, leaves first. Input goes no further once it is marked as handled or a change is requested.
			</description>
		</method>
		<method name="_load" qualifiers="virtual">
			<return type="void" />
			<param index="0" name="saved" type="Variant" />
			<description>
				Called by [method StateMachine.load_state] with what [method _save] returned.
			</description>
		</method>
		<method name="_physics_update" qualifiers="virtual">
			<return type="void" />
			<param index="0" name="delta" type="float" />
			<description>
				Called on each physics tick, or each [method StateMachine.advance], while the state is active, parents first. A state that a timer or a guard enters is updated in that same tick.
			</description>
		</method>
		<method name="_resume" qualifiers="virtual">
			<return type="void" />
			<description>
				Called on each active state after a load that ran no hooks. Set up [method listen_in_state], [method finish_state_on] and [method wait_in_state] again here.
			</description>
		</method>
		<method name="_save" qualifiers="virtual">
			<return type="Variant" />
			<description>
				Return this state's own part of [method StateMachine.save_state], as plain data.
			</description>
		</method>
		<method name="_setup" qualifiers="virtual">
			<return type="void" />
			<description>
				Called once, before any state of the machine is entered. Keep a typed copy of [member agent] here.
			</description>
		</method>
		<method name="_update" qualifiers="virtual">
			<return type="void" />
			<param index="0" name="delta" type="float" />
			<description>
				Called on each frame while the state is active, parents first.
			</description>
		</method>
		<method name="change_state">
			<return type="bool" />
			<param index="0" name="state" type="StringName" />
			<param index="1" name="data" type="Variant" default="null" />
			<description>
				Like [method StateMachine.change_state], but a name means the nearest match. It is dropped if this state has exited by the time it would run.
			</description>
		</method>
		<method name="finish_state">
			<return type="void" />
			<param index="0" name="success" type="bool" default="true" />
			<description>
				Reports an outcome and lets the chart decide what follows: this state's transitions get the event [code]done[/code], or [code]failed[/code] if [param success] is [code]false[/code].
			</description>
		</method>
		<method name="finish_state_on">
			<return type="void" />
			<param index="0" name="source" type="Signal" />
			<description>
				Calls [method finish_state] with [code]true[/code] when [param source] is next emitted, unless this state has exited by then.
			</description>
		</method>
		<method name="is_active">
			<return type="bool" />
			<description>
				Returns [code]true[/code] from the start of [method _enter] until the state has exited.
			</description>
		</method>
		<method name="listen_in_state">
			<return type="void" />
			<param index="0" name="source" type="Signal" />
			<param index="1" name="event" type="StringName" />
			<description>
				Turns each emission of a signal into [param event], until this state exits.
			</description>
		</method>
		<method name="pop_state">
			<return type="bool" />
			<description>
				Like [method StateMachine.pop_state]. It is dropped if this state has exited by the time it would run.
			</description>
		</method>
		<method name="push_state">
			<return type="bool" />
			<param index="0" name="state" type="StringName" />
			<param index="1" name="data" type="Variant" default="null" />
			<description>
				Like [method StateMachine.push_state], but a name means the nearest match. It is dropped if this state has exited by the time it would run.
			</description>
		</method>
		<method name="revert_state">
			<return type="bool" />
			<param index="0" name="within" type="StringName" default="&amp;&quot;&quot;" />
			<description>
				Like [method StateMachine.revert_state], but among this state's siblings by default. It is dropped if this state has exited by the time it would run.
			</description>
		</method>
		<method name="send_event">
			<return type="bool" />
			<param index="0" name="event" type="StringName" />
			<param index="1" name="data" type="Variant" default="null" />
			<description>
				Sends an event to this state's machine. See [method StateMachine.send_event].
			</description>
		</method>
		<method name="wait_in_state">
			<return type="Signal" />
			<param index="0" name="seconds" type="Variant" />
			<description>
				Use with [code]await[/code]. [param seconds] is either a time to wait on the machine's clock, or a [Signal] to wait for. If the state exits first, the waiting function never resumes.
				For a signal, the [code]await[/code] gives its argument, an [Array] if it has several, or [code]null[/code] if it has none.
			</description>
		</method>
	</methods>
	<members>
		<member name="agent" type="Node" setter="" getter="get_state_agent">
			What the machine controls. See [member StateMachine.agent].
		</member>
		<member name="blackboard" type="StateBlackboard" setter="" getter="get_state_blackboard">
			The machine's [member StateMachine.blackboard].
		</member>
		<member name="deferred_events" type="PackedStringArray" setter="set_deferred_events" getter="get_deferred_events" default="PackedStringArray()">
			Events that are held while this state is active, and delivered after it exits.
		</member>
		<member name="event_data" type="Variant" setter="" getter="get_event_data">
			What came with the request or event being processed. After an [code]await[/code], use [member state_entry_data].
		</member>
		<member name="finish_with_animation" type="bool" setter="set_finish_with_animation" getter="get_finish_with_animation" default="false">
			If [code]true[/code], the end of [member state_animation] calls [method finish_state] with [code]true[/code], so a transition on [code]done[/code] can follow it. The animation must not loop.
		</member>
		<member name="initial_state" type="State" setter="set_initial_state" getter="get_initial_state">
			The descendant to start in. If it is not set, the first child state. On a history state, where to go the first time; by default, its first sibling that is no history state.
		</member>
		<member name="last_result" type="int" setter="" getter="get_last_result">
			How this state's last visit ended. See [method finish_state].
		</member>
		<member name="machine" type="StateMachine" setter="" getter="get_state_machine">
			The machine that this state is part of.
		</member>
		<member name="rust_type" type="String" setter="set_rust_type" getter="get_rust_type" default="&quot;&quot;">
			The Rust type that runs this state, among those that the project's library registers. The list shows those that suit the agent. Where two share a name, write more of it, as in [code]air.Idle[/code].
			The type's fields that are marked [code]#[tune][/code] become properties of this node.
		</member>
		<member name="state_animation" type="StringName" setter="set_state_animation" getter="get_state_animation" default="&amp;&quot;&quot;">
			The animation to play when this state is entered, just before [method _enter]. It plays on the nearest [member state_animator]. For an [AnimationTree], it is the node of the tree's state machine to travel to, or a path such as [code]Ground/Run[/code].
		</member>
		<member name="state_animator" type="Node" setter="set_state_animator" getter="get_state_animator">
			The node that plays [member state_animation] for this state and the states inside it. If it is not set, that of the nearest state around this one, or else [member StateMachine.state_animator]. Set it on parallel regions to animate them separately.
		</member>
		<member name="state_entry_data" type="Variant" setter="" getter="get_state_entry_data">
			The data that this state was entered with, or [code]null[/code] while it is inactive. Unlike [member event_data], it stays the same for the whole visit. [method pop_state] and [method StateMachine.load_state] bring it back, though a save leaves out data that holds an object. Read-only.
		</member>
		<member name="state_entry_reason" type="int" setter="" getter="get_state_entry_reason">
			How this state became active: [constant STATE_ENTRY_NEW], [constant STATE_ENTRY_POPPED] or [constant STATE_ENTRY_LOADED]. Check it in [method _enter] before doing something that must happen only once, such as launching a jump. Read-only.
		</member>
		<member name="state_kind" type="int" setter="set_state_kind" getter="get_state_kind" default="0">
			What the state does with its children.
		</member>
		<member name="time_in_state" type="float" setter="" getter="get_time_in_state">
			Seconds on the machine's clock since this state was entered.
		</member>
	</members>
	<signals>
		<signal name="entered">
			<description>
				Emitted after [method _enter].
			</description>
		</signal>
		<signal name="exited">
			<description>
				Emitted after [method _exit].
			</description>
		</signal>
	</signals>
	<constants>
		<constant name="KIND_NORMAL" value="0">
			A leaf, or, if it has child states, a state in which one of them is active at a time.
		</constant>
		<constant name="KIND_PARALLEL" value="1">
			All of its child states are active at once, as regions.
		</constant>
		<constant name="KIND_FINAL" value="2">
			Entering it finishes its parent, whose transitions get the event [code]done[/code]. They can tell final states apart by name, as in [code]done.Lost[/code]. At the top level it stops the machine.
		</constant>
		<constant name="KIND_SHALLOW_HISTORY" value="3">
			Never active itself: it stands for the child that its parent was last in. Placed first, it makes its parent always resume.
		</constant>
		<constant name="KIND_DEEP_HISTORY" value="4">
			Like [constant KIND_SHALLOW_HISTORY], but it stands for the very leaves that its parent was last in.
		</constant>
		<constant name="RESULT_NONE" value="0">
			The state has no outcome yet.
		</constant>
		<constant name="RESULT_SUCCESS" value="1">
			The state called [method finish_state] with [code]true[/code].
		</constant>
		<constant name="RESULT_FAILED" value="2">
			The state called [method finish_state] with [code]false[/code].
		</constant>
		<constant name="RESULT_CANCELLED" value="3">
			The state was left without calling [method finish_state].
		</constant>
		<constant name="STATE_ENTRY_NEW" value="0">
			The state was entered by a start, a change, a push or a transition.
		</constant>
		<constant name="STATE_ENTRY_POPPED" value="1">
			[method pop_state] came back to the state.
		</constant>
		<constant name="STATE_ENTRY_LOADED" value="2">
			[method StateMachine.load_state] made the state active.
		</constant>
	</constants>
</class>
