// What the fuzzers share. A failed assertion aborts, and libFuzzer then saves the input.
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "core/support.h"

/// Each fuzzer defines this.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/// The error must have a status, and a message of one line.
void check_refusal(const fv_error *error);

/// A small world, with the same kernels on nearly every machine so that runs repeat.
fv_world_def fuzz_world_def(ledger *books);

/// The effect's text must load as the same effect. `reader` finds its palettes.
void check_round_trip(const fv_effect *effect, fv_file_reader reader);

/// The effect must play and draw, with the same bits in the scalar kernels as in wide ones.
void check_playing(fv_effect *effect);

#endif
