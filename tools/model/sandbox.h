// Builds something in a child process. assimp aborts, overflows its stack or takes all memory on
// some damaged files, and none of that may end a command that has a window open.
#ifndef FAVILLA_MODEL_SANDBOX_H
#define FAVILLA_MODEL_SANDBOX_H

#include <favilla/base.h>

/// Memory that both processes see at the same address, so that pointers in it stay good.
typedef struct sandbox sandbox;

/// Fills in `result`, which starts as zeroes and may point only to memory from sandbox_take.
typedef bool sandbox_job(sandbox *box, const void *input, void *result, fv_error *error);

/// Returns the job's result of `size` bytes, or NULL. Free it with sandbox_free.
void *sandbox_run(sandbox_job *job, const void *input, size_t size, fv_error *error);

/// NULL is ignored.
void sandbox_free(void *result);

/// Zeroed memory that lasts as long as the result. If none is left the job ends there, and fails.
void *sandbox_take(sandbox *box, size_t count, size_t size);

/// A copy in such memory.
const char *sandbox_text(sandbox *box, const char *text);

#endif
