// For range and object images, and for shadow maps, which keep only the depth.
#if MATERIAL == LABELS
uniform float object_id;
in vec3 place;
out vec2 label;
#endif

void main() {
#if MATERIAL == LABELS
    label = vec2(length(place), object_id);
#endif
}
