// Fills the layer with the backdrop. It follows ground.glsl.

out vec4 result;

void main() {
    result = vec4(backdrop(), 1.0) * background.a;
}
