#include "arena.h"

#include <limits.h>

enum { FIRST_BLOCK = 32 << 10, LARGEST_BLOCK = 1 << 20 };

typedef struct Block {
    struct Block *older;
    size_t size;
    char bytes[];
} Block;

void give_up(Arena *arena) { longjmp(arena->failure->place, 1); }

void too_large(Arena *arena, const char *reason) {
    arena->failure->too_large = reason;
    give_up(arena);
}

void *arena_extend(Arena *arena, size_t bytes) {
    size_t size = arena->blocks ? 2 * arena->blocks->size : FIRST_BLOCK;
    if (size > LARGEST_BLOCK) size = LARGEST_BLOCK;
    if (size < bytes) size = bytes;
    Block *block = malloc(sizeof *block + size);
    if (!block) give_up(arena);
    *block = (Block){arena->blocks, size};
    arena->blocks = block;
    arena->next = block->bytes + bytes;
    arena->end = block->bytes + size;
    return block->bytes;
}

static void free_blocks(Block *block) {
    for (Block *older; block; block = older) {
        older = block->older;
        free(block);
    }
}

void arena_reset(Arena *arena) {
    if (!arena->blocks) return;
    free_blocks(arena->blocks->older);
    arena->blocks->older = NULL;
    arena->next = arena->blocks->bytes;
}

void arena_free(Arena *arena) {
    free_blocks(arena->blocks);
    *arena = (Arena){.failure = arena->failure};
}

void *vector_grow(Arena *arena, const void *items, int *capacity, size_t item_size) {
    if (*capacity > INT_MAX / 8) give_up(arena);
    size_t used = (size_t)*capacity * item_size;
    int larger = *capacity ? 2 * *capacity : 4;
    void *moved = allocate(arena, (size_t)larger * item_size);
    if (used) memcpy(moved, items, used);
    *capacity = larger;
    return moved;
}
