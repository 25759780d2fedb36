/* One round of propagation, for every lane at once and without a branch. */
#include "board.h"

enum { ABREAST = 3 };

/* What a round found out. */
typedef struct {
    LaneSet failed, solved;
    LaneSet stalled;     /* no cell was settled: time to guess */
    Vector pairs[BANDS]; /* cells that have two digits left */
} Round;

/* Each row less one, with its guard still set unless the row was empty. */
INLINE Vector rows_less_one(Vector band) { return band + (GUARDS - EACH_ROW(1)); }

/* The whole of each row whose guard is set. */
INLINE Vector guarded_rows(Vector band) {
    Vector guards = band & GUARDS;
    return guards - (guards >> 9);
}

/* The three rows, turned by one. Leaves litter in the two top bits. */
INLINE Vector turn_rows(Vector band) { return band >> ROW_STEP | band << 2 * ROW_STEP; }

/* In each row, the entries at `first`, `first << step` and `first << 2 * step`, turned by one. */
INLINE Vector turn_columns(Vector matrix, uint32_t first, int step) {
    uint32_t last = EACH_ROW(first << 2 * step);
    return (matrix >> step & EACH_ROW(first | first << step)) | (matrix << 2 * step & last);
}

/* A digit must take one entry from each row and each column of a 3x3 matrix. So an entry is of use
 * only if a diagonal of the opposite 2x2 is full, and those are the entries that this keeps. */
INLINE Vector in_some_permutation(Vector matrix, uint32_t first, int step) {
    Vector turned = turn_columns(matrix, first, step);
    Vector diagonals = (matrix & turn_rows(turned)) | (turned & turn_rows(matrix));
    return matrix & turn_rows(turn_columns(diagonals, first, step));
}

/* Where the digit is all that a cell has left, it leaves the rest of that row. Adding the guard
 * back in at the bottom gives those cells again, while an empty row stays all ones. */
INLINE Vector naked_singles(Vector places, Vector single) {
    Vector less = rows_less_one(places & single);
    return places & (less + (less >> 9 & EACH_ROW(1)));
}

/* Locked candidates along rows: three interleaved matrices, one for each band, say in which boxes
 * each row has room. */
INLINE void match_rows_with_boxes(Vector places[BANDS]) {
    Vector top = places[0], middle = places[1], bottom = places[2];
    Vector matrices = ((top | top >> 1 | top >> 2) & EACH_ROW(0111)) |
                      ((middle << 1 | middle | middle >> 1) & EACH_ROW(0222)) |
                      ((bottom << 2 | bottom << 1 | bottom) & EACH_ROW(0444));
    Vector kept = in_some_permutation(matrices, 07, 3);
    FOR_EACH(band, BANDS) {
        Vector boxes = kept & EACH_ROW(0111) << band;
        places[band] &= (boxes << (3 - band)) - (boxes >> band);
    }
}

/* Locked candidates along columns: three matrices side by side, one for each stack, say in which
 * columns each band has room. Returns the entries that remain. */
INLINE Vector match_bands_with_columns(Vector places[BANDS]) {
    Vector top = places[0], middle = places[1], bottom = places[2];
    Vector matrices =
        ((top | top >> ROW_STEP | top >> 2 * ROW_STEP) & ROW) |
        ((middle << ROW_STEP | middle | middle >> ROW_STEP) & ROW << ROW_STEP) |
        ((bottom << 2 * ROW_STEP | bottom << ROW_STEP | bottom) & ROW << 2 * ROW_STEP);
    Vector kept = in_some_permutation(matrices, 0111, 1);
    FOR_EACH(band, BANDS) {
        Vector columns = kept >> ROW_STEP * band & ROW;
        places[band] &= columns | columns << ROW_STEP | columns << 2 * ROW_STEP;
    }
    return kept;
}

/* The places that are alone in their row. Those alone in a box or column become so by matching. */
INLINE Vector hidden_singles(Vector places, Vector less) {
    return places & ~guarded_rows(rows_less_one(places & less));
}

INLINE void play_round(Board *board, Round *round) {
    const Vector nothing = {0};
    Vector claims[DIGITS][BANDS], claimed[BANDS] = {nothing, nothing, nothing};
    Vector rows_alive = ~nothing, stacks_alive = ~nothing, contested = nothing;

    /* Each digit is one long chain of dependent steps, so a few go side by side to keep the
     * processor busy. Later ones already see what the earlier have claimed. */
    _Pragma("GCC unroll 1") for (int first = 0; first < DIGITS; first += ABREAST) {
        Vector places[ABREAST][BANDS];
        FOR_EACH(i, ABREAST) FOR_EACH(band, BANDS) {
            Vector open = board->places[first + i][band] & ~claimed[band];
            places[i][band] = naked_singles(open, board->single[band]);
        }
        FOR_EACH(i, ABREAST) match_rows_with_boxes(places[i]);
        FOR_EACH(i, ABREAST) {
            Vector columns = match_bands_with_columns(places[i]);
            stacks_alive &= columns | columns >> 1 | columns >> 2;
        }
        FOR_EACH(i, ABREAST) FOR_EACH(band, BANDS) {
            Vector less = rows_less_one(places[i][band]);
            Vector claim = claims[first + i][band] = hidden_singles(places[i][band], less);
            rows_alive &= less;
            if (i) contested |= claimed[band] & claim;
            claimed[band] |= claim;
            board->places[first + i][band] = places[i][band];
        }
    }

    /* Take claimed cells from the other digits, and count what each cell has left. */
    Vector faults = contested | (~rows_alive & GUARDS) | (~stacks_alive & 0111);
    Vector progress = nothing, unclaimed = nothing;
    FOR_EACH(band, BANDS) {
        Vector one = nothing, two = nothing, three = nothing; /* at least so many digits */
        FOR_EACH(digit, DIGITS) {
            Vector places = (board->places[digit][band] & ~claimed[band]) | claims[digit][band];
            board->places[digit][band] = places;
            three |= two & places;
            two |= one & places;
            one |= places;
        }
        /* An empty cell; or a single left unclaimed, as two in its row need one digit. */
        faults |= (one ^ WHOLE_BAND) | (board->single[band] & ~claimed[band]);
        unclaimed |= claimed[band] ^ WHOLE_BAND;
        progress |= (one & ~two) ^ board->single[band];
        board->single[band] = one & ~two;
        round->pairs[band] = two & ~three;
    }

    LaneSet sound = lanes_that_are_zero(faults);
    round->failed = ~sound;
    round->solved = sound & lanes_that_are_zero(unclaimed);
    round->stalled = sound & ~round->solved & lanes_that_are_zero(progress);
}
