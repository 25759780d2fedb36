/* A hash table with open addressing, which doubles when it is half full. */
#include "encoding.h"

typedef struct Slot {
    int64_t first, second;
    int value;
    bool is_taken;
} Slot;

static Slot *slot_for(const Lookup *lookup, int64_t first, int64_t second) {
    const uint64_t spread = 0x9e3779b97f4a7c15u, mask = ((uint64_t)1 << lookup->bits) - 1;
    uint64_t hash = (uint64_t)first * spread;
    hash = ((hash ^ hash >> 32) + (uint64_t)second) * spread;
    for (uint64_t place = hash >> (64 - lookup->bits);; place = (place + 1) & mask) {
        Slot *slot = &lookup->slots[place];
        if (!slot->is_taken || (slot->first == first && slot->second == second)) return slot;
    }
}

static void enlarge(Arena *arena, Lookup *lookup) {
    Lookup old = *lookup;
    lookup->bits = old.slots ? old.bits + 1 : 6;
    lookup->slots = new_zeros(arena, Slot, (size_t)1 << lookup->bits);
    for (size_t i = 0; old.slots && i < (size_t)1 << old.bits; i++)
        if (old.slots[i].is_taken)
            *slot_for(lookup, old.slots[i].first, old.slots[i].second) = old.slots[i];
}

int *look_up(Arena *arena, Lookup *lookup, int64_t first, int64_t second) {
    if (2 * (int64_t)lookup->size + 1 >= (int64_t)1 << lookup->bits) enlarge(arena, lookup);
    Slot *slot = slot_for(lookup, first, second);
    if (!slot->is_taken) {
        *slot = (Slot){first, second, UNMADE, true};
        lookup->size++;
    }
    return &slot->value;
}
