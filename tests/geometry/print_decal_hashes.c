// Prints a hash for each of many random decals, so that builds can be compared.
#include "geometry/meshes.h"

#include <inttypes.h>
#include <stdio.h>

int main(void) {
    for (uint64_t seed = 0; seed < 100; seed++) {
        printf("%016" PRIx64 "\n", hash_random_decal(seed));
    }
    return 0;
}
