/* Compiled once with FIRST and once without, and linked: two private copies of the library in one program. */
#define RBMV_STATIC
#define RBMV_IMPLEMENTATION
#include "../../rbmvision.h"

int second_copy_works(void);

static int works(void) {
    rbmv_context *context;
    rbmv_tracker *tracker = NULL;
    const int made =
        rbmv_context_create(NULL, &context) == RBMV_OK && rbmv_tracker_create(context, NULL, &tracker) == RBMV_OK;
    rbmv_tracker_destroy(tracker);
    rbmv_context_destroy(context);
    return made;
}

#ifdef FIRST
int main(void) { return !(works() && second_copy_works()); }
#else
int second_copy_works(void) { return works(); }
#endif
