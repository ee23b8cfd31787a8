<?xml version="1.0" encoding="UTF-8" ?>
<class name="StateTransition" inherits="Node">
	<brief_description>
		A way from one [State] to another.
	</brief_description>
	<description>
		Put it under the state that it leaves. Directly under the [StateMachine], it applies in any state.
		Among the transitions of one state, the first in tree order whose [member guard] holds wins. A child state's transitions come before its parent's.
		The inspector's Choice group changes that order, with a [member priority], a [member weight] or a [member cooldown]. Its Expressions group computes those numbers, and the [member delay], while the game runs.
	</description>
	<methods>
		<method name="get_cooldown_left">
			<return type="float" />
			<description>
				Returns the seconds until this transition's [member cooldown] is over, or [code]0.0[/code] if none is running.
			</description>
		</method>
	</methods>
	<members>
		<member name="cooldown" type="float" setter="set_cooldown" getter="get_cooldown" default="0.0">
			Seconds on the machine's clock for which the transition cannot fire again. A cooldown keeps running through changes of state and is saved. Stopping or starting the machine clears it. See also [method get_cooldown_left].
		</member>
		<member name="cooldown_expression" type="String" setter="set_cooldown_expression" getter="get_cooldown_expression" default="&quot;&quot;">
			An expression to use in place of [member cooldown]. It is read when the transition fires, before any state exits, and has the same names as [member guard].
			If it does not give a number of 0 or more, that is reported once and there is no cooldown.
		</member>
		<member name="delay" type="float" setter="set_delay" getter="get_delay" default="0.0">
			Seconds. For an automatic transition, how long its guard must hold. With an [member event], it fires this much later, if the source is still active and the guard still holds.
		</member>
		<member name="delay_expression" type="String" setter="set_delay_expression" getter="get_delay_expression" default="&quot;&quot;">
			An expression to use in place of [member delay]. It is read when the delay starts, and has the same names as [member guard].
			If it does not give a number of 0 or more, that is reported once and the transition does not fire.
		</member>
		<member name="enabled" type="bool" setter="set_enabled" getter="get_enabled" default="true">
			If [code]false[/code], the machine ignores this transition.
		</member>
		<member name="event" type="StringName" setter="set_event" getter="get_event" default="&amp;&quot;&quot;">
			The event that triggers it. [code]hit[/code] also matches [code]hit.fire[/code]. [code]done[/code] and [code]failed[/code] mean that the source state itself finished, and [code]done.Lost[/code] that it did so by reaching the final state [code]Lost[/code].
			If it is empty, the transition is automatic: it fires as soon as its [member guard] and [member delay] allow.
		</member>
		<member name="force" type="bool" setter="set_force" getter="get_force" default="false">
			If [code]true[/code], no state can veto this transition: [method State._can_exit] and [method State._can_enter] are not called. Its guard and its cooldown still apply.
		</member>
		<member name="guard" type="String" setter="set_guard" getter="get_guard" default="&quot;&quot;">
			An [Expression] that must hold, such as [code]health &gt; 0 and is_on_floor()[/code]. A name is looked up first among [code]event_data[/code], [code]event_name[/code], [code]time_in_state[/code], [code]In("Name")[/code] and [code]Input[/code], then on the blackboard, then on the agent. Next come the scripts of the source state, of each state around it and of the machine. Last are autoloads, singletons, classes and global constants.
			[code]and[/code] and [code]or[/code] short-circuit. Random functions such as [code]randf()[/code] use the machine's generator; see [member StateMachine.choice_seed]. A guard that fails to run counts as false and is reported once.
		</member>
		<member name="guard_callable" type="Callable" setter="set_guard_callable" getter="get_guard_callable">
			A guard in code, which takes no arguments. It must hold as well as [member guard].
		</member>
		<member name="guard_callable_expected" type="bool" setter="set_guard_callable_expected" getter="get_guard_callable_expected" default="false">
			True while there is a [member guard_callable]. A copy of the node gets this but not the Callable, and does not fire until it is given one or this is turned off.
		</member>
		<member name="priority" type="float" setter="set_priority" getter="get_priority" default="0.0">
			Of the transitions that could fire, the one with the highest priority does, whichever active state it belongs to. A tie goes to the innermost state, and then to tree order. It cannot be negative.
			With a priority above [code]0.0[/code], the transition gets its event before any [method State._handle_event] or [member State.deferred_events] can.
		</member>
		<member name="priority_expression" type="String" setter="set_priority_expression" getter="get_priority_expression" default="&quot;&quot;">
			An expression to use in place of [member priority], such as a score for utility AI. It is read at each choice in which the guard holds, and has the same names as [member guard].
			If it does not give a number of 0 or more, that is reported once and the transition does not fire.
		</member>
		<member name="reenter" type="bool" setter="set_reenter" getter="get_reenter" default="false">
			If [code]true[/code], the source is always exited, and a target that is active is entered again. Otherwise an active target is left alone, and the source is not exited to reach its own descendant.
		</member>
		<member name="source_name" type="StringName" setter="set_source_name" getter="get_source_name" default="&amp;&quot;&quot;">
			For a transition under the machine: the path of its source, where that state has no node. Set by [method StateMachine.add_transition].
		</member>
		<member name="target" type="State" setter="set_target" getter="get_target">
			The state to go to, at any level of the machine. With none, only [signal taken] is emitted.
		</member>
		<member name="target_name" type="StringName" setter="set_target_name" getter="get_target_name" default="&amp;&quot;&quot;">
			The name of the target, where that state has no node. It is used only if [member target] is not set.
		</member>
		<member name="weight" type="float" setter="set_weight" getter="get_weight" default="0.0">
			Above [code]0.0[/code], it makes the choice random. If this transition would win, the machine draws among those that have the same source and [member priority], have a weight and could fire. Weights of 3 and 1 give chances of 75% and 25%. See also [member StateMachine.choice_seed].
		</member>
		<member name="weight_expression" type="String" setter="set_weight_expression" getter="get_weight_expression" default="&quot;&quot;">
			An expression to use in place of [member weight]. It is read at each choice in which the guard holds, and has the same names as [member guard].
			While it gives 0, the transition does not fire. The same goes for a negative number or another kind of value, which is also reported once.
		</member>
	</members>
	<signals>
		<signal name="taken">
			<param index="0" name="data" type="Variant" />
			<description>
				Emitted when the transition fires, between the exits and the entries, with the event's data.
			</description>
		</signal>
	</signals>
</class>
