class_name CampScale
## How large the camp is drawn.

const PIXELS_PER_METRE := 32.0
