#include "base/text.h"

#include "base/real.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_COMPARED = 40
};

// CSS writes "hard-light" where we write "hard_light".
static int lower(char c) {
    if (c == '-') {
        return '_';
    }
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool fv_starts_with_word(const char *text, const char *prefix) {
    while (*prefix && lower(*text) == lower(*prefix)) {
        text++;
        prefix++;
    }
    return *prefix == '\0';
}

bool fv_same_word(const char *a, const char *b) {
    return fv_starts_with_word(a, b) && a[strlen(b)] == '\0';
}

int fv_find_word(const char *const *words, const char *word) {
    for (int i = 0; words[i]; i++) {
        if (fv_same_word(words[i], word)) {
            return i;
        }
    }
    return -1;
}

// The letters that must be added, dropped, changed or swapped to turn one word into the other.
static int edit_distance(const char *a, const char *b) {
    if (strlen(a) > LONGEST_COMPARED || strlen(b) > LONGEST_COMPARED) {
        return LONGEST_COMPARED;
    }
    int rows = (int)strlen(a);
    int columns = (int)strlen(b);
    int cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int change = cost[i - 1][j - 1] + (lower(a[i - 1]) != lower(b[j - 1]));
            cost[i][j] = fv_smaller(change, fv_smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && lower(a[i - 1]) == lower(b[j - 2]) &&
                lower(a[i - 2]) == lower(b[j - 1])) {
                cost[i][j] = fv_smaller(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[rows][columns];
}

static const char *closest_word(const char *word, const char *const *words) {
    const char *closest = NULL;
    int best = strlen(word) > 4 ? 3 : 2;
    for (int i = 0; words[i]; i++) {
        int distance = edit_distance(word, words[i]);
        if (distance < best) {
            best = distance;
            closest = words[i];
        }
    }
    return closest;
}

fv_hint fv_hint_for(const char *word, const char *const *words) {
    fv_hint hint = {""};
    const char *closest = closest_word(word, words);
    if (closest) {
        (void)snprintf(hint.text, sizeof hint.text, "; did you mean \"%s\"?", closest);
        return hint;
    }
    size_t length = 0;
    for (int i = 0; words[i]; i++) {
        const char *before = i == 0 ? "; expected " : (words[i + 1] ? ", " : " or ");
        size_t room = sizeof hint.text - length;
        if (strlen(before) + strlen(words[i]) + sizeof "\"\", ..." > room) {
            (void)snprintf(hint.text + length, room, ", ...");
            break;
        }
        length += (size_t)snprintf(hint.text + length, room, "%s\"%s\"", before, words[i]);
    }
    return hint;
}

fv_number_text fv_format_number(double number) {
    fv_number_text result = {""};
    (void)snprintf(result.text, sizeof result.text, "%.10g", number);
    char *comma = strchr(result.text, ',');
    if (comma) {
        *comma = '.';
    }
    return result;
}
