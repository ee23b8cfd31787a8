<?xml version="1.0" encoding="UTF-8" ?>
<class name="StateMachineTools" inherits="Object">
	<brief_description>
		What the State Machine editor plugin asks of the library.
	</brief_description>
	<description>
		Games have no need of this class. It serves the plugin of the same release, and may change with it.
	</description>
	<methods>
		<method name="arrange" qualifiers="static">
			<return type="Dictionary" />
			<param index="0" name="shapes" type="Dictionary[]" />
			<param index="1" name="arrows" type="Dictionary[]" />
			<description>
				Lays out a picture. A shape has a [code]parent[/code] index, a [code]size[/code], [code]initial[/code] and an optional [code]pin[/code]. An arrow has [code]from[/code], [code]to[/code] and an optional [code]label[/code] size. Returns [code]boxes[/code] and [code]routes[/code] in the same order.
			</description>
		</method>
		<method name="describe" qualifiers="static">
			<return type="Dictionary" />
			<param index="0" name="machine" type="StateMachine" />
			<description>
				Returns the chart of [param machine] as plain data: its [code]states[/code], [code]transitions[/code] and known [code]events[/code], with the problems of each.
			</description>
		</method>
		<method name="describe_chart_of" qualifiers="static">
			<return type="Dictionary" />
			<param index="0" name="node" type="Node" />
			<description>
				As [method describe], for the chart that [param node] is part of. In the editor, that may be a scene whose root is a [State].
			</description>
		</method>
		<method name="find_literals" qualifiers="static">
			<return type="Dictionary[]" />
			<param index="0" name="code" type="String" />
			<description>
				Returns the strings and node paths in a script or a guard. Each has its [code]text[/code], its [code]line[/code], the columns of its [code]start[/code] and [code]end[/code], and a [code]role[/code]: "state", "event", "path" or none. [code]for_self[/code] is true for an argument of one of the script's own methods.
			</description>
		</method>
		<method name="find_state" qualifiers="static">
			<return type="Node" />
			<param index="0" name="from" type="Node" />
			<param index="1" name="name" type="String" />
			<description>
				Returns the state that [param name] means to [param from], which is a machine or a part of one.
			</description>
		</method>
		<method name="get_tick_count" qualifiers="static">
			<return type="int" />
			<param index="0" name="machine" type="StateMachine" />
			<description>
				Returns how many physics ticks have visited [param machine]. The count stands still while it sleeps.
			</description>
		</method>
		<method name="get_warnings" qualifiers="static">
			<return type="PackedStringArray" />
			<param index="0" name="node" type="Node" />
			<description>
				Returns the warnings that the scene tree shows beside [param node].
			</description>
		</method>
		<method name="refresh_warnings" qualifiers="static">
			<return type="void" />
			<param index="0" name="root" type="Node" />
			<description>
				Has the scene tree's warnings worked out again for the machine that [param node] is part of.
			</description>
		</method>
		<method name="start_trial" qualifiers="static">
			<return type="Dictionary" />
			<param index="0" name="node" type="Node" />
			<param index="1" name="values" type="Dictionary" />
			<description>
				Starts the chart that [param node] is part of, with no script and no change to the scene. [param values] replace those that it would start with. Returns its first [code]steps[/code] and its [code]status[/code], or an [code]error[/code].
			</description>
		</method>
		<method name="tell_trial" qualifiers="static">
			<return type="Dictionary" />
			<param index="0" name="command" type="String" />
			<param index="1" name="arguments" type="Array" />
			<description>
				Gives the trial a command: "send_event", "change_state", "set_value", "advance", "skip" or "end". Returns its new [code]steps[/code] and its [code]status[/code].
			</description>
		</method>
	</methods>
</class>
