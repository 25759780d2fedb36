/* Choosing a guess for one stalled lane. A guess is "this digit goes in this cell". */
#include "round.h"

typedef struct {
    int digit, band;
    uint32_t cell; /* one bit */
} Guess;

#define BOX EACH_ROW(7u)
#define COLUMN EACH_ROW(1u)

INLINE int bit_count(uint32_t bits) { return __builtin_popcount(bits); }
INLINE uint32_t lowest_bit(uint32_t bits) { return bits & -bits; }

/* For each bit of a band, its column, and the rest of its row and box. */
#define COLUMN_OF(bit) (COLUMN << (bit) % ROW_STEP)
#define NEAR(bit) (ROW << (bit) / ROW_STEP * ROW_STEP | BOX << (bit) % ROW_STEP / 3 * 3)
#define TEN(f, bit) f(bit), f(bit + 1), f(bit + 2), f(bit + 3), f(bit + 4), f(bit + 5), \
                    f(bit + 6), f(bit + 7), f(bit + 8), 0
static const uint32_t column_of[30] = {TEN(COLUMN_OF, 0), TEN(COLUMN_OF, 10), TEN(COLUMN_OF, 20)};
static const uint32_t near[30] = {TEN(NEAR, 0), TEN(NEAR, 10), TEN(NEAR, 20)};

INLINE Guess lowest_digit_in(const Saved *state, int band, uint32_t cell) {
    uint32_t digits = 0;
    FOR_EACH(digit, DIGITS)
        digits |= (uint32_t)((state->places[digit][band] & cell) != 0) << digit;
    return (Guess){__builtin_ctz(digits), band, cell};
}

/* The first open cell in row-major order, so that solutions come smallest first. */
INLINE Guess first_open_cell(const Saved *state) {
    int band = 0;
    while (state->single[band] == WHOLE_BAND) band++;
    return lowest_digit_in(state, band, lowest_bit(WHOLE_BAND & ~state->single[band]));
}

/* The cell with two digits that has the most open peers: either outcome settles much. */
INLINE Guess busiest_pair(const Saved *state, const uint32_t pairs[BANDS]) {
    uint32_t best = 0;
    FOR_EACH(band, BANDS) {
        uint32_t open = ~state->single[band];
        uint64_t elsewhere = ~((uint64_t)state->single[(band + 1) % BANDS] << 32 |
                               state->single[(band + 2) % BANDS]);
        for (uint32_t rest = pairs[band]; rest; rest &= rest - 1) {
            int bit = __builtin_ctz(rest);
            int peers = bit_count(open & near[bit]) +
                        __builtin_popcountll(elsewhere & column_of[bit] * 0x100000001ull);
            uint32_t ranked = (uint32_t)(peers << 7 | band << 5 | bit);
            best = ranked > best ? ranked : best;
        }
    }
    return lowest_digit_in(state, best >> 5 & 3, 1u << (best & 31));
}

/* With no such cell, the digit and house with the fewest places. Sparse grids get here, and some
 * of them take millions of guesses when cells are all that is tried. */
static Guess tightest_house(const Saved *state) {
    Guess best = {0};
    int fewest = DIGITS + 1;
    for (int digit = 0; digit < DIGITS; digit++) {
        const uint32_t *places = state->places[digit];
        for (int house = 0; house < 27; house++) {
            int kind = house / 9, band = house % 9 / 3, index = house % 3;
            uint32_t within[BANDS] = {0};
            if (kind == 0) within[band] = BOX << 3 * index;
            if (kind == 1) within[band] = ROW << ROW_STEP * index;
            if (kind == 2) within[0] = within[1] = within[2] = COLUMN << house % 9;
            int count = 0, first = 0;
            for (int each = BANDS - 1; each >= 0; each--) {
                within[each] &= places[each] & ~state->single[each];
                count += bit_count(within[each]);
                if (within[each]) first = each;
            }
            if (count && count < fewest) {
                fewest = count;
                best = (Guess){digit, first, lowest_bit(within[first])};
                if (count <= 2) return best;
            }
        }
    }
    return best;
}
