// Turning sRGB pixels into linear light that is multiplied by alpha.
#include <favilla/shading.h>

void fv_decode_srgb(const uint8_t *source, float *destination, size_t count) {
    float linear[256];
    for (int byte = 0; byte < 256; byte++) {
        linear[byte] = (float)fv_srgb_to_linear(byte / 255.0);
    }
    for (size_t pixel = 0; pixel < 4 * count; pixel += 4) {
        for (size_t channel = 0; channel < 3; channel++) {
            destination[pixel + channel] = linear[source[pixel + channel]];
        }
        destination[pixel + 3] = (float)source[pixel + 3] / 255;
    }
}

void fv_premultiply_srgb(const uint8_t *source, float *destination, size_t count) {
    fv_decode_srgb(source, destination, count);
    for (size_t pixel = 0; pixel < 4 * count; pixel += 4) {
        for (size_t channel = 0; channel < 3; channel++) {
            destination[pixel + channel] *= destination[pixel + 3];
        }
    }
}
