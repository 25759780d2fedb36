/* Four lanes: SSE2, NEON, or plain integers, as the compiler sees fit. */
#include "job.h"

#include <string.h>

#define LANES 4
#define SOLVE solve_portable
#include "search.h"
