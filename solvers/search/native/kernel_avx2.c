/* Eight lanes, for processors with AVX2. */
#include "job.h"

#ifdef HAVE_X86_KERNELS
#include <immintrin.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2,popcnt"))), apply_to = function)
#else
#pragma GCC target("avx2,bmi,bmi2,popcnt")
#endif

#define LANES 8
#define SOLVE solve_avx2
#include "search.h"

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
