// The share of its births that a pool may have, and the count of those that it has lost.
#ifndef FV_PARTICLES_RATION_H
#define FV_PARTICLES_RATION_H

#include <favilla/budget.h>

#include <math.h>

enum {
    FV_THINNING_CAUSES = FV_LOSS_BUDGET + 1
};

/// A page, which a pool has only once it has been rationed or has lost a birth.
typedef struct fv_ration {
    double share;                      ///< From 0 to 1.
    double shares[FV_THINNING_CAUSES]; ///< What is left after each cause in turn.
    double lost[FV_LOSS_COUNT];

    // What it would typically have with no thinning.
    bool is_estimated;
    double lifetime;
    double own_population;   ///< From its rate and its bursts.
    double given_population; ///< From its parents.
    double population_per_speed;
} fv_ration;

/// Counts births that thinning left out, each cause with its part of them.
static inline void fv_count_thinned(fv_ration *ration, double births) {
    double before = 1;
    for (int cause = 0; ration->share < 1 && cause < FV_THINNING_CAUSES; cause++) {
        ration->lost[cause] += births * (before - ration->shares[cause]) / (1 - ration->share);
        before = ration->shares[cause];
    }
}

/// The births that are left. It rounds up, so a burst of one is kept unless nothing is. The ration
/// may be NULL.
static inline int64_t fv_thin_burst(fv_ration *ration, int64_t count) {
    if (!ration) {
        return count;
    }
    int64_t kept = (int64_t)ceil((double)count * ration->share * (1 - 1e-12));
    fv_count_thinned(ration, (double)(count - kept));
    return kept;
}

#endif
