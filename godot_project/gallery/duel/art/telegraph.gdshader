// A danger zone, in metres from the mesh's origin. +Z is the way that the boss faces.
shader_type spatial;
render_mode unshaded, shadows_disabled;

const float FLOOR_RADIUS = 8.3;

uniform float radius = 2.0;
uniform float hole = 0.0;
uniform float arc = 360.0;
uniform float dash = 0.0;
uniform float fill = 0.5;
uniform bool is_striking = false;
uniform vec3 color : source_color = vec3(1.0, 0.2, 0.22);

varying vec2 local;
varying vec2 world;

void vertex() {
	local = VERTEX.xz;
	world = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xz;
}

void fragment() {
	float from_center = length(local - vec2(0.0, clamp(local.y, 0.0, dash)));
	// How far inside the zone this point is.
	float depth = min(radius - from_center, FLOOR_RADIUS - length(world));
	if (hole > 0.0) {
		depth = min(depth, from_center - hole);
	}
	if (arc < 360.0) {
		depth = min(depth, (radians(arc) / 2.0 - abs(atan(local.x, local.y))) * from_center);
	}
	float along = dash > 0.0 ? (local.y + radius) / (dash + 2.0 * radius) : (from_center - hole) / (radius - hole);
	float outline = 1.0 - smoothstep(0.07, 0.1, depth);
	float filled = 1.0 - smoothstep(fill - 0.01, fill, along);
	ALBEDO = is_striking ? vec3(1.0, 0.72, 0.3) : mix(color, vec3(1.0, 0.75, 0.6), outline * 0.6);
	ALPHA = smoothstep(0.0, 0.03, depth) * max(outline, is_striking ? 0.6 : 0.28 + 0.4 * filled);
}
