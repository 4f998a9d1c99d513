// The files of effects/, as write_library compiles them into a program that has no JSON reader.
#ifndef TESTS_THREADS_LIBRARY_H
#define TESTS_THREADS_LIBRARY_H

#include <favilla/tree.h>

typedef struct library_file {
    const char *path;
    const fv_tree *tree;
} library_file;

/// Effects and palettes. It ends in one with no path.
extern const library_file library_files[];

#endif
