#include "stress/repeat.h"

#include <stdio.h>

static void put(FILE *stream, const char *text, int number) {
    for (; *text; text++) {
        if (*text == '@' || *text == '^') {
            fprintf(stream, "%d", number + (*text == '^'));
        } else {
            fputc(*text == '\'' ? '"' : *text, stream);
        }
    }
}

char *repeat(pattern parts, int count) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    put(stream, parts.start, 0);
    for (int i = 0; i < count; i++) {
        put(stream, i > 0 ? parts.between : "", i);
        put(stream, parts.item, i);
    }
    put(stream, parts.end, count);
    fclose(stream);
    return text;
}
