extends "res://tests/files/chart_case.gd"
## SCXML charts mean what the standard says. In these, `<do name/>` is short for a `send` to `#_parent`.


func test_events_match_by_whole_words() -> void:
	var machine := _run(
		"""<state id="a.1">
			<transition event="hit.fire burn.*"><do hot/></transition>
			<transition event="hit"><do hit/></transition>
			<transition event="*"><do other/></transition>
		</state>"""
	)
	for event in ["hit", "hit.fire.big", "hitch", "burn", "hit.ice"]:
		machine.send_event(event)
	check_equal(actions, [&"hit", &"hot", &"other", &"hot", &"hit"])
	check_equal(machine.current_state, &"a.1")


func test_raised_events_come_before_sent_ones_and_none_is_dropped() -> void:
	_run(
		"""<state id="a">
			<onentry><send event="sent"/><raise event="raised"/><send event="inner" target="#_internal"/></onentry>
			<transition event="*"><send target="#_parent" event="got"><content expr="_event.name"/></send></transition>
		</state>"""
	)
	check_equal(actions, [[&"got", "raised"], [&"got", "inner"], [&"got", "sent"]])


func test_delayed_events_arrive_in_time_and_can_be_cancelled() -> void:
	var machine := _run(
		"""<state id="a">
			<onentry>
				<send event="late" delay="1.5s"/><send event="soon" delayexpr="'500ms'"/>
				<send event="never" id="x" delay="1s"/><send event="never" id="x" delay="1.2s"/>
			</onentry>
			<transition event="soon"><do soon/><cancel sendid="x"/></transition>
			<transition event="late never" target="b"/>
		</state><final id="b"/>"""
	)
	machine.advance(0.499)
	check_equal(actions, [])
	machine.advance(1.0)
	check_equal([actions, machine.current_state], [[&"soon"], &"a"])
	machine.advance(0.001)
	check_equal([machine.is_running(), machine.current_state], [false, &"b"])


func test_a_transition_is_external_unless_it_says_otherwise() -> void:
	var machine := _run(
		"""<state id="p"><onentry><do in/></onentry><onexit><do out/></onexit>
			<transition event="outer" target="c"/><transition event="inner" type="internal" target="c"/>
			<state id="c"><onentry><do c/></onentry></state>
		</state>"""
	)
	machine.send_event("inner")
	machine.send_event("outer")
	check_equal(actions, [&"in", &"c", &"c", &"out", &"in", &"c"])


func test_a_transition_to_history_exits_only_as_far_as_what_it_stands_for() -> void:
	var machine := _run(
		"""<state id="p">
			<history id="h" type="deep"><transition target="y"/></history>
			<state id="m"><onexit><do left_m/></onexit>
				<state id="x"><transition event="go" target="h"/></state><state id="y"/>
			</state>
		</state>"""
	)
	machine.send_event("go")
	check_equal([actions, machine.current_state], [[], &"y"])


func test_history_runs_its_default_only_the_first_time() -> void:
	var machine := _run(
		"""<state id="away"><transition event="deep" target="d"/><transition event="shallow" target="s"/></state>
		<state id="p"><onentry><do p/></onentry><transition event="leave" target="away"/>
			<history id="d" type="deep"><transition target="y"><do default/></transition></history>
			<history id="s"/>
			<state id="other"/><state id="m"><state id="x"/><state id="y"/></state>
		</state>"""
	)
	var seen := []
	for event in ["deep", "deep", "shallow"]:
		machine.send_event(event)
		seen.append(machine.current_state)
		machine.send_event("leave")
	check_equal(seen, [&"y", &"y", &"x"])
	check_equal(actions, [&"p", &"default", &"p", &"p"])


func test_a_history_with_no_default_goes_to_its_parents_initial_state() -> void:
	var chart := '<state id="p" initial="b"><history id="h"/><state id="a"/><state id="b"/></state>'
	check_equal(_run(chart, 'initial="h"').current_state, &"b")


func test_regions_move_together_and_finish_together() -> void:
	var machine := _run(
		"""<state id="start"><transition event="go" target="a2 b2"/></state>
		<parallel id="p"><transition event="done.state.p" target="end"/>
			<transition event="done.state.a"><do a_done/></transition>
			<state id="a"><state id="a1"/><state id="a2"><transition event="e" target="a3"/></state><final id="a3"/></state>
			<state id="b"><state id="b1"/>
				<state id="b2"><transition event="e" cond="In('a3')" target="b3"/></state><final id="b3"/>
			</state>
		</parallel><state id="end"/>"""
	)
	machine.send_event("go")
	check_equal(leaves(machine), ["a2", "b2"])
	machine.send_event("e")
	check_equal([leaves(machine), actions], [["a3", "b2"], [&"a_done"]])
	machine.send_event("e")
	check_equal(leaves(machine), ["end"])


func test_variables_are_on_the_blackboard() -> void:
	var machine := _run(
		"""<datamodel><data id="x" expr="7"/><data id="half" expr="x / 2"/><data id="list">[1, "a"]</data></datamodel>
		<transition cond="x > 9 &amp;&amp; !In('big')" target="big"/>
		<state id="a"><datamodel><data id="unset"/></datamodel>
			<transition event="e">
				<if cond="x === 1"><do one/><elseif cond="x === 0 || x === 7"/><assign location="x" expr="x + 1"/>
				<else/><do neither/></if>
			</transition>
		</state><state id="big"/>"""
	)
	var board := machine.blackboard
	check_equal([board.get_value("half"), board.get_value("list"), board.has_value("unset")], [3.5, [1, "a"], true])
	machine.send_event("e")
	machine.send_event("e")
	check_equal([board.get_value("x"), actions], [8, [&"neither"]])
	board.set_value("x", 10)
	machine.advance(0.0)
	check_equal(machine.current_state, &"big")


func test_a_transition_with_no_attributes_repeats_until_an_earlier_one_is_taken() -> void:
	var machine := _run(
		"""<datamodel><data id="i" expr="0"/></datamodel>
		<state id="a">
			<transition cond="i === 3" target="b"/><transition><assign location="i" expr="i + 1"/></transition>
		</state><state id="b"/>"""
	)
	check_equal(machine.current_state, &"b")


func test_late_binding_sets_a_variable_on_the_first_entry_only() -> void:
	var machine := _run(
		"""<state id="a"><transition event="e" target="b"/></state>
		<state id="b"><onentry><assign location="x" expr="x + 1"/></onentry><transition event="e" target="a"/>
			<datamodel><data id="x" expr="10"/></datamodel>
		</state>""",
		'binding="late"'
	)
	check_equal(machine.blackboard.get_value("x"), null)
	for step in 3:
		machine.send_event("e")
	check_equal(machine.blackboard.get_value("x"), 12)


func test_events_carry_data_both_ways() -> void:
	var machine := _run(
		"""<datamodel><data id="hp" expr="5"/></datamodel>
		<state id="a">
			<transition event="hit" cond="_event.data.damage > 1">
				<send event="hurt" namelist="hp"><param name="by" expr="_event.data.damage"/></send>
			</transition>
			<transition event="hurt"><send target="#_parent" event="show"><content expr="_event.data"/></send></transition>
		</state>"""
	)
	check(not machine.send_event("hit", {"damage": 1}))
	check(machine.send_event("hit", {"damage": 2}))
	check_equal(actions, [[&"show", {"hp": 5, "by": 2}]])


func test_a_failed_expression_ends_its_block_and_raises_an_error_event() -> void:
	expect_error([".scxml:2", "nothing.here", "null"])
	var machine := _run(
		"""<datamodel><data id="nothing"/></datamodel><state id="a">
			<onentry><assign location="nothing" expr="nothing.here"/><do skipped/></onentry>
			<onentry><log expr="undeclared"/><log expr="new Date()"/><do next_block/></onentry>
			<transition event="error.execution" target="b"/>
		</state><state id="b"/>"""
	)
	check_equal([actions, machine.current_state], [[&"next_block"], &"b"])


func test_a_missing_part_of_an_events_data_is_undefined() -> void:
	var machine := _run(
		"""<datamodel><data id="last" expr="1"/></datamodel>
		<state id="a">
			<transition event="hit" cond="_event.data.hp &lt;= 0"><do dead/></transition>
			<transition event="hit"><assign location="last" expr="_event.data.hp"/>
				<if cond="last &lt;= 0"><do dead/><elseif cond="last === undefined"/><do unknown/></if>
			</transition>
		</state>"""
	)
	for data in [{}, {"hp": 1}, {"hp": 0}]:
		machine.send_event("hit", data)
	check_equal(actions, [&"unknown", &"dead"])


func test_a_charts_own_variables_come_before_built_in_names() -> void:
	var names := ["event_name", "event_data", "time_in_state", "Input", "Math", "window"]
	var data := "".join(names.map(func(id): return '<data id="%s" expr="\'my %s\'"/>' % [id, id]))
	var machine := _run(
		(
			"""<datamodel>%s</datamodel><state id="a"><transition event="e">
				<send target="#_parent" event="got"><content expr="[%s, Math.length, _event.name, _event.data]"/></send>
			</transition></state>"""
			% [data, ", ".join(names)]
		)
	)
	check_equal(machine.validate(), PackedStringArray())
	machine.send_event("e", 5)
	check_equal(actions, [[&"got", names.map(func(id): return "my " + id) + [7, "e", 5]]])

	actions.clear()
	var entry := {"action": "got", "expr": "[time_in_state, Input]"}
	run(json({"data": {"time_in_state": "a", "Input": "b"}, "states": {"A": {"on_enter": entry}}}))
	check_equal(actions, [[&"got", ["a", "b"]]])


func test_late_variables_with_like_names_are_both_set() -> void:
	var data := '<datamodel><data id="a_b" expr="1"/><data id="a$b" expr="2"/></datamodel>'
	var board := _run('<state id="a">%s</state>' % data, 'binding="late"').blackboard
	check_equal([board.get_value("a_b"), board.get_value("a$b")], [1, 2])


func test_a_chart_for_another_data_model_runs() -> void:
	var machine := _run(
		"""<datamodel><data id="n" expr="0"/></datamodel>
		<state id="Shut"><transition event="e" cond="n" target="Open"/></state>
		<state id="Open"><transition event="e" cond="In(Open)"><do still/></transition></state>""",
		'datamodel="lua"'
	)
	machine.send_event("e")
	machine.send_event("e")
	check_equal([machine.current_state, actions], [&"Open", [&"still"]], "0 is true in Lua")


func _run(body: String, attributes := "") -> StateMachine:
	var full := RegEx.create_from_string("<do (\\w+)/>").sub(body, '<send target="#_parent" event="$1"/>', true)
	return run(scxml(full, attributes))
