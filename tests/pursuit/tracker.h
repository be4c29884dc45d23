/* The classic tracker, on scenes whose motion is known. */
#ifndef TESTS_PURSUIT_TRACKER_H
#define TESTS_PURSUIT_TRACKER_H

#include "teaching.h"

static const rbmv_box middle_box = {30.5f, 20, 30, 33};

/* A view of odd size, whose content has moved by (x, y). */
static rbmv_image moved_by(rbmv_image world, int x, int y) { return camera(world, 80 - x, 80 - y, 91, 73); }

static rbmv_tracker *tracker_on(fixture *t, const rbmv_tracker_desc *desc, rbmv_image frame, rbmv_box box) {
    rbmv_tracker *tracker;
    CHECK_OK(rbmv_tracker_create(t->context, desc, &tracker));
    CHECK_OK(rbmv_tracker_start(tracker, frame, box));
    return tracker;
}

static rbmv_target updated(fixture *t, rbmv_tracker *tracker, rbmv_image frame) {
    const long calls = t->heap.calls;
    rbmv_target target;
    CHECK_OK(rbmv_tracker_update(tracker, frame, &target));
    CHECK(t->heap.calls == calls && target.confidence >= 0 && target.confidence <= 1);
    return target;
}

static void a_random_walk_is_followed_exactly_in_every_format(fixture *t) {
    const rbmv_image world = fallen_leaves(t, 260, 240);
    rbmv_tracker *tracker = tracker_on(t, NULL, moved_by(world, 0, 0), middle_box);
    for (int format = 0, x = 0, y = 0; rbmv_format_name((rbmv_format)format); format++) {
        rbmv_target target;
        x += below(t, 5) - 2;
        y += below(t, 5) - 2;
        target = updated(t, tracker, converted(t, moved_by(world, x, y), (rbmv_format)format));
        CHECK(target.box.x == middle_box.x + (float)x && target.box.y == middle_box.y + (float)y);
        CHECK(target.box.width == middle_box.width && !target.lost && target.confidence > 0.95f);
    }
    rbmv_tracker_destroy(tracker);
}

static void a_still_scene_gives_no_motion_through_noise(fixture *t) {
    const rbmv_image scene = fallen_leaves(t, 91, 73), frame = blank_image(t, RBMV_FORMAT_GREY8, 91, 73);
    rbmv_tracker *tracker = tracker_on(t, NULL, scene, middle_box);
    for (int number = 0; number < 20; number++) {
        rbmv_target target;
        for (int i = 0; i < 91 * 73; i++)
            *pixel(frame, i, 0) = (unsigned char)(*pixel(scene, i, 0) + below(t, 13) - 6);
        target = updated(t, tracker, frame);
        CHECK(target.box.x == middle_box.x && target.box.y == middle_box.y);
    }
    rbmv_tracker_destroy(tracker);
}

static void a_target_may_leave_through_every_edge_and_corner(fixture *t) {
    const rbmv_image world = fallen_leaves(t, 260, 240);
    for (int way = 0; way < 9; way++) {
        rbmv_tracker *tracker = tracker_on(t, NULL, moved_by(world, 0, 0), middle_box);
        rbmv_target target;
        for (int gone = 2; gone <= 80; gone += 2) {
            target = updated(t, tracker, moved_by(world, gone * (way % 3 - 1), gone * (way / 3 - 1)));
            CHECK(target.box.x > -30 && target.box.x < 91 && target.box.y > -33 && target.box.y < 73);
        }
        CHECK(target.lost == (way != 4));
        rbmv_tracker_destroy(tracker);
    }
}

static void odd_boxes_are_tracked_and_wrong_ones_refused(fixture *t) {
    static const rbmv_box odd[] = {{-200, 30, 500, 10}, {40, 30, 1, 1}, {-1000, -1000, 3000, 3000}};
    const rbmv_image world = fallen_leaves(t, 260, 240), first = moved_by(world, 0, 0);
    rbmv_tracker *tracker = tracker_on(t, NULL, first, (rbmv_box){90.5f, -9.5f, 10, 10});
    updated(t, tracker, moved_by(world, 1, 1));
    for (int i = 0; i < RBMVI_COUNT(odd); i++) {
        CHECK_OK(rbmv_tracker_start(tracker, first, odd[i]));
        CHECK(updated(t, tracker, moved_by(world, 2, -1)).box.x == odd[i].x + 2);
    }
    CHECK_FAILS(rbmv_tracker_start(tracker, first, (rbmv_box){5, 5, 0, 9}), RBMV_ERROR_ARGUMENT, "empty");
    CHECK_FAILS(rbmv_tracker_start(tracker, first, (rbmv_box){not_a_number(), 5, 9, 9}), RBMV_ERROR_ARGUMENT, "box");
    CHECK_FAILS(rbmv_tracker_start(tracker, first, (rbmv_box){91, 5, 9, 9}), RBMV_ERROR_ARGUMENT, "outside the 91x73");
    CHECK_OK(rbmv_tracker_start(tracker, camera(world, 0, 0, 1, 1), (rbmv_box){0, 0, 1, 1}));
    CHECK(updated(t, tracker, camera(world, 9, 9, 1, 1)).box.x == 0);
    rbmv_tracker_destroy(tracker);
}

static void black_frames_and_a_cover_raise_lost(fixture *t) {
    const rbmv_image scene = fallen_leaves(t, 91, 73), black = blank_image(t, RBMV_FORMAT_GREY8, 91, 73);
    rbmv_tracker *tracker = tracker_on(t, NULL, scene, middle_box);
    for (int number = 0; number < 100; number++) {
        const rbmv_target target = updated(t, tracker, black);
        CHECK(target.lost && target.box.x == middle_box.x && target.box.width == middle_box.width);
    }
    CHECK(!updated(t, tracker, scene).lost);
    CHECK(updated(t, tracker, fallen_leaves(t, 91, 73)).lost);
    rbmv_tracker_destroy(tracker);
}

static void a_refused_frame_changes_nothing(fixture *t) {
    const rbmv_image world = fallen_leaves(t, 260, 240);
    const rbmv_image spoiled = converted(t, moved_by(world, 2, 2), RBMV_FORMAT_GREY_FLOAT);
    rbmv_tracker *tracker;
    rbmv_target target;
    ((float *)spoiled.planes[0])[30 * 91 + 40] = not_a_number();
    CHECK_OK(rbmv_tracker_create(t->context, NULL, &tracker));
    CHECK_FAILS(rbmv_tracker_update(tracker, world, &target), RBMV_ERROR_ARGUMENT, "rbmv_tracker_start");
    CHECK_OK(rbmv_tracker_start(tracker, moved_by(world, 0, 0), middle_box));
    CHECK_FAILS(rbmv_tracker_update(tracker, world, &target), RBMV_ERROR_ARGUMENT, "started at 91x73");
    CHECK_FAILS(rbmv_tracker_update(tracker, spoiled, &target), RBMV_ERROR_NUMERIC, "NaN");
    CHECK(updated(t, tracker, moved_by(world, -1, 0)).box.x == middle_box.x - 1);
    rbmv_tracker_destroy(tracker);
}

static void a_second_start_equals_a_fresh_tracker_that_learns(fixture *t) {
    const rbmv_image world = fallen_leaves(t, 260, 240);
    rbmv_tracker_desc desc = rbmv_tracker_defaults();
    rbmv_tracker *used, *fresh;
    desc.samples = 60;
    used = tracker_on(t, &desc, moved_by(world, 9, 9), (rbmv_box){5, 5, 20, 20});
    fresh = tracker_on(t, &desc, moved_by(world, 0, 0), middle_box);
    updated(t, used, moved_by(world, 10, 8));
    CHECK(!same_weights(rbmv_tracker_get_model(used), rbmv_tracker_get_model(fresh)));
    CHECK_OK(rbmv_tracker_start(used, moved_by(world, 0, 0), middle_box));
    for (int x = 1; x < 4; x++) {
        const rbmv_target a = updated(t, used, moved_by(world, x, 0)), b = updated(t, fresh, moved_by(world, x, 0));
        CHECK(a.box.x == middle_box.x + (float)x && b.box.x == a.box.x && a.confidence == b.confidence);
    }
    CHECK(same_weights(rbmv_tracker_get_model(used), rbmv_tracker_get_model(fresh)));
    rbmv_tracker_destroy(used);
    rbmv_tracker_destroy(fresh);
}

static void an_untrained_tracker_learns_as_it_runs(fixture *t) {
    const rbmv_image world = fallen_leaves(t, 260, 240);
    rbmv_pursuit *model = model_with(t, quick_learner);
    const rbmv_tracker_desc desc = {model, 1000, 1, 0};
    rbmv_tracker *tracker = tracker_on(t, &desc, moved_by(world, 0, 0), middle_box);
    for (int number = 1; number < 50; number++)
        updated(t, tracker, moved_by(world, number % 2, number / 2 % 2));
    CHECK_NEAR(accuracy_on_new_leaves(t, rbmv_tracker_get_model(tracker)), 1, 0.5);
    CHECK(accuracy_on_new_leaves(t, model) < 0.25f);
    rbmv_tracker_destroy(tracker);
    rbmv_pursuit_destroy(model);
}

static void each_allocation_of_a_tracker_may_fail(fixture *t) {
    const rbmv_tracker_desc desc = {NULL, 10, 0.1f, 0};
    rbmv_tracker *tracker = NULL;
    for (long call = 1; !tracker; call++) {
        rbmv_status status;
        t->heap.failing_call = t->heap.calls + call;
        status = rbmv_tracker_create(t->context, &desc, &tracker);
        CHECK(status == (tracker ? RBMV_OK : RBMV_ERROR_MEMORY) && (call > 1 || !tracker));
    }
    rbmv_tracker_destroy(tracker);
}

static const test tracker_tests[] = {
    TIER_TEST(a_random_walk_is_followed_exactly_in_every_format),
    TEST(a_still_scene_gives_no_motion_through_noise),
    TEST(a_target_may_leave_through_every_edge_and_corner),
    TEST(odd_boxes_are_tracked_and_wrong_ones_refused),
    TEST(black_frames_and_a_cover_raise_lost),
    TEST(a_refused_frame_changes_nothing),
    TEST(a_second_start_equals_a_fresh_tracker_that_learns),
    TEST(an_untrained_tracker_learns_as_it_runs),
    TEST(each_allocation_of_a_tracker_may_fail),
    NO_MORE_TESTS,
};

#endif
