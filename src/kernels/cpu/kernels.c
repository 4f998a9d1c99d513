// The kernels for one instruction set. The build compiles this file once for each, and names the
// table and the set in FV_KERNELS_NAME and FV_KERNELS_SIMD.
#include "kernels/cpu/advance.h"
#include "kernels/cpu/ribbon.h"
#include "kernels/cpu/spawn.h"
#include "kernels/cpu/storage.h"

const fv_kernels FV_KERNELS_NAME = {
    .simd = FV_KERNELS_SIMD,
    .sample = sample,
    .spawn = spawn,
    .cull = cull,
    .find_deaths = find_deaths,
    .advance = advance,
    .measure = measure,
    .top_speed = top_speed,
    .append = append,
    .restream = restream,
    .rebase = rebase,
    .draw = draw,
    .read_knots = read_knots,
    .draw_ribbon = draw_ribbon,
    .read_lives = read_lives,
    .inspect = inspect,
};
