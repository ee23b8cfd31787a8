// Rings of paving stones, each in its own shade.
shader_type spatial;

const float RING_WIDTH = 1.4;

uniform vec3 dark : source_color = vec3(0.27, 0.29, 0.47);
uniform vec3 light : source_color = vec3(0.34, 0.36, 0.55);
uniform vec3 mortar : source_color = vec3(0.19, 0.2, 0.35);

varying vec2 place;

void vertex() {
	place = VERTEX.xz;
}

void fragment() {
	float outwards = length(place) / RING_WIDTH;
	float ring = floor(outwards);
	float stones = ring * 5.0 + 1.0;
	float around = fract(atan(place.x, place.y) / TAU + ring * 0.37) * stones;
	float to_ring = (0.5 - abs(fract(outwards) - 0.5)) * RING_WIDTH;
	float to_side = (0.5 - abs(fract(around) - 0.5)) * TAU * length(place) / stones;
	float to_joint = ring < 1.0 ? RING_WIDTH - length(place) : min(to_ring, to_side);
	float shade = fract(sin(ring * 17.0 + floor(around) * 5.3) * 91.7);
	ALBEDO = mix(mortar, mix(dark, light, shade), smoothstep(0.015, 0.05, to_joint));
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
}
