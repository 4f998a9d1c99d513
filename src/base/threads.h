// The little that the thread pool needs from the system. C11's threads.h is missing on Windows
// with mingw, and on macOS.
#ifndef FV_BASE_THREADS_H
#define FV_BASE_THREADS_H

#include <stdbool.h>

// Some systems give a thread less than a step needs.
#define FV_THREAD_STACK (1 << 20)

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

typedef HANDLE fv_thread;
typedef SRWLOCK fv_mutex;
typedef CONDITION_VARIABLE fv_condition;
typedef DWORD fv_thread_result;
#define FV_THREAD_CALL WINAPI
#define FV_MUTEX_INIT SRWLOCK_INIT
#define FV_CONDITION_INIT CONDITION_VARIABLE_INIT

static inline bool fv_thread_start(fv_thread *thread, LPTHREAD_START_ROUTINE run, void *context) {
    *thread =
        CreateThread(NULL, FV_THREAD_STACK, run, context, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return *thread != NULL;
}

static inline void fv_thread_join(fv_thread thread) {
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

#define fv_lock AcquireSRWLockExclusive
#define fv_unlock ReleaseSRWLockExclusive
#define fv_wait(condition, mutex) SleepConditionVariableSRW(condition, mutex, INFINITE, 0)
#define fv_wake_one WakeConditionVariable
#define fv_wake_all WakeAllConditionVariable
#define fv_mutex_free(mutex) (void)(mutex)
#define fv_condition_free(condition) (void)(condition)

#else

#include <pthread.h>

typedef pthread_t fv_thread;
typedef pthread_mutex_t fv_mutex;
typedef pthread_cond_t fv_condition;
typedef void *fv_thread_result;
#define FV_THREAD_CALL
#define FV_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#define FV_CONDITION_INIT PTHREAD_COND_INITIALIZER

static inline bool fv_thread_start(fv_thread *thread, void *(*run)(void *), void *context) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    bool has_started = pthread_attr_setstacksize(&attributes, FV_THREAD_STACK) == 0 &&
                       pthread_create(thread, &attributes, run, context) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

static inline void fv_thread_join(fv_thread thread) {
    pthread_join(thread, NULL);
}

#define fv_lock pthread_mutex_lock
#define fv_unlock pthread_mutex_unlock
#define fv_wait pthread_cond_wait
#define fv_wake_one pthread_cond_signal
#define fv_wake_all pthread_cond_broadcast
#define fv_mutex_free pthread_mutex_destroy
#define fv_condition_free pthread_cond_destroy

#endif

#endif
