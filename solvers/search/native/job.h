/* What a kernel is asked to do, and the kernels there are. */
#ifndef JOB_H
#define JOB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CELLS = 81, TIMED_OUT = -1 };

typedef struct {
    size_t size;
    const uint8_t *puzzles; /* size x 81 values from 0 to 9 */
    int64_t limit;          /* stop each puzzle at this many solutions */
    bool ordered;           /* a second pass: where `counts` is above 1, meet the smallest first */
    double timeout;         /* seconds for each puzzle, or infinity */

    size_t kept;      /* how many solutions of each puzzle to write down */
    uint8_t *grids;   /* size x kept x 81 */
    int64_t *counts;  /* solutions found, or TIMED_OUT */
    int64_t *guesses;

    double (*clock)(void);
    bool (*interrupted)(void *context); /* asked some twenty times a second */
    void *context;
} Job;

/* Each returns false if it was interrupted. They differ only in how many lanes they have. */
bool solve_portable(const Job *job);

#if defined(__x86_64__)
#define HAVE_X86_KERNELS 1
bool solve_avx2(const Job *job);
bool solve_avx512(const Job *job);
#endif

#endif
