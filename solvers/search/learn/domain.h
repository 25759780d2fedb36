/* The values that a variable may take. A *position* is an index into them, in ascending order. */
#pragma once

#include "arena.h"

typedef struct {
    int64_t least, most, size;
    const int64_t *listed; /* all the values, or NULL if they are evenly spaced */
    int64_t step;          /* the space between them, if they are not listed */
} Domain;

static inline Domain range_of(int64_t least, int64_t most) {
    return (Domain){least, most, most - least + 1, NULL, 1};
}

/* The values must be in ascending order, and there must be one at least. They are not copied. */
static inline Domain list_of(const int64_t *values, int64_t size) {
    return (Domain){values[0], values[size - 1], size, values, 0};
}

static inline bool has_gaps(Domain domain) { return domain.most - domain.least >= domain.size; }

static inline int64_t value_at(Domain domain, int64_t position) {
    return domain.listed ? domain.listed[position] : domain.least + position * domain.step;
}

/* The position of the highest value that is at most `value`, or -1. */
static inline int64_t position_at_most(Domain domain, int64_t value) {
    if (value < domain.least) return -1;
    if (value >= domain.most) return domain.size - 1;
    if (!has_gaps(domain)) return value - domain.least;
    if (!domain.listed) return (value - domain.least) / domain.step;
    const int64_t *first = domain.listed;
    for (int64_t size = domain.size, half; size > 1; size -= half)
        first += first[half = size / 2] <= value ? half : 0;
    return first - domain.listed;
}

/* The position of a value, or -1 if the domain lacks it. */
static inline int64_t position_of(Domain domain, int64_t value) {
    int64_t position = position_at_most(domain, value);
    return position >= 0 && value_at(domain, position) == value ? position : -1;
}

static inline bool has_value(Domain domain, int64_t value) {
    return position_of(domain, value) >= 0;
}

/* The nearest value of the domain on one side of a number. There must be one. */
static inline int64_t round_down(Domain domain, int64_t number) {
    return value_at(domain, position_at_most(domain, number));
}

static inline int64_t round_up(Domain domain, int64_t number) {
    return value_at(domain, position_at_most(domain, number - 1) + 1);
}
