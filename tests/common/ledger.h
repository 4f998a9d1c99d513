// An allocator that counts, and can fail once. Any thread may use it.
#ifndef FAVILLA_TESTS_LEDGER_H
#define FAVILLA_TESTS_LEDGER_H

#include <favilla/base.h>

#include <stdatomic.h>

typedef struct ledger {
    atomic_long allocations;
    long fail_at;        ///< The number of the allocation to fail, from 1; or 0.
    atomic_size_t bytes; ///< Not yet released.
} ledger;

fv_allocator allocator_of(ledger *books);

#endif
