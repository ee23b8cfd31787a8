extends "res://tests/files/chart_case.gd"
## Files that are within the size limit, and still too much.


func test_an_element_with_very_many_attributes_is_refused():
	var attributes := " ".join(range(60000).map(func(index): return 'a%d=""' % index))
	var problems := prepare(scxml('<state id="A" %s/>' % attributes)).validate()
	check_equal(problems.size(), 1)
	check_problem(problems, ["attributes"])


func test_only_the_first_hundred_problems_are_listed():
	for transition in ['<transition target="Gone"/>', '<transition event="a" cond="1 +"/>', "<odd/>"]:
		var problems := prepare(scxml('<state id="A">\n%s</state>' % (transition + "\n").repeat(20000))).validate()
		check_equal(problems.size(), 101, transition)
		check(":2:" in problems[0], problems[0])
		check("more problems" in problems[100], problems[100])
