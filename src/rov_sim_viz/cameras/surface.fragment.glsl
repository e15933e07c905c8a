uniform sampler3D haze;
uniform sampler2D sand, steel;
uniform vec3 haze_scale, haze_offset, sun, sea_from_above;
uniform vec2 eye_xy, grain;
uniform float sunny, wear, bounce;
in vec3 place, facing, paint, ambient, own_place, own_facing;
out vec4 pixel;

#if SHADOWS > 0 || SUN_SHADOW
uniform sampler2DShadow shadow_0, shadow_1, shadow_2;
uniform mat4 shadow_matrix[3];

// Lifted off the surface by about a texel of the map, so that it does not shadow itself.
float unshadowed(sampler2DShadow map, int i, vec3 normal, float texel) {
    vec4 seen = shadow_matrix[i] * vec4(place, 1.0);
    seen += shadow_matrix[i] * vec4(normal * texel * seen.w, 0.0);
    vec3 at = seen.xyz / seen.w;
    float outside = max(step(1.0, max(abs(at.x), abs(at.y))), step(seen.w, 0.0));
    return max(texture(map, 0.5 + 0.5 * at), outside);
}
#endif

vec2 flattened(vec3 at, vec3 normal) {
    vec3 size = abs(normal);
    return size.z > max(size.x, size.y) ? at.xy : vec2(size.x > size.y ? at.y : at.x, at.z);
}

vec3 albedo(inout vec3 normal) {
#if MATERIAL == SAND
    vec2 at = place.xy + eye_xy;
    vec4 fine = texture(sand, at / 4.0), broad = texture(sand, vec2(at.x + at.y, at.y - at.x) / 60.0);
    normal = normalize(normal - vec3((fine.gb - 0.5) * (0.3 + 2.2 * broad.a) + (broad.gb - 0.5) * 0.25, 0.0));
    return paint * fine.r * mix(vec3(1.05, 1.15, 1.1), vec3(2.9, 2.75, 2.6), broad.a);
#elif MATERIAL == TILES
    vec2 at = place.xy + eye_xy, edge = abs(fract(at * 4.0) - 0.5), blur = 4.0 * fwidth(at) + 0.01;
    vec2 joint = clamp((edge - 0.48) / blur + 0.5, 0.0, 1.0) * min(0.04 / blur, 1.0);
    float lane = clamp((0.125 - abs(mod(at.y, 2.0) - 1.125)) * 4.0 / blur.y + 0.5, 0.0, 1.0);
    return mix(paint, vec3(0.01, 0.03, 0.14), lane) * (1.0 - 0.55 * max(joint.x, joint.y));
#else
    vec3 marks = texture(steel, flattened(own_place, own_facing) * 0.33).rgb;
    float rust = smoothstep(0.56, 0.86, marks.r) * wear * wear;
    float growth = smoothstep(0.55, 1.1, marks.b + 0.28 * normal.z) * wear * wear;
    vec3 faded = paint * (1.0 + wear * (1.1 * marks.g - 0.75));
    return mix(mix(faded, vec3(0.26, 0.1, 0.035) * (0.4 + marks.g), 0.85 * rust), vec3(0.2, 0.19, 0.13), 0.8 * growth);
#endif
}

vec3 reflected(float clear) {
    float size = length(facing);
    vec3 normal = facing / max(size, 1e-6), smooth_normal = normal, color = albedo(normal), towards;
    float direct = max(dot(normal, sun), 0.0) / sun.z;
#if SUN_SHADOW
    vec2 ripple = (place.xy + eye_xy - (eye_z + place.z) * sun.xy / sun.z) / 6.0;
    float net = texture(steel, ripple + time * vec2(0.021, 0.008)).a + texture(steel, ripple.yx - time * 0.017).a;
    direct *= unshadowed(shadow_2, 2, smooth_normal, 0.05) * (1.0 + 0.55 * (net - 0.55));
#endif
    vec3 light = ambient * mix(0.44 + normal.z * (0.42 + 0.14 * normal.z), direct, sunny);
    light += bounce * ambient * (1.0 - normal.z);  // from the floor
#if LAMPS > 0
    for (int i = 0; i < LAMPS; i++) {
        vec3 lux = lamp_light(i, place, towards);
        float share = max(dot(normal, towards), 0.0);
#if SHADOWS > 0
        if (i == 0) share *= unshadowed(shadow_0, 0, smooth_normal, 0.014);
#endif
#if SHADOWS > 1
        if (i == 1) share *= unshadowed(shadow_1, 1, smooth_normal, 0.014);
#endif
        light += clear * lux * (0.07 + 0.93 * share);  // the water scatters some into every shadow
    }
#endif
    return size < 0.1 ? paint * exposure : color * light;
}

void main() {
    float range = length(place);
    vec4 water = texture(haze, vec3(gl_FragCoord.xy, sqrt(range)) * haze_scale + haze_offset);
#if MATERIAL == OPEN_WATER
    vec3 seen = eye_z >= 0.0 && place.z > 0.0 ? daylight * vec3(0.55, 0.75, 1.1) : vec3(0.0);
#elif MATERIAL == SURFACE
    // The sky shows within 48 degrees of straight up. Outside that, the surface mirrors the water.
    vec2 at = (place.xy + eye_xy) / 12.0;
    float chop = texture(steel, at + time * vec2(0.02, 0.013)).a + texture(steel, at.yx - time * 0.016).a - 0.55;
    vec3 mirrored = vec3(0.06, 0.26, 0.34) * (1.0 + 0.7 * chop);
    vec3 seen = daylight * mix(mirrored, vec3(1.0, 1.3, 1.5), smoothstep(0.58, 0.74, place.z / range + 0.16 * chop));
#else
    vec3 seen = reflected(water.a);
#endif
    float high = max(eye_z, eye_z + place.z), low = min(eye_z, eye_z + place.z);
    float wet = high <= 0.0 ? range : range * clamp(-low / (high - low + 1e-6), 0.0, 1.0);
#if MATERIAL == OPEN_WATER
    if (eye_z >= 0.0 && place.z <= 0.0) wet = 1000.0;
#endif
    vec3 through = exp(-extinction * wet);
    if (eye_z >= 0.0) water = vec4(sea_from_above * (1.0 - through), 1.0);  // the grid is too coarse for a horizon
    vec3 value = developed(seen * water.a * through + water.rgb);
    uint bits = (uint(gl_FragCoord.x) + 4099u * uint(gl_FragCoord.y) + uint(grain.y)) * 2654435761u;
    bits = (bits ^ (bits >> 15)) * 2246822519u;
    pixel = vec4(value + grain.x * (float(int(bits >> 16)) / 65536.0 - 0.5), 1.0);
}
