// The first file of a bundle is read as an effect, and as a palette.
#include "fuzz/bundle.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bundle all = unpack_bundle(data, size);
    ledger books = {0};
    fv_json_options options = {allocator_of(&books), bundle_reader(&all)};
    fv_error error = {0};
    fv_effect *effect = fv_effect_load_with(all.files[0].name, &options, &error);
    if (effect) {
        check_round_trip(effect, options.reader);
        check_playing(effect);
    } else {
        check_refusal(&error);
        fv_palette_release(fv_palette_load_with(all.files[0].name, &options, &error));
    }
    fv_effect_release(effect);
    assert_int_equal(books.bytes, 0);
    return 0;
}
