#include "base/hash.h"

#include <string.h>

uint64_t fv_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

uint64_t fv_hash_string(uint64_t hash, const char *string) {
    return fv_hash_bytes(hash, string, strlen(string));
}

uint64_t fv_hash_double(uint64_t hash, double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    hash = (hash ^ bits) * UINT64_C(0xbf58476d1ce4e5b9);
    return hash ^ (hash >> 32);
}

uint32_t fv_hash_finish(uint64_t hash) {
    hash = (hash ^ (hash >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    hash = (hash ^ (hash >> 27)) * UINT64_C(0x94d049bb133111eb);
    return (uint32_t)(hash >> 32);
}
