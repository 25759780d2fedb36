/* The bit layout, and how a puzzle gets into it and out again.
 *
 * For each digit the board has a bit for every cell where that digit may still go. A *band* (three
 * rows) of those bits fills one 32-bit word:
 *
 *     bit  29  28 ....... 20  19  18 ....... 10   9   8 7 6   5 4 3   2 1 0
 *         | G |    row 2     | G |    row 1     | G | box 2 | box 1 | box 0 |
 *                                                   '-------- row 0 --------'
 *
 * G is a guard, clear at rest. One addition sets the guards and takes 1 from all three rows, and
 * the guards that survive say which rows were not empty.
 *
 * A vector holds the same word of LANES different puzzles, so that one instruction works on all
 * of them and no puzzle's content decides a branch.
 */

#define INLINE static inline __attribute__((always_inline))
#define FOR_EACH(i, n) _Pragma("GCC unroll 32") for (int i = 0; i < (n); i++)

typedef uint32_t Vector __attribute__((vector_size(4 * LANES)));
typedef uint32_t LaneSet;

enum { DIGITS = 9, BANDS = 3, ROW_STEP = 10 };

#define EACH_ROW(bits) ((bits) * 0x100401u)
#define ROW 0x1FFu
#define WHOLE_BAND EACH_ROW(ROW)
#define GUARDS EACH_ROW(0x200u)

typedef struct {
    Vector places[DIGITS][BANDS];
    Vector single[BANDS]; /* cells that have one digit left */
} Board;

/* One lane of a board, set aside. */
typedef struct {
    uint32_t places[DIGITS][BANDS];
    uint32_t single[BANDS];
} Saved;

INLINE LaneSet lanes_that_are_zero(Vector v) {
#if LANES == 16
    return _mm512_testn_epi32_mask((__m512i)v, (__m512i)v);
#elif LANES == 8
    return (LaneSet)_mm256_movemask_ps((__m256)(v == 0));
#else
    Vector bits = (Vector)(v == 0) & (Vector){1, 2, 4, 8};
    return bits[0] | bits[1] | bits[2] | bits[3];
#endif
}

INLINE void save(const Board *board, int lane, Saved *saved) {
    FOR_EACH(band, BANDS) {
        FOR_EACH(digit, DIGITS)
            saved->places[digit][band] = board->places[digit][band][lane];
        saved->single[band] = board->single[band][lane];
    }
}

INLINE void restore(Board *board, int lane, const Saved *saved) {
    FOR_EACH(band, BANDS) {
        FOR_EACH(digit, DIGITS)
            board->places[digit][band][lane] = saved->places[digit][band];
        board->single[band][lane] = saved->single[band];
    }
}

/* Which of a band's 27 cells hold `value`. Five bytes past the band must be readable. */
INLINE uint32_t cells_holding(const uint8_t *cells, int value) {
#if LANES > 4
    __m256i equal = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)cells),
                                      _mm256_set1_epi8((char)value));
    uint32_t packed = (uint32_t)_mm256_movemask_epi8(equal);
    return (packed & ROW) | (packed << 1 & ROW << ROW_STEP) | (packed << 2 & ROW << 2 * ROW_STEP);
#else
    uint32_t found = 0;
    FOR_EACH(cell, 27)
        found |= (uint32_t)(cells[cell] == value) << (cell + cell / 9);
    return found;
#endif
}

/* A given becomes a cell with one digit left. The first round draws the consequences. */
INLINE void load(Board *board, int lane, const uint8_t *puzzle) {
    uint8_t padded[96] = {0};
    memcpy(padded, puzzle, CELLS);
    FOR_EACH(band, BANDS) {
        const uint8_t *cells = padded + 27 * band;
        uint32_t blank = cells_holding(cells, 0);
        FOR_EACH(digit, DIGITS)
            board->places[digit][band][lane] = blank | cells_holding(cells, digit + 1);
        board->single[band][lane] = WHOLE_BAND & ~blank;
    }
}

/* Write out a solved lane, where each digit has one place in each row. */
INLINE void unload(const Board *board, int lane, uint8_t *grid) {
    FOR_EACH(band, BANDS)
        FOR_EACH(digit, DIGITS) {
            uint32_t places = board->places[digit][band][lane];
            FOR_EACH(row, 3)
                grid[27 * band + 9 * row + __builtin_ctz(places >> ROW_STEP * row)] =
                    (uint8_t)(digit + 1);
        }
}
