class_name GameplayRules

enum Team { RED, BLUE }

const MOST_HITS := 3


static func doubled(number):
	return 2 * number
