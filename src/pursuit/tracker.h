/* The classic tracker. It holds its gaze for one cycle of frames: it looks, looks again motion_delay frames later, and
 * makes the saccade gaze_delay frames after that. The frame of the saccade is the next cycle's first look. */
#ifndef RBMVI_PURSUIT_TRACKER_H
#define RBMVI_PURSUIT_TRACKER_H

#include "appearance.h"
#include "builtin.h"
#include "course.h"

/* A tracker that learns takes its scenes from this many pixels a side round its gaze. */
#define RBMVI_STUDY_SIDE 96

struct rbmv_tracker {
    rbmv_context *context;
    rbmv_tracker_desc desc; /* `model` is never null */
    rbmv_pursuit *builtin;  /* null if the caller gave a model */
    rbmvi_teacher *teacher; /* null unless it learns */
    rbmvi_shot study;       /* this cycle's frames */
    float *before, *after;
    int width, height; /* of the frames; 0 until it has started */
    rbmv_box box;
    rbmvi_offset gaze, moved, saccade;
    int age; /* of the cycle, in frames */
    rbmvi_appearance appearance;
};

static void rbmvi_tracker_layout(void *object, rbmvi_block *block) {
    rbmv_tracker *tracker = (rbmv_tracker *)object;
    const rbmv_pursuit_desc *desc = &tracker->desc.model->desc;
    tracker->before = rbmvi_look_take(block, desc);
    tracker->after = rbmvi_look_take(block, desc);
    tracker->study.width = tracker->study.height = RBMVI_STUDY_SIDE;
    tracker->study.count = tracker->teacher ? rbmvi_cycle(desc) + 1 : 0;
    for (int i = 0; i < tracker->study.count; i++)
        tracker->study.frames[i] = (unsigned char *)rbmvi_block_take(block, RBMVI_STUDY_SIDE, RBMVI_STUDY_SIDE);
}

static void rbmvi_tracker_release_parts(rbmv_tracker *tracker) {
    rbmvi_release(tracker->context, tracker->teacher);
    rbmv_pursuit_destroy(tracker->builtin);
}

RBMV_API rbmv_tracker_desc rbmv_tracker_defaults(void) {
    rbmv_tracker_desc desc = {NULL, 0, 0.1f, 0};
    return desc;
}

static void rbmvi_tracker_forget(rbmv_tracker *tracker) {
    const rbmvi_reel reel = {&tracker->study, 1};
    if (tracker->teacher)
        rbmvi_teacher_start(tracker->teacher, tracker->desc.model, reel, tracker->desc.seed);
}

RBMV_API rbmv_status rbmv_tracker_create(rbmv_context *context, const rbmv_tracker_desc *desc, rbmv_tracker **tracker) {
    static const rbmvi_setting settings[] = {RBMVI_WHOLE(rbmv_tracker_desc, samples, 0, 1e6),
                                             RBMVI_REAL(rbmv_tracker_desc, plasticity, 0, 1), RBMVI_LAST_SETTING};
    rbmv_tracker plan;
    RBMVI_REQUIRE_OUT(context, tracker);
    RBMVI_CLEAR(plan);
    plan.context = context;
    plan.desc = desc ? *desc : rbmv_tracker_defaults();
    RBMVI_TRY(rbmvi_settings_check(context, settings, &plan.desc));
    if (!plan.desc.model) {
        RBMVI_TRY(rbmv_pursuit_builtin(context, &plan.builtin));
        plan.desc.model = plan.builtin;
    }
    if (plan.desc.samples)
        plan.teacher = rbmvi_teacher_create(context, &plan.desc.model->desc);
    if (plan.teacher || !plan.desc.samples)
        *tracker = (rbmv_tracker *)rbmvi_object_create(context, rbmvi_tracker_layout, &plan, sizeof plan);
    if (!*tracker) {
        rbmvi_tracker_release_parts(&plan);
        return RBMV_ERROR_MEMORY;
    }
    rbmvi_tracker_forget(*tracker);
    return RBMV_OK;
}

RBMV_API const rbmv_pursuit *rbmv_tracker_get_model(const rbmv_tracker *tracker) {
    return !tracker ? NULL : tracker->teacher ? &tracker->teacher->model : tracker->desc.model;
}

RBMV_API void rbmv_tracker_destroy(rbmv_tracker *tracker) {
    if (!tracker)
        return;
    rbmvi_tracker_release_parts(tracker);
    rbmvi_release(tracker->context, tracker);
}

/* Checks every pixel that this frame's work may read, so that a frame which is refused changes nothing. */
static rbmv_status rbmvi_tracker_admit(const rbmv_tracker *tracker, const rbmv_image *frame, rbmvi_offset gaze) {
    const int side = RBMVI_STUDY_SIDE + 2 * RBMVI_MAX_RANGE;
    float row[RBMVI_STUDY_SIDE + 2 * RBMVI_MAX_RANGE];
    for (int y = gaze.y - side / 2; rbmvi_layouts[frame->format].sample_size == 4 && y < gaze.y + side / 2; y++)
        if (!rbmvi_window_read(frame, gaze.x - side / 2, y, side, 1, row))
            return rbmvi_pixels_not_finite(tracker->context, rbmvi_clamp(y, 0, frame->height - 1));
    return RBMV_OK;
}

static void rbmvi_tracker_look(const rbmv_tracker *tracker, const rbmv_image *frame, int side, float *pixels) {
    rbmvi_window_read(frame, tracker->gaze.x - side / 2, tracker->gaze.y - side / 2, side, side, pixels);
}

/* Keeps what lies round the gaze, to learn from when the cycle ends. */
static void rbmvi_tracker_record(const rbmv_tracker *tracker, const rbmv_image *frame) {
    float *pixels = (float *)(void *)tracker->context->workers->spare.base;
    if (!tracker->teacher)
        return;
    rbmvi_tracker_look(tracker, frame, RBMVI_STUDY_SIDE, pixels);
    for (int i = 0; i < RBMVI_STUDY_SIDE * RBMVI_STUDY_SIDE; i++)
        tracker->study.frames[tracker->age][i] = (unsigned char)rbmvi_clampf(pixels[i] + 0.5f, 0, 255);
}

static void rbmvi_tracker_begin_cycle(rbmv_tracker *tracker, const rbmv_image *frame) {
    tracker->age = 0;
    rbmvi_tracker_look(tracker, frame, rbmvi_look_side(&tracker->desc.model->desc), tracker->before);
    rbmvi_tracker_record(tracker, frame);
}

/* The middle of the part of [start, start + size) that lies in [0, length). */
static int rbmvi_visible_middle(float start, float size, int length) {
    return (int)floorf((rbmvi_clampf(start, 0, (float)length) + rbmvi_clampf(start + size, 0, (float)length)) / 2 +
                       0.5f);
}

RBMV_API rbmv_status rbmv_tracker_start(rbmv_tracker *tracker, rbmv_image frame, rbmv_box box) {
    const rbmvi_offset none = {0, 0};
    rbmvi_offset gaze;
    if (!tracker)
        return RBMV_ERROR_ARGUMENT;
    RBMVI_TRY(rbmvi_image_check(tracker->context, "frame", &frame));
    RBMVI_TRY(rbmvi_box_check(tracker->context, box));
    if (box.x >= (float)frame.width || box.y >= (float)frame.height || box.x + box.width <= 0 ||
        box.y + box.height <= 0)
        return RBMVI_FAIL(tracker->context, RBMV_ERROR_ARGUMENT, "the box %g,%g,%g,%g lies outside the %dx%d frame",
                          (double)box.x, (double)box.y, (double)box.width, (double)box.height, frame.width,
                          frame.height);
    gaze.x = rbmvi_visible_middle(box.x, box.width, frame.width);
    gaze.y = rbmvi_visible_middle(box.y, box.height, frame.height);
    RBMVI_TRY(rbmvi_tracker_admit(tracker, &frame, gaze));
    tracker->width = frame.width;
    tracker->height = frame.height;
    tracker->box = box;
    tracker->gaze = gaze;
    tracker->moved = tracker->saccade = none;
    rbmvi_tracker_forget(tracker);
    rbmvi_tracker_begin_cycle(tracker, &frame);
    rbmvi_appearance_start(tracker->context->workers->kernels, &tracker->appearance, &frame, gaze);
    return RBMV_OK;
}

/* A window that has not changed, or that shows nothing in either look, calls for no saccade. */
static void rbmvi_tracker_decide(rbmv_tracker *tracker, const rbmv_image *frame) {
    const rbmvi_worker *worker = tracker->context->workers;
    const rbmv_pursuit *model = rbmv_tracker_get_model(tracker);
    const int side = rbmvi_look_side(&model->desc), count = side * side;
    const rbmvi_offset none = {0, 0};
    rbmvi_tracker_look(tracker, frame, side, tracker->after);
    if (memcmp(tracker->before, tracker->after, (size_t)count * sizeof(float)) == 0 ||
        rbmvi_spread_of(worker->kernels, tracker->before, count).variance < 0.01f ||
        rbmvi_spread_of(worker->kernels, tracker->after, count).variance < 0.01f)
        tracker->saccade = none;
    else
        tracker->saccade = rbmvi_gaze_choose(worker, model, tracker->before, tracker->after);
}

/* The gaze stops at the frame's edge, and the box with it. */
static void rbmvi_tracker_jump(rbmv_tracker *tracker) {
    const rbmvi_offset from = tracker->gaze;
    tracker->gaze.x = rbmvi_clamp(from.x + tracker->saccade.x, 0, tracker->width);
    tracker->gaze.y = rbmvi_clamp(from.y + tracker->saccade.y, 0, tracker->height);
    tracker->moved.x += tracker->gaze.x - from.x;
    tracker->moved.y += tracker->gaze.y - from.y;
}

static rbmv_status rbmvi_tracker_advance(rbmv_tracker *tracker, const rbmv_image *frame) {
    const rbmv_pursuit_desc *desc = &tracker->desc.model->desc;
    const rbmvi_course course = {tracker->desc.samples, tracker->desc.plasticity, tracker->desc.plasticity, 0, NULL};
    rbmv_status status = RBMV_OK;
    if (++tracker->age == desc->motion_delay)
        rbmvi_tracker_decide(tracker, frame);
    rbmvi_tracker_record(tracker, frame);
    if (tracker->age < rbmvi_cycle(desc))
        return RBMV_OK;
    if (tracker->teacher && !tracker->appearance.blank)
        status = rbmvi_course_run(tracker->teacher, &course);
    rbmvi_tracker_jump(tracker);
    rbmvi_tracker_begin_cycle(tracker, frame);
    return status;
}

RBMV_API rbmv_status rbmv_tracker_update(rbmv_tracker *tracker, rbmv_image frame, rbmv_target *target) {
    rbmvi_float_mode mode;
    rbmv_status status;
    if (!tracker)
        return RBMV_ERROR_ARGUMENT;
    RBMVI_REQUIRE(tracker->context, target);
    if (!tracker->width)
        return RBMVI_FAIL(tracker->context, RBMV_ERROR_ARGUMENT, "the tracker has no target: call rbmv_tracker_start");
    RBMVI_TRY(rbmvi_image_check(tracker->context, "frame", &frame));
    if (frame.width != tracker->width || frame.height != tracker->height)
        return RBMVI_FAIL(tracker->context, RBMV_ERROR_ARGUMENT, "the frame is %dx%d, but tracking started at %dx%d",
                          frame.width, frame.height, tracker->width, tracker->height);
    RBMVI_TRY(rbmvi_tracker_admit(tracker, &frame, tracker->gaze));
    mode = rbmvi_denormals_flush();
    status = rbmvi_tracker_advance(tracker, &frame);
    target->confidence = 0;
    if (tracker->gaze.x % frame.width && tracker->gaze.y % frame.height) /* a gaze on the edge has seen it leave */
        target->confidence =
            rbmvi_appearance_judge(tracker->context->workers->kernels, &tracker->appearance, &frame, tracker->gaze);
    rbmvi_denormals_restore(mode);
    target->lost = target->confidence < RBMVI_LOST_BELOW;
    target->box = tracker->box;
    target->box.x += (float)tracker->moved.x;
    target->box.y += (float)tracker->moved.y;
    return status;
}

#endif
