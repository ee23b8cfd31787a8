extends "res://tests/kit/chart_case.gd"
## Final states, `finish_state`, `done`, `failed` and `last_result`.


func test_the_chart_decides_what_follows_an_outcome():
	for row in [[true, "Won", State.RESULT_SUCCESS], [false, "Lost", State.RESULT_FAILED]]:
		build("Try Won Lost")
		route("Try", "Won", "done")
		route("Try", "Lost", "failed")
		begin()
		on("Try", "exit", func(): note(state("Try").last_result == row[2]))
		state("Try").finish_state(row[0])
		check_journal("-Try true +" + row[1])
		check_equal(state("Try").last_result, row[2])


func test_leaving_without_an_outcome_is_cancelled_and_entering_clears_it():
	run("A B")
	check_equal(state("A").last_result, State.RESULT_NONE)
	on("A", "exit", func(): note(state("A").last_result == State.RESULT_CANCELLED))
	machine.change_state("B")
	check_journal("-A true +B")
	check_equal(state("A").last_result, State.RESULT_CANCELLED)
	machine.change_state("A")
	check_equal(state("A").last_result, State.RESULT_NONE)


func test_done_means_the_source_itself():
	build("P(A B) C")
	route("P", "C", "done")
	begin()
	state("A").finish_state()
	check_journal("", "nothing listens to A, so it stays")
	check_equal(state("A").last_result, State.RESULT_SUCCESS)
	state("P").finish_state()
	check_journal("-A -P +C")


func test_one_regions_outcome_does_not_move_another():
	build("P:parallel(L(L1 L2) R(R1 R2))")
	route("L1", "L2", "done")
	route("R1", "R2", "done")
	begin()
	state("R1").finish_state()
	check_journal("-R1 +R2")


func test_finishing_in_enter_waits_for_the_transition():
	build("A B(B1) C")
	route("B", "C", "done")
	begin()
	on("B", "enter", state("B").finish_state)
	machine.change_state("B")
	check_journal("-A +B +B1 -B1 -B +C")


func test_a_final_child_counts_as_done():
	build("Outer(Job(Work End:final) Next) Far")
	route("Job", "Next", "done")
	route("Outer", "Far", "done")
	begin()
	machine.change_state("End")
	check_journal("-Work +End -End -Job +Next")
	check_equal(state("Job").last_result, State.RESULT_SUCCESS)


func test_a_parallel_state_is_done_when_every_region_is():
	build("P:parallel(L(L1 LEnd:final) R(R1 REnd:final)) Next")
	route("P", "Next", "done")
	begin()
	machine.change_state("LEnd")
	check_journal("-L1 +LEnd")
	machine.change_state("REnd")
	check_journal("-R1 +REnd -REnd -R -LEnd -L -P +Next")


func test_a_leafs_first_outcome_wins():
	build("Try Won Lost", FullProbe)
	route("Try", "Won", "done")
	route("Try", "Lost", "failed")
	begin()
	on("Try", "physics", in_turn([state("Try").finish_state.bind(false), state("Try").finish_state.bind(true)]))
	ticks(1)
	check_journal("-Try +Lost")
	check_equal(state("Try").last_result, State.RESULT_FAILED)


func test_a_change_asked_before_an_outcome_wins():
	build("Try Won Fled", FullProbe)
	route("Try", "Won", "done")
	begin()
	on("Try", "physics", in_turn([state("Try").change_state.bind("Fled"), state("Try").finish_state]))
	ticks(1)
	check_journal("-Try +Fled")
