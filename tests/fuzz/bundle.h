// Several files in one input. A line "==> NAME" starts the next.
#ifndef TESTS_FUZZ_BUNDLE_H
#define TESTS_FUZZ_BUNDLE_H

#include <favilla/reader.h>

enum {
    BUNDLE_FILES = 12,
    BUNDLE_NAME = 48
};

typedef struct bundled_file {
    char name[BUNDLE_NAME]; ///< Letters, digits, '_' and '.', with a letter first.
    fv_bytes bytes;
} bundled_file;

typedef struct bundle {
    bundled_file files[BUNDLE_FILES];
    int count; ///< At least 1.
} bundle;

/// It points into `data`. An input that does not start with a name starts with a file "main".
bundle unpack_bundle(const uint8_t *data, size_t size);

/// Finds files by the last part of their path. It gives out exact copies, so that
/// AddressSanitizer sees a read past the end of one.
fv_file_reader bundle_reader(bundle *all);

#endif
