// Files that live in memory, for the tests of shaders.
#ifndef FAVILLA_TESTS_MEMORY_FILES_H
#define FAVILLA_TESTS_MEMORY_FILES_H

#include <favilla/shading.h>

/// Quotes its argument, so that GLSL on one line needs no quotes.
#define GLSL(...) #__VA_ARGS__

extern const fv_file_reader memory_reader;

/// How often it has been asked for a file.
extern int memory_reads;

/// These copy the file, and replace any of that name.
void put_memory_bytes(const char *path, const char *bytes, size_t size);
void put_memory_file(const char *path, const char *text);

void clear_memory_files(void);

#endif
