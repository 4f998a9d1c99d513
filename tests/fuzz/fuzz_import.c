// A bundle is written to an empty folder, and its first file is imported. So the seeds decide which
// importer is fuzzed.
#include "common/scratch.h"
#include "fuzz/bundle.h"
#include "fuzz/fuzz.h"

#include <import.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void check_result(const import_result *result) {
    for (int i = 0; i < result->asset_count; i++) {
        assert_null(strpbrk(result->assets[i].name, "/\\"));
        assert_true(result->assets[i].size > 0);
    }
    for (int i = 0; i < result->note_count; i++) {
        assert_null(strchr(result->notes[i], '\n'));
    }
    check_round_trip(result->effect, fv_disk_reader());
    check_playing(result->effect);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bundle all = unpack_bundle(data, size);
    char start[FV_MAX_PATH + 1];
    assert_non_null(getcwd(start, sizeof start));
    void *scratch;
    assert_int_equal(enter_scratch(&scratch), 0);
    for (int i = 0; i < all.count; i++) {
        put_bytes(all.files[i].name, all.files[i].bytes.data, all.files[i].bytes.size);
    }
    import_result result;
    fv_error error = {0};
    bool is_imported = import_file(all.files[0].name, &result, &error);
    assert_int_equal(leave_scratch(&scratch), 0);
    assert_int_equal(chdir(start), 0);
    if (is_imported) {
        check_result(&result);
    } else {
        check_refusal(&error);
    }
    import_result_free(&result);
    return 0;
}
