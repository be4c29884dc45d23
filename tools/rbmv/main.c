/* rbmv: the library from the command line. */
#include "rbmv.h"

static const tool_command *const commands[] = {&info_command,  &convert_command, &track_command,
                                               &teach_command, &shifts_command,  NULL};

static void print_commands(FILE *to) {
    fputs("usage: rbmv COMMAND [FLAGS] [FILES]\n\n", to);
    for (int i = 0; commands[i]; i++)
        fprintf(to, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    fprintf(to, "\n`rbmv COMMAND --help` tells more, and `-` is standard input or output.\n\nexample:\n  %s\n",
            track_command.example);
}

int main(int argc, char **argv) {
    static tool_job run;
    const char *name = argc > 1 ? argv[1] : "";
    for (int i = 0; commands[i]; i++)
        if (strcmp(name, commands[i]->name) == 0)
            run.command = commands[i];
    if (run.command) {
        parse_flags(&run, argc - 1, argv + 1);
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
