@tool
## What is written on an arrow.

const Style := preload("style.gd")


static func summary(transition: Dictionary) -> String:
	return " ".join(words_of(transition).map(func(word: Array) -> String: return word[0]))


## The parts of a label, as [text, ink] pairs.
static func words_of(transition: Dictionary) -> Array[Array]:
	var words: Array[Array] = []
	if transition.get("call", "change_state") != "change_state":
		words.append([transition.call, Style.Ink.DIM])
	if not transition.events.is_empty():
		words.append([", ".join(transition.events), Style.Ink.PLAIN])
	if transition.guard:
		words.append(["[%s]" % transition.guard, Style.Ink.GUARD])
	if transition.delay_expression:
		words.append(["after (%s)" % transition.delay_expression, Style.Ink.DELAY])
	elif transition.delay != 0.0:
		words.append(["after %s s" % String.num(transition.delay, 4).trim_suffix(".0"), Style.Ink.DELAY])
	for setting: String in transition.settings:
		words.append([setting, Style.Ink.DELAY])
	if not transition.actions.is_empty():
		words.append(["/ " + ", ".join(transition.actions), Style.Ink.DIM])
	if words.is_empty() and not transition.has("call"):
		words.append(["at once", Style.Ink.DIM])
	return words
