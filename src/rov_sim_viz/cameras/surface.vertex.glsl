uniform mat4 model;
uniform mat3 tint;
in vec3 position, normal, color;
out vec3 place, facing, paint, ambient, own_place, own_facing;

void main() {
    place = (model * vec4(position, 1.0)).xyz;
    facing = mat3(model) * normal;
    paint = clamp(tint * color, 0.0, 1.0);
    ambient = daylight_at(place);
    own_place = position;
    own_facing = normal;
    gl_Position = projection * vec4(place, 1.0);
#if MATERIAL == OPEN_WATER
    gl_Position.z = 0.99999 * gl_Position.w;
#endif
}
