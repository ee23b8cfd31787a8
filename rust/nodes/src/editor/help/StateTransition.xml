<?xml version="1.0" encoding="UTF-8" ?>
<class name="StateTransition" inherits="Node">
	<brief_description>
		A way from one [State] to another.
	</brief_description>
	<description>
		Put it under the state that it leaves. Directly under the [StateMachine], it applies in any state.
		Among the transitions of one state, the first in tree order whose [member guard] holds wins. A child state's transitions come before its parent's.
	</description>
	<members>
		<member name="delay" type="float" setter="set_delay" getter="get_delay" default="0.0">
			Seconds. For an automatic transition, how long its guard must hold. With an [member event], it fires this much later, if the source is still active and the guard still holds.
		</member>
		<member name="event" type="StringName" setter="set_event" getter="get_event" default="&amp;&quot;&quot;">
			The event that triggers it. [code]hit[/code] also matches [code]hit.fire[/code]. [code]done[/code] and [code]failed[/code] mean that the source state itself finished.
			If it is empty, the transition is automatic: it fires as soon as its [member guard] and [member delay] allow.
		</member>
		<member name="guard" type="String" setter="set_guard" getter="get_guard" default="&quot;&quot;">
			An [Expression] that must hold, such as [code]health &gt; 0 and is_on_floor()[/code]. Its names are [code]event_data[/code], [code]time_in_state[/code], [code]In("Name")[/code] and [code]Input[/code], then the blackboard's keys, then the agent's members.
			[code]and[/code] and [code]or[/code] short-circuit. A guard that fails to run counts as false and is reported once.
		</member>
		<member name="guard_callable" type="Callable" setter="set_guard_callable" getter="get_guard_callable">
			A guard in code, which takes no arguments. It must hold as well as [member guard].
		</member>
		<member name="guard_callable_expected" type="bool" setter="set_guard_callable_expected" getter="get_guard_callable_expected" default="false">
			True while there is a [member guard_callable]. A copy of the node gets this but not the Callable, and does not fire until it is given one or this is turned off.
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
