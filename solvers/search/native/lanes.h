/* Which lane works on what.
 *
 * A lane takes the next puzzle as long as there is one. After that it *helps*: it takes the oldest
 * untried branch of another lane. That branch is the last that its owner would have reached, so
 * the lanes of one puzzle form a chain, in the order in which one lane alone would do their work:
 *
 *     leader -> helper -> helper
 *
 * Only the leader counts solutions. A helper that finds one waits on it until it is the leader,
 * and a helper's guesses count only once the leader has come that far. So the count, the grids and
 * the guesses are those of one lane alone, whatever the batch and however many lanes there are.
 */
#include "guess.h"

typedef struct Lane {
    size_t puzzle;
    double deadline;
    int64_t count, guesses;
    int64_t later_guesses; /* of finished helpers that stood between this lane and the next */
    struct Lane *previous, *next;
    int index;
    int oldest, depth;    /* untried[oldest] to untried[depth - 1] are still this lane's to try */
    Saved untried[CELLS]; /* each guess settles a cell, so there are never more */
} Lane;

typedef struct {
    Board board;
    const Job *job;
    size_t next_puzzle;
    double now;
    LaneSet busy, helping;
    Lane lanes[LANES];
} Search;

#define ALL_LANES ((1u << LANES) - 1)
#define FOR_EACH_LANE(lane, set) \
    for (LaneSet rest_ = (set), lane; rest_ && (lane = __builtin_ctz(rest_), 1); rest_ &= rest_ - 1)

INLINE LaneSet leaders(const Search *search) { return search->busy & ~search->helping; }

INLINE void make_idle(Search *search, int index) {
    search->busy &= ~(1u << index);
    search->helping &= ~(1u << index);
}

static void take_next_puzzle(Search *search, int index) {
    const Job *job = search->job;
    Lane *lane = &search->lanes[index];
    while (job->ordered && search->next_puzzle < job->size && job->counts[search->next_puzzle] < 2)
        search->next_puzzle++;
    if (search->next_puzzle == job->size) {
        make_idle(search, index);
        return;
    }
    lane->puzzle = search->next_puzzle++;
    lane->deadline = search->now + job->timeout;
    lane->guesses = job->ordered ? job->guesses[lane->puzzle] : 0;
    lane->count = lane->later_guesses = lane->oldest = lane->depth = 0;
    lane->previous = lane->next = NULL;
    load(&search->board, index, job->puzzles + CELLS * lane->puzzle);
}

/* Report the leader's puzzle, and drop whatever its helpers were doing. */
static void finish(Search *search, int index, int64_t count) {
    const Lane *leader = &search->lanes[index];
    search->job->counts[leader->puzzle] = count;
    search->job->guesses[leader->puzzle] = leader->guesses;
    for (const Lane *helper = leader->next; helper; helper = helper->next)
        make_idle(search, helper->index);
    take_next_puzzle(search, index);
}

/* The lane has no branch left. The last to leave a chain finishes the puzzle. */
static void leave_chain(Search *search, int index) {
    Lane *lane = &search->lanes[index], *previous = lane->previous, *next = lane->next;
    lane->guesses += lane->later_guesses;
    if (previous) {
        previous->later_guesses += lane->guesses;
        previous->next = next;
    } else if (next) {
        next->count = lane->count;
        next->guesses += lane->guesses;
        search->helping &= ~(1u << next->index);
    } else {
        finish(search, index, lane->count);
        return;
    }
    if (next) next->previous = previous;
    make_idle(search, index);
}

/* An idle lane takes the owner's oldest branch, and joins the chain right behind the owner. */
INLINE void help(Search *search, int index, Lane *owner) {
    Lane *lane = &search->lanes[index];
    restore(&search->board, index, &owner->untried[owner->oldest++]);
    lane->puzzle = owner->puzzle;
    lane->deadline = owner->deadline;
    lane->guesses = lane->oldest = lane->depth = 0;
    lane->later_guesses = owner->later_guesses;
    owner->later_guesses = 0;

    lane->previous = owner;
    lane->next = owner->next;
    if (owner->next) owner->next->previous = lane;
    owner->next = lane;
    search->busy |= 1u << index;
    search->helping |= 1u << index;
}

/* Lanes near the front of a chain are helped first: their work is the least likely to be dropped. */
static void share_branches(Search *search) {
    FOR_EACH_LANE(leader, leaders(search))
        for (Lane *owner = &search->lanes[leader]; owner; owner = owner->next) {
            if (search->busy == ALL_LANES) return;
            if (owner->oldest < owner->depth) help(search, __builtin_ctz(~search->busy), owner);
        }
}
