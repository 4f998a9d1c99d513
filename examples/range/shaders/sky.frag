// An evening sky, with the sun in it.
const vec3 LOW = vec3(0.95, 0.4, 0.2);
const vec3 MIDDLE = vec3(0.2, 0.2, 0.38);
const vec3 HIGH = vec3(0.03, 0.07, 0.22);

uniform mat4 view;
uniform mat4 projection;

in vec2 uv;
out vec4 result;

void main() {
    vec2 slope = (2.0 * uv - 1.0) / vec2(projection[0][0], projection[1][1]);
    vec3 direction = normalize(vec3(slope, -1.0) * mat3(view));
    vec3 sky = mix(LOW, MIDDLE, smoothstep(0.05, 0.33, direction.y));
    sky = mix(sky, HIGH, smoothstep(0.2, 0.65, direction.y));

    float nearness = max(dot(direction, to_sun), 0.0);
    float sun = 0.9 * pow(nearness, 40.0) + 2.0 * smoothstep(0.9996, 0.9998, nearness);
    result = vec4(sky + sun * vec3(1.0, 0.55, 0.22), 1.0);
}
