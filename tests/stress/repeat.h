#ifndef TESTS_STRESS_REPEAT_H
#define TESTS_STRESS_REPEAT_H

/// A text of any length. In all of it ' stands for ", @ for the number of items before it, and
/// ^ for one more than that.
typedef struct pattern {
    const char *start;
    const char *item;
    const char *between;
    const char *end;
} pattern;

/// The text with that many items. The caller frees it.
char *repeat(pattern parts, int count);

#endif
