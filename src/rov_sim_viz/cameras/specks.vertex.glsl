uniform vec3 corner, drift;  // of the cube that they fill, which lies ahead; and how far they have gone from it
uniform float side, focal;
in vec4 speck;  // a place in the unit cube, and a size
out vec4 shine;

void main() {
    vec3 wobble = 0.04 * sin(time * (0.3 + 0.5 * speck.zxy) + 40.0 * speck.yzx);
    vec3 place = mod(speck.xyz * side + drift + wobble, side) + corner, towards;
    float range = length(place);
    vec3 light = 0.6 * daylight_at(place);
#if LAMPS > 0
    for (int i = 0; i < LAMPS; i++) light += lamp_light(i, place, towards);
#endif
    // A speck that is smaller than a pixel, or blurred because it is close, is fainter instead.
    float true_px = focal * speck.w / range;
    gl_PointSize = max(true_px + focal * 0.002 / range, 1.6);
    float cover = min(2.2 * true_px * true_px / (gl_PointSize * gl_PointSize), 1.0);
    cover *= (1.0 - smoothstep(0.55 * side, 0.8 * side, range)) * step(eye_z + place.z, 0.0) * smoothstep(0.1, 0.3, range);
    shine = vec4(developed(0.7 * light * exp(-extinction * range)), 0.75 * sqrt(cover));
    gl_Position = projection * vec4(place, 1.0);
}
