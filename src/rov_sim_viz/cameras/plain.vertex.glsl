uniform mat4 model;
in vec3 position;
out vec3 place;

void main() {
    place = (model * vec4(position, 1.0)).xyz;
    gl_Position = projection * vec4(place, 1.0);
}
