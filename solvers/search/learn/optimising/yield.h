/* What a way of searching has gained of late, for the work that it took. It starts as zeros. */
#pragma once

#include <stdint.h>

typedef struct {
    double gain, work;
} Yield;

static inline void note_turn(Yield *yield, int64_t gain, int64_t work) {
    const double memory = 0.9;
    *yield = (Yield){memory * yield->gain + (double)gain, memory * yield->work + (double)work};
}

static inline double rate_of(Yield yield) { return yield.gain / (yield.work + 1); }
