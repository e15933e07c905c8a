// Positions are in the world's axes, measured from the camera. Light is in lux.
uniform mat4 projection;
uniform vec3 extinction, fading, exposure;
uniform float eye_z, daylight, time;

#if LAMPS > 0
uniform vec3 lamp_position[LAMPS], lamp_candela[LAMPS];
uniform vec4 lamp_axis[LAMPS];  // and its focus

vec3 lamp_light(int i, vec3 place, out vec3 towards) {
    vec3 ray = lamp_position[i] - place;
    float squared = dot(ray, ray), inverse = inversesqrt(squared);
    towards = ray * inverse;
    float aside = -lamp_axis[i].w * (dot(towards, lamp_axis[i].xyz) + 1.0);
    float wet = squared * inverse * step(eye_z + lamp_position[i].z, 0.0);
    return lamp_candela[i] * exp(aside - fading * wet) / (squared + 0.1);
}
#endif

vec3 daylight_at(vec3 place) {
    vec3 lux = daylight * exp(fading * min(eye_z + place.z, 0.0));
    return vec3(lux.r, mix(lux.g, lux.b, BLUE_IN_GREEN), lux.b);
}

// Linear up to 0.6, then a shoulder, then a gamma of 2.2.
vec3 developed(vec3 lux) {
    vec3 value = max(lux / exposure, 1e-6), over = max(value - 0.6, 0.0);
    return pow(min(value, 0.6) + over / (1.0 + 2.5 * over), vec3(1.0 / 2.2));
}
