/* rbmv track */
#include "rbmv.h"

#include <limits.h>
#include <unistd.h>

enum { HELD_COLOUR = 0x40ff40, LOST_COLOUR = 0xff2020 };

static rbmv_tracker *tracker;

static void release_tracker(void) { rbmv_tracker_destroy(tracker); }

static rbmv_box given_box(tool_job *job) {
    const char *text = flag_required(job, "box");
    float numbers[4];
    if (!parse_numbers(text, numbers, 4))
        stop(job, EXIT_USAGE, "--box is \"%s\"; it must be four finite numbers, X,Y,W,H", text);
    if (numbers[2] <= 0 || numbers[3] <= 0)
        stop(job, EXIT_USAGE, "--box is empty: its width and height are %g and %g", (double)numbers[2],
             (double)numbers[3]);
    return (rbmv_box){numbers[0], numbers[1], numbers[2], numbers[3]};
}

/* The path that a flag gives for a second result, or null. */
static const char *side_output(tool_job *job, const char *name) {
    const char *path = flag_text(job, name);
    if (path && strcmp(path, "-") == 0)
        stop(job, EXIT_USAGE, "--%s cannot be `-`: the CSV goes to standard output", name);
    if (path)
        check_destination(job, path, job->operand_count);
    return path;
}

static void create_tracker(tool_job *job) {
    const char *plasticity = flag_text(job, "plasticity");
    rbmv_tracker_desc desc = rbmv_tracker_defaults();
    desc.samples = (int)flag_whole(job, "learn", 0, 0, 1000000);
    desc.seed = flag_whole(job, "seed", 0, 0, UINT64_MAX);
    if (plasticity && !parse_numbers(plasticity, &desc.plasticity, 1))
        stop(job, EXIT_USAGE, "--plasticity is \"%s\"; it must be a number from 0 to 1", plasticity);
    load_model(job);
    desc.model = job->model;
    job->release_own = release_tracker;
    check_usage(job, rbmv_tracker_create(job->context, &desc, &tracker));
}

static void report(tool_job *job, long long number, rbmv_image frame, rbmv_target target) {
    printf("%lld,%.7g,%.7g,%.7g,%.7g,%.3f,%d\n", number, (double)target.box.x, (double)target.box.y,
           (double)target.box.width, (double)target.box.height, (double)target.confidence, target.lost);
    flush_results(job);
    if (job->output) {
        check(job, rbmv_image_draw_box(job->context, frame, target.box, target.lost ? LOST_COLOUR : HELD_COLOUR));
        check(job, rbmv_writer_write(job->output, frame));
    }
}

/* Returns how the video ended. */
static rbmv_status follow(tool_job *job) {
    const int show_bar = !isatty(STDOUT_FILENO); /* rows on a terminal are progress enough */
    rbmv_target target;
    rbmv_status status;
    rbmv_image frame;
    for (long long number = 1; (status = rbmv_video_read(job->input, &frame)) == RBMV_OK; number++) {
        if (rbmv_tracker_update(tracker, frame, &target) != RBMV_OK)
            stop(job, EXIT_INPUT, "frame %lld: %s", number, rbmv_context_error(job->context));
        report(job, number, frame, target);
        if (show_bar)
            bar_show_frames(job, job->operand_count);
    }
    return status;
}

static void run_track(tool_job *job) {
    const rbmv_target given = {given_box(job), 1, 0};
    const char *out = side_output(job, "out"), *save = side_output(job, "save");
    const rbmv_container container = out && strchr(out, '.') ? container_of(job, out, NULL) : RBMV_CONTAINER_Y4M;
    rbmv_status ending;
    rbmv_image frame;
    create_tracker(job);
    open_input(job, job->operands, job->operand_count, &frame);
    check(job, rbmv_tracker_start(tracker, frame, given.box));
    if (out)
        open_output(job, out, container);
    puts("frame,x,y,w,h,confidence,lost");
    report(job, 0, frame, given);
    ending = follow(job);
    if (save) /* a video that is cut short still taught something */
        check(job, rbmv_pursuit_save(job->context, rbmv_tracker_get_model(tracker), sink_of(save)));
    if (ending != RBMV_END)
        check(job, ending);
    close_output(job);
}

static const flag flags[] = {
    {"box", "X,Y,W,H", "the target in the first frame, in pixels from the top left (required)"},
    {"classic", NULL, "the classic tracker, which is the only one so far"},
    {"model", "FILE", "a model from `rbmv teach`, in place of the built-in one"},
    {"out", "V.y4m", "also write the video with the box drawn on it"},
    {"learn", "N", "learn while running, from N samples a frame"},
    {"plasticity", "P", "the share of the model's rates to learn at (default 0.1)"},
    {"save", "FILE", "write the model, with what it has learned, at the end"},
    {"seed", "N", "for learning (default 0)"},
    {NULL, NULL, NULL},
};

const tool_command track_command = {
    .name = "track",
    .operands = "--box X,Y,W,H [FLAGS] VIDEO...",
    .summary = "follow a target through a video",
    .details = "Prints CSV, a row a frame as it goes: frame,x,y,w,h,confidence,lost. The box keeps its size and moves\n"
               "by whole pixels, at most 2 a frame with the built-in model. Several files make one video.",
    .example = "ffmpeg -i clip.mp4 -f yuv4mpegpipe - | rbmv track --classic --box 120,80,64,78 -",
    .flags = flags,
    .least_operands = 1,
    .most_operands = INT_MAX,
    .run = run_track,
};
