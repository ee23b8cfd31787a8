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
	</methods>
</class>
