/* Memory that is handed out piece by piece and freed all at once, and vectors that live in it.
 *
 * Nothing here returns an error. Whoever enters the engine sets a `Failure`, and running out of
 * memory, past a limit on size, or out of time while building jumps back to it. The arena then
 * frees everything. */
#pragma once

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    jmp_buf place;
    const char *too_large; /* which limit on size was passed, if that is the cause */
} Failure;

/* Long work asks this now and then whether it must stop. */
typedef struct {
    bool (*must_stop)(void *context);
    void *context;
} Clock;

typedef struct {
    struct Block *blocks;
    char *next, *end;
    Failure *failure;
} Arena;

_Noreturn void give_up(Arena *arena);
_Noreturn void too_large(Arena *arena, const char *reason);
void *arena_extend(Arena *arena, size_t bytes);
/* Take back all that was handed out, but keep a block to use again. */
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

static inline void *allocate(Arena *arena, size_t bytes) {
    bytes = (bytes + 8) & ~(size_t)7;
    if (bytes > (size_t)(arena->end - arena->next)) return arena_extend(arena, bytes);
    arena->next += bytes;
    return arena->next - bytes;
}

#define new_array(arena, Type, count) ((Type *)allocate(arena, sizeof(Type) * (size_t)(count)))
#define new_zeros(arena, Type, count) \
    ((Type *)memset(new_array(arena, Type, count), 0, sizeof(Type) * (size_t)(count)))
#define new_copy(arena, items, count)                                                         \
    ((__typeof__(&*(items)))memcpy(allocate(arena, sizeof *(items) * (size_t)(count)), items, \
                                   sizeof *(items) * (size_t)(count)))

/* A copy of the bytes that are used, followed by zeros. */
static inline void *enlarged(Arena *arena, const void *items, size_t used, size_t room) {
    char *copy = allocate(arena, room);
    if (used) memcpy(copy, items, used);
    memset(copy + used, 0, room - used);
    return copy;
}

/* A vector starts as zeros. When it grows, its old items stay readable where they were. */
#define Vector(Type)        \
    struct {                \
        Type *items;        \
        int size, capacity; \
    }

void *vector_grow(Arena *arena, const void *items, int *capacity, size_t item_size);

#define push(arena, vector, ...)                                                          \
    do {                                                                                  \
        __typeof__(vector) *pushed_to = &(vector);                                        \
        if (pushed_to->size == pushed_to->capacity)                                       \
            pushed_to->items = vector_grow(arena, pushed_to->items, &pushed_to->capacity, \
                                           sizeof *pushed_to->items);                     \
        pushed_to->items[pushed_to->size] = (__VA_ARGS__);                                \
        pushed_to->size++;                                                                \
    } while (0)

/* Point at each item in turn. The vector must not grow meanwhile. */
#define for_each(item, vector)                                                         \
    for (__typeof__(*(vector).items) *item = (vector).items,                           \
                                     *item##_end = item ? item + (vector).size : item; \
         item != item##_end; item++)

#define sort(vector, compare)                                                                  \
    ((vector).size > 1 ? qsort((vector).items, (vector).size, sizeof *(vector).items, compare) \
                       : (void)0)

typedef Vector(int) Ints;
typedef Vector(int64_t) Numbers;

static inline int64_t min(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t max(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t magnitude(int64_t number) { return max(number, -number); }
static inline int order_of(int64_t a, int64_t b) { return (a > b) - (a < b); }

static inline int64_t floor_divide(int64_t a, int64_t positive) {
    return a / positive - (a % positive < 0);
}

static inline bool contains(const Ints *numbers, int number) {
    for_each(each, *numbers)
        if (*each == number) return true;
    return false;
}
