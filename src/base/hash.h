// Hashes with the same bits on every platform. Random numbers come from them, so they never change.
#ifndef FV_BASE_HASH_H
#define FV_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

#define FV_HASH_START UINT64_C(0xcbf29ce484222325)

/// Continues an FNV-1a hash.
uint64_t fv_hash_bytes(uint64_t hash, const void *bytes, size_t size);
uint64_t fv_hash_string(uint64_t hash, const char *string);

/// Continues a hash with a number's bits, a whole word at a time.
uint64_t fv_hash_double(uint64_t hash, double number);

/// Folds a hash to 32 well-mixed bits.
uint32_t fv_hash_finish(uint64_t hash);

/// Adds a whole word to a hash at once.
static inline uint64_t fv_mix_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

#endif
