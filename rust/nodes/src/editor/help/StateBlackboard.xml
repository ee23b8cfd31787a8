<?xml version="1.0" encoding="UTF-8" ?>
<class name="StateBlackboard" inherits="RefCounted">
	<brief_description>
		Named values that states and guards share.
	</brief_description>
	<description>
		Each [StateMachine] has a board of its own, which ages on that machine's clock and is part of its save. Assign one board to several machines to share it: it then ages on physics time and is saved by itself, with [method save_values].
		A key is also a property, as in [code]blackboard.speed = 4[/code], unless it has the name of one of the members below.
		Guards read keys by name. One that reads nothing else is checked only when a value changes.
	</description>
	<methods>
		<method name="erase_value">
			<return type="bool" />
			<param index="0" name="key" type="StringName" />
			<description>
				Removes [param key] from this board. Returns [code]false[/code] if it was not there.
			</description>
		</method>
		<method name="get_value">
			<return type="Variant" />
			<param index="0" name="key" type="StringName" />
			<param index="1" name="default" type="Variant" default="null" />
			<description>
				Returns the value of [param key] here or in a [member parent], or [param default] if there is none.
			</description>
		</method>
		<method name="has_value">
			<return type="bool" />
			<param index="0" name="key" type="StringName" />
			<description>
				Returns [code]true[/code] if [param key] has a value here or in a [member parent].
			</description>
		</method>
		<method name="keys">
			<return type="StringName[]" />
			<description>
				Returns this board's own keys.
			</description>
		</method>
		<method name="load_values">
			<return type="int" enum="Error" />
			<param index="0" name="saved" type="Dictionary" />
			<description>
				Restores what [method save_values] returned. A damaged save gives an error and leaves the board as it was.
			</description>
		</method>
		<method name="save_values">
			<return type="Dictionary" />
			<description>
				Returns this board's values and their lifetimes, as plain, versioned data.
			</description>
		</method>
		<method name="set_value">
			<return type="void" />
			<param index="0" name="key" type="StringName" />
			<param index="1" name="value" type="Variant" />
			<param index="2" name="lifetime" type="float" default="0.0" />
			<description>
				Stores [param value] on this board. With a [param lifetime] above zero, it is erased after that many seconds.
			</description>
		</method>
	</methods>
	<members>
		<member name="parent" type="StateBlackboard" setter="set_parent" getter="get_parent">
			A board that is consulted for keys that this one lacks, such as a squad's or the game's.
		</member>
	</members>
	<signals>
		<signal name="value_changed">
			<param index="0" name="key" type="StringName" />
			<param index="1" name="value" type="Variant" />
			<description>
				Emitted when one of this board's own values changes. [param value] is [code]null[/code] if it was erased or has expired.
			</description>
		</signal>
	</signals>
</class>
