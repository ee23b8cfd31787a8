// The crescent that a sword leaves in the air.
shader_type spatial;
render_mode unshaded, cull_disabled, shadows_disabled;

void fragment() {
	vec2 point = UV * 2.0 - 1.0;
	float outer = 1.0 - smoothstep(0.97, 1.0, length(point));
	float inner = smoothstep(0.85, 1.15, length(point + vec2(0.0, 0.32)));
	ALBEDO = vec3(0.85, 0.97, 1.0);
	ALPHA = outer * inner * smoothstep(0.0, 0.5, point.y);
}
