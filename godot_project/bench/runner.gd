extends Node
## The agent of the enemies, and of the realistic workloads.

@export var health: float = 100.0
@export var distance: float = 0.0
