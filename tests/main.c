/* tests [WORD...] [-WORD...]: runs the tests whose names hold one of the words, or all of them, except those that hold
 * a -WORD. Each runs in a process and a folder of its own. RBMV_BUILD names the folder that holds rbmv, RBMV_RUN an
 * emulator to run it with, and RBMV_CLIP the demo's video. */
#include "shell.h"

#include "core/suites.h"
#include "simd/suites.h"
#include "image/suites.h"
#include "io/suites.h"
#include "train/suites.h"
#include "rbm/suites.h"
#include "pursuit/suites.h"
#include "retina/suites.h"
#include "nn/suites.h"
#include "attention/suites.h"
#include "tool/suites.h"

static const struct {
    const char *name;
    const test *const *suites;
} layers[] = {
    {"core", core_suites},       {"simd", simd_suites},
    {"image", image_suites},     {"io", io_suites},
    {"train", train_suites},     {"rbm", rbm_suites},
    {"pursuit", pursuit_suites}, {"retina", retina_suites},
    {"nn", nn_suites},           {"attention", attention_suites},
    {"tool", tool_suites},
};

static void run_here(const test *chosen, rbmv_isa isa) {
    static fixture state;
    const rbmv_context_desc desc = counted_desc(&state, isa, 1);
    CHECK(rbmv_context_create(&desc, &state.context) == RBMV_OK);
    state.kernels = state.context->workers->kernels;
    state.random = rbmvi_random_stream(1, 0);
    chosen->run(&state);
    release_kept(&state);
    rbmv_context_destroy(state.context);
    CHECK(state.heap.live == 0);
}

static int passes(const test *chosen, rbmv_isa isa) {
    int status = 1;
    pid_t child;
    fflush(stdout);
    child = fork();
    if (child == 0) {
        CHECK(shell("rm -rf scratch && mkdir scratch") == 0 && chdir("scratch") == 0);
        run_here(chosen, isa);
        exit(0);
    }
    if (child > 0 && waitpid(child, &status, 0) == child && WIFSIGNALED(status))
        printf("  killed by signal %d\n", WTERMSIG(status));
    return status == 0;
}

static int is_wanted(const char *name, int argc, char **argv) {
    int named = 0, found = 0;
    for (int i = 1; i < argc; i++) {
        if (argv[i][0] == '-' && strstr(name, argv[i] + 1))
            return 0;
        named |= argv[i][0] != '-';
        found |= strstr(name, argv[i]) != NULL;
    }
    return found || !named;
}

/* Adds to the counts of failures and of passes. */
static void run_on_its_tiers(const char *layer, const test *chosen, int argc, char **argv, int counts[2]) {
    for (int tier = chosen->every_tier; tier <= (chosen->every_tier ? RBMV_ISA_NEON : RBMV_ISA_BEST); tier++) {
        const rbmv_isa isa = (rbmv_isa)tier;
        char name[200];
        int passed;
        snprintf(name, sizeof name, "%s/%s %s", layer, chosen->name, tier ? rbmv_isa_name(isa) : "");
        if (!is_wanted(name, argc, argv) || (tier && rbmvi_cpu_choose(rbmvi_cpu_best(), isa) != isa))
            continue;
        passed = passes(chosen, isa);
        counts[passed]++;
        printf("%s %s\n", passed ? "ok  " : "FAIL", name);
    }
}

/* Weak, so that another program can take the library from this file's object. */
__attribute__((weak)) int main(int argc, char **argv) {
    const char *build = getenv("RBMV_BUILD");
    int counts[2] = {0, 0};
    CHECK(chdir(build ? build : "build") == 0);
    printf("best tier: %s\n", rbmv_isa_name(rbmvi_cpu_best()));
    for (int i = 0; i < RBMVI_COUNT(layers); i++)
        for (const test *const *suite = layers[i].suites; *suite; suite++)
            for (const test *next = *suite; next->name; next++)
                run_on_its_tiers(layers[i].name, next, argc, argv, counts);
    printf("%d passed, %d failed\n", counts[1], counts[0]);
    return counts[0] || !counts[1];
}
