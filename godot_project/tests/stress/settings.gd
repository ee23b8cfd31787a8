extends RefCounted
## The suite's stress runs are short. Environment variables make them long, or different.


static func number(variable: String, usual: int) -> int:
	return int(OS.get_environment(variable)) if OS.has_environment(variable) else usual


static func rng() -> RandomNumberGenerator:
	var made := RandomNumberGenerator.new()
	made.seed = number("STRESS_SEED", 1)
	return made
