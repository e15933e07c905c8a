in vec4 shine;
out vec4 pixel;

void main() {
    pixel = vec4(shine.rgb * shine.a * (1.0 - smoothstep(0.15, 0.62, length(gl_PointCoord - 0.5))), 0.0);
}
