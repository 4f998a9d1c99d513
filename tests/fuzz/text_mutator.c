// Changes whole numbers, words and lines, which gets past a parser far more often than changing
// bytes does. The words come from the input itself, and from the file that -dict names.
#include "common/scratch.h"
#include "core/random_effect.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(const int *argc, char ***argv);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);

static const char numbers[] = "0 1 2 3 4 5 6 7 8 16 17 64 255 256 257 360 4096 65535 65536 1000000 "
                              "2147483647 2147483648 4294967296 9223372036854775807 -1 -2 -0.0 "
                              "0.5 0.999999 1e-9 1e-30 1e-45 1e-320 1e7 1e9 -1e9 3e38 1e308 "
                              "inf nan Infinity";

static char *dictionary;

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    for (int i = 1; i < *argc; i++) {
        if (strncmp((*argv)[i], "-dict=", 6) == 0) {
            dictionary = get_file((*argv)[i] + 6);
        }
    }
    return 0;
}

typedef struct piece {
    const char *start;
    size_t length;
} piece;

typedef bool letter_test(unsigned char letter);

static bool is_of_number(unsigned char letter) {
    return isdigit(letter) || letter == '.' || letter == '-';
}

static bool is_of_word(unsigned char letter) {
    return isalnum(letter) || letter == '_';
}

static bool is_of_line(unsigned char letter) {
    return letter != '\n';
}

static bool is_not_space(unsigned char letter) {
    return letter != ' ';
}

// A whole run of such letters, from a random place. It is empty if there is none after that.
static piece pick(dice *d, piece text, letter_test *belongs) {
    size_t first = (size_t)roll_below(d, (int)text.length);
    while (first < text.length && !belongs(text.start[first])) {
        first++;
    }
    size_t last = first;
    while (last < text.length && belongs(text.start[last])) {
        last++;
    }
    while (first > 0 && belongs(text.start[first - 1])) {
        first--;
    }
    return (piece){text.start + first, last - first};
}

static piece whole(const char *text) {
    return (piece){text, strlen(text)};
}

typedef struct edit {
    piece old;
    piece new;
} edit;

// Copies a line to before another, or else removes it.
static edit move_line(dice *d, piece text, bool is_copied) {
    piece line = pick(d, text, is_of_line);
    line.length += line.start + line.length < text.start + text.length;
    if (is_copied) {
        return (edit){{pick(d, text, is_of_line).start, 0}, line};
    }
    return (edit){line, whole("")};
}

static edit roll_edit(dice *d, piece text) {
    int kind = roll_below(d, 8);
    edit change;
    if (kind < 4) {
        change.old = pick(d, text, is_of_number);
        change.new =
            kind == 0 ? pick(d, text, is_of_number) : pick(d, whole(numbers), is_not_space);
    } else if (kind < 6) {
        change.old = pick(d, text, is_of_word);
        change.new = pick(d, kind == 4 && dictionary ? whole(dictionary) : text, is_of_word);
    } else {
        change = move_line(d, text, kind == 6);
    }
    return change;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    dice d = {seed};
    if (size == 0 || roll_below(&d, 5) == 0) {
        return LLVMFuzzerMutate(data, size, capacity);
    }
    char *before = memcpy(malloc(size), data, size);
    edit change = roll_edit(&d, (piece){before, size});
    size_t place = (size_t)(change.old.start - before);
    size_t rest = size - place - change.old.length;
    size_t new_size = place + change.new.length + rest;
    bool fits = new_size > 0 && new_size <= capacity;
    if (fits) {
        memcpy(data + place, change.new.start, change.new.length);
        memcpy(data + new_size - rest, before + size - rest, rest);
    }
    free(before);
    return fits ? new_size : size;
}
