#include "sandbox.h"

#include "failure.h"

#include <errno.h>
#include <signal.h>
#include <stdalign.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define RESULT_GIB 1  // Only the pages that are used take memory.
#define WORKING_GIB 4 // Of the child's own.
#define CPU_SECONDS 60
#define GIB ((size_t)1 << 30)

struct sandbox {
    size_t mapped;
    size_t used;
    bool has_ended;
    bool has_succeeded;
    fv_error error;
    alignas(max_align_t) unsigned char memory[];
};

static size_t round_up(size_t size, size_t unit) {
    return (size + unit - 1) / unit * unit;
}

static _Noreturn void end_job(sandbox *box, bool has_succeeded) {
    box->has_succeeded = has_succeeded;
    box->has_ended = true;
    _exit(0);
}

void *sandbox_take(sandbox *box, size_t count, size_t size) {
    if (count > (box->mapped - sizeof *box - box->used) / size) {
        fv_fail(&box->error, FV_ERROR_LIMIT, "it would take over %d GiB of memory", RESULT_GIB);
        end_job(box, false);
    }
    void *taken = box->memory + box->used;
    box->used += round_up(count * size, alignof(max_align_t));
    return taken;
}

const char *sandbox_text(sandbox *box, const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(sandbox_take(box, size, 1), text, size);
}

static void limit_child(void) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){CPU_SECONDS, CPU_SECONDS + 1});
#ifndef SANITIZED // A sanitizer's own tables are far over any useful limit.
    setrlimit(RLIMIT_DATA, &(struct rlimit){WORKING_GIB * GIB, WORKING_GIB * GIB});
#endif
    close(STDERR_FILENO); // The parent gives the one message.
}

static bool wait_for_job(const sandbox *box, pid_t child, fv_error *error) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (box->has_ended) {
        return box->has_succeeded || fv_fail(error, box->error.status, "%s", box->error.message);
    }
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU) {
        return fv_fail(error, FV_ERROR_LIMIT, "reading it takes over %d seconds", CPU_SECONDS);
    }
    return fv_fail(error, FV_ERROR_INVALID, "the file is damaged: assimp crashed on reading it");
}

void *sandbox_run(sandbox_job *job, const void *input, size_t size, fv_error *error) {
    sandbox *box = mmap(NULL, RESULT_GIB * GIB, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (box == MAP_FAILED) {
        fail_memory(error);
        return NULL;
    }
    box->mapped = RESULT_GIB * GIB;
    void *result = sandbox_take(box, 1, size);
    pid_t child = fork();
    if (child == 0) {
        limit_child();
        end_job(box, job(box, input, result, &box->error));
    }
    bool ok = child > 0 ? wait_for_job(box, child, error)
                        : fv_fail(error, FV_ERROR_MEMORY, "cannot start a process to read it: %s",
                                  strerror(errno));
    if (!ok) {
        sandbox_free(result);
        return NULL;
    }
    size_t kept = round_up(sizeof *box + box->used, (size_t)sysconf(_SC_PAGESIZE));
    munmap((char *)box + kept, box->mapped - kept);
    box->mapped = kept;
    return result;
}

void sandbox_free(void *result) {
    if (result) {
        sandbox *box = (sandbox *)((char *)result - offsetof(sandbox, memory));
        munmap(box, box->mapped);
    }
}
