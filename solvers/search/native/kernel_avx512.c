/* Sixteen lanes, for processors with AVX-512. */
#include "job.h"

#ifdef HAVE_X86_KERNELS
#include <immintrin.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512bw,avx512vl,avx512dq,bmi,bmi2,popcnt"))), apply_to = function)
#else
#pragma GCC target("avx512f,avx512bw,avx512vl,avx512dq,bmi,bmi2,popcnt")
#endif

#define LANES 16
#define SOLVE solve_avx512
#include "search.h"

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
