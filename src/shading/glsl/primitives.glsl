// GLSL's side of the primitives that src/kernels/shared is written in.

#define FV_KERNEL
#define FV_STRUCT(name) struct name
#define FV_UINT(value) uint(value)
#define FV_SPLINE_STARTS 0
#define FV_SPLINE_SCALES 1
#define FV_SPLINE_TERMS 2

#define vfloat float
#define vuint uint
#define vmask bool
#define v_splat float
#define v_splat_uint uint
#define v_bits floatBitsToUint
#define v_from_bits uintBitsToFloat
#define v_from_int(v) float(int(v))
#define v_round roundEven
#define v_round_to_int(v) uint(int(roundEven(v)))
#define v_less(a, b) ((a) < (b))
#define v_select(mask, a, b) ((mask) ? (a) : (b))
#define v_select_uint v_select
#define v_entry(table, row, index) v_lookup(table, row, uint(index))
#define v_count_if(mask, counts) ((counts) + uint(mask))
#define v_min min
#define v_max max
#define v_sqrt sqrt
