/* rbmv: the library from the command line. */
#include "rbmv.h"

#include <signal.h>

static void print_commands(FILE *to) {
    fputs("usage: rbmv COMMAND [FLAGS] [FILES]\n\n", to);
    for (const tool_command *const *command = commands; *command; command++)
        fprintf(to, "  %-19s %s\n", (*command)->name, (*command)->summary);
    fprintf(to, "\n`rbmv COMMAND --help` tells more, and `-` is standard input or output.\n\nexample:\n  %s\n",
            track_command.example);
}

static const tool_command *find_command(const char *first, const char *second) {
    char both[80];
    snprintf(both, sizeof both, "%s %s", first, second);
    for (const tool_command *const *command = commands; *command; command++)
        if (strcmp((*command)->name, strchr((*command)->name, ' ') ? both : first) == 0)
            return *command;
    return NULL;
}

int main(int argc, char **argv) {
    static tool_job run;
    const char *name = argc > 1 ? argv[1] : "";
    signal(SIGPIPE, SIG_DFL); /* a closed pipe ends the run quietly, even if the parent ignores them */
    signal(SIGXFSZ, SIG_IGN); /* a file that may not grow is a failed write, as on a full disk */
    run.command = find_command(name, argc > 2 ? argv[2] : "");
    if (run.command) {
        const int words = strchr(run.command->name, ' ') ? 2 : 1;
        parse_flags(&run, argc - words, argv + words);
        apply_common_flags(&run);
        run.command->run(&run);
    } else if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_commands(stdout);
    } else if (strcmp(name, "--version") == 0) {
        puts("rbmv " RBMV_VERSION);
    } else {
        if (argc > 1)
            fprintf(stderr, "rbmv: there is no command named \"%s\"\n", name);
        print_commands(stderr);
        return EXIT_USAGE;
    }
    flush_results(&run);
    release(&run);
    return 0;
}
