/* Depth-first search with a puzzle in each lane.
 *
 * Rounds run on all lanes together. Between rounds, only the lanes that need it get scalar work: a
 * stalled lane guesses, a failed lane steps back, and a finished lane takes the next puzzle. When
 * there is none, it takes a branch from a busy lane. `lanes.h` says why that changes no answer.
 *
 * Define LANES and SOLVE before including this file.
 */
#include "lanes.h"

enum { ROUNDS_BETWEEN_CLOCK_READS = 256 };
#define SECONDS_BETWEEN_INTERRUPT_CHECKS 0.05

INLINE void step_back(Search *search, int index) {
    Lane *lane = &search->lanes[index];
    if (lane->depth > lane->oldest)
        restore(&search->board, index, &lane->untried[--lane->depth]);
    else
        leave_chain(search, index);
}

static void record_solution(Search *search, int index) {
    const Job *job = search->job;
    Lane *lane = &search->lanes[index];
    if ((size_t)lane->count < job->kept)
        unload(&search->board, index, job->grids + CELLS * (job->kept * lane->puzzle + lane->count));
    if (++lane->count == job->limit)
        finish(search, index, lane->count);
    else
        step_back(search, index);
}

/* Go on with the digit in the cell, and set aside the same state without it. */
INLINE void branch(Search *search, int index, const Round *round) {
    Board *board = &search->board;
    Lane *lane = &search->lanes[index];
    Saved *other = &lane->untried[lane->depth++];
    save(board, index, other);
    lane->guesses++;

    uint32_t pairs[BANDS] = {round->pairs[0][index], round->pairs[1][index], round->pairs[2][index]};
    Guess guess = search->job->ordered               ? first_open_cell(other)
                  : (pairs[0] | pairs[1] | pairs[2]) ? busiest_pair(other, pairs)
                                                     : tightest_house(other);

    FOR_EACH(digit, DIGITS)
        board->places[digit][guess.band][index] &= ~guess.cell;
    board->places[guess.digit][guess.band][index] |= guess.cell;
    board->single[guess.band][index] |= guess.cell;

    other->places[guess.digit][guess.band] &= ~guess.cell;
    other->single[guess.band] |= guess.cell & pairs[guess.band];
}

static void give_up_overdue(Search *search) {
    search->now = search->job->clock();
    FOR_EACH_LANE(index, leaders(search))
        if (search->now > search->lanes[index].deadline) finish(search, index, TIMED_OUT);
}

bool SOLVE(const Job *job) {
    Search search; /* up to 160 kB, most of it never touched */
    memset(&search.board, 0, sizeof search.board);
    search.job = job;
    search.next_puzzle = 0;
    search.now = job->clock();
    search.busy = ALL_LANES;
    search.helping = 0;
    for (int index = 0; index < LANES; index++) {
        search.lanes[index].index = index;
        take_next_puzzle(&search, index);
    }

    double last_asked = search.now;
    for (unsigned rounds = 1; search.busy; rounds++) {
        Round round;
        play_round(&search.board, &round);
        FOR_EACH_LANE(index, round.stalled & search.busy) branch(&search, index, &round);
        FOR_EACH_LANE(index, round.failed & search.busy) step_back(&search, index);
        FOR_EACH_LANE(index, round.solved & leaders(&search)) record_solution(&search, index);
        if (search.busy != ALL_LANES) share_branches(&search);

        if (rounds % ROUNDS_BETWEEN_CLOCK_READS == 0) {
            give_up_overdue(&search);
            if (search.now - last_asked > SECONDS_BETWEEN_INTERRUPT_CHECKS) {
                if (job->interrupted(job->context)) return false;
                last_asked = search.now;
            }
        }
    }
    return true;
}
