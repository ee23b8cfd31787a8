extends Node
## The agent of the realistic workloads.

var health: float = 100.0
var distance: float = 0.0
