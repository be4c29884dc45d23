/* Looking a glimpse at a time, and the commands. */
#ifndef TESTS_ATTENTION_VIEWER_H
#define TESTS_ATTENTION_VIEWER_H

#include "../shell.h"
#include "training.h"

static void a_viewer_agrees_with_a_batch_and_allocates_nothing(fixture *t) {
    static const char *const models[] = {"steps=4 supervision=mean schedule.epochs=20 optimiser.rate=0.01 ",
                                         "steps=4 policy=energy ", "steps=4 policy=random memory=bn_lstm "};
    const rbmv_data data = toy_data(t, 150);
    for (int i = 0; i < RBMVI_COUNT(models); i++) {
        const toy m = trained_toy(t, models[i], &data);
        rbmv_viewer_desc desc = rbmv_viewer_defaults();
        double loss = 0, glimpses = 0, right = 0;
        rbmv_accuracy accuracy;
        rbmv_viewer *viewer;
        long calls;
        desc.confidence = i ? 0 : 0.6f;
        CHECK_OK(rbmv_attention_evaluate(t->context, m.model, &desc, &data, NULL, &accuracy));
        CHECK_OK(rbmv_viewer_create(t->context, &desc, m.model, &viewer));
        calls = t->heap.calls;
        for (int r = 0; r < 150; r++) {
            rbmv_verdict verdict = {.next = {12, 12}};
            while (!verdict.done) {
                const rbmv_point promised = verdict.next;
                CHECK_OK(rbmv_viewer_look(viewer, toy_image(&data, r), NULL, &verdict));
                CHECK(verdict.fixation.x == promised.x && verdict.fixation.y == promised.y);
                CHECK(verdict.done == (verdict.steps == 4 || (!i && verdict.chances[0][verdict.classes[0]] >= 0.6f)));
            }
            loss -= log((double)verdict.chances[0][toy_label(&data, r)]) / 150;
            right += (verdict.classes[0] == toy_label(&data, r)) / 150.0;
            glimpses += verdict.steps / 150.0;
        }
        CHECK_NEAR(loss, accuracy.loss, 2e-3);
        CHECK_NEAR(right, accuracy.heads[0], 0.015);
        CHECK_NEAR(glimpses, accuracy.glimpses, 0.015);
        CHECK(t->heap.calls == calls && (i || glimpses < 3.9));
        rbmv_viewer_destroy(viewer);
        toy_end(m);
    }
}

static void a_relative_move_is_half_the_sensor_and_stays_on_the_image(fixture *t) {
    const toy m = toy_of(t, "relative=1 steps=3 "), given = toy_of(t, "policy=given ");
    const rbmv_image wide = rbmv_image_view(keep(t, 100 * 30 * 3), RBMV_FORMAT_BGR8, 100, 30, 0);
    const rbmv_point there = {70, 4};
    rbmv_verdict verdict;
    rbmv_viewer *viewer;
    memcpy(m.model->steering[1].bias.data, (const float[]){50, -50}, 2 * sizeof(float));
    CHECK_OK(rbmv_viewer_create(t->context, NULL, m.model, &viewer));
    CHECK_OK(rbmv_viewer_look(viewer, wide, NULL, &verdict));
    CHECK_NEAR(verdict.next.x, 50 + 12, 1e-4);
    CHECK_NEAR(verdict.next.y, 15 - 12, 1e-4);
    CHECK_OK(rbmv_viewer_look(viewer, wide, &there, &verdict));
    CHECK_NEAR(verdict.next.x, 70 + 12, 1e-4);
    CHECK(verdict.steps == 2 && verdict.fixation.x == 70 && verdict.next.y == 0);
    CHECK_FAILS(rbmv_viewer_look(viewer, wide, &(rbmv_point){not_a_number(), 0}, &verdict), RBMV_ERROR_ARGUMENT,
                "finite");
    rbmv_viewer_reset(viewer);
    CHECK_OK(rbmv_viewer_look(viewer, wide, &(rbmv_point){1e30f, -1e30f}, &verdict));
    CHECK(verdict.steps == 1 && verdict.next.x == 100);
    rbmv_viewer_destroy(viewer);
    CHECK_OK(rbmv_viewer_create(t->context, NULL, given.model, &viewer));
    CHECK_FAILS(rbmv_viewer_look(viewer, wide, NULL, &verdict), RBMV_ERROR_ARGUMENT, "fixation is null");
    rbmv_viewer_destroy(viewer);
    toy_end(m);
    toy_end(given);
}

static void a_model_file_whose_settings_were_changed_is_refused(fixture *t) {
    static const char *const edits[][3] = {{"\"units\":\"24\"", "\"units\":\"25\"", "wrong shape"},
                                           {"\"streams\":\"one\"", "\"streams\":\"two\"", "cannot be"},
                                           {"\"what_mix\":\"0\"", "\"what_mix\":\"1\"", "follow WhereWhat"},
                                           {"nodes\":\"30\"", "nodes\":\"99\"", "retina.points"}};
    const toy m = toy_of(t, "sensing=retina retina.nodes=30 ");
    rbmv_attention *loaded;
    for (int i = 0; i < RBMVI_COUNT(edits); i++) {
        bytes file = empty_bytes(t, 1 << 16);
        CHECK_OK(rbmv_attention_save(t->context, m.model, into(&file)));
        patch(file, edits[i][0], edits[i][1]);
        CHECK_FAILS(rbmv_attention_load(t->context, from(file), &loaded), RBMV_ERROR_FORMAT, edits[i][2]);
    }
    toy_end(m);
}

static rbmv_data write_toy_files(fixture *t, int rows) {
    rbmv_data data = toy_data(t, rows);
    const rbmv_array images = {data.values.data, RBMV_TYPE_UINT8, 3, {rows, 24, 24}, {TOY_AREA, 24, 1}, 255, 0};
    CHECK_OK(rbmv_array_save(t->context, images, rbmv_sink_path("x.npy")));
    CHECK_OK(rbmv_array_save(t->context, data.labels, rbmv_sink_path("y.npy")));
    return data;
}

#define SMALL " --set features=24 --set units=24 --set steps=2 --batch 16 "

static void the_attend_commands_train_score_and_draw(fixture *t) {
    const char *output;
    write_toy_files(t, 600);
    OUTPUT_OF("rbmv attend train --preset digits --images x.npy --labels y.npy --epochs 8 --out m --log log.csv "
              "--hold-out 100 --set side=20" SMALL);
    CHECK(strstr(read_file(t, "log.csv").data, "\nattention,8,"));
    output = OUTPUT_OF("rbmv attend eval --model m --images x.npy --labels y.npy");
    CHECK(strncmp(output, "accuracy ", 9) == 0 && figure(output, "accuracy") > 0.9);
    CHECK(figure(output, "after_step_2") == figure(output, "accuracy") && figure(output, "mean_steps") == 2);
    CHECK(figure(OUTPUT_OF("rbmv attend eval --model m --images x.npy --labels y.npy --confidence 0.1"),
                 "mean_steps") == 1);
    OUTPUT_OF("rbmv attend clutter --images x.npy --clutter 30 --first 5 --count 1 --out a.pgm");
    output = OUTPUT_OF("rbmv attend look --model m --out sheet.ppm a.pgm a.pgm");
    CHECK(strstr(output, "input,step,x,y,class,confidence\n0,1,15.00,15.00,") && strstr(output, "\n1,2,"));
    CHECK(strstr(OUTPUT_OF("rbmv attend look --model m --fixate 3,4 --fixate 5,6 a.pgm"), "\n0,2,5.00,6.00,"));
    CHECK(strncmp(read_file(t, "sheet.ppm").data, "P6\n364 364\n", 11) == 0);
    OUTPUT_OF(
        "rbmv attend train --from m --images x.npy --labels y.npy --epochs 1 --clutter 30 --out m2 --set frozen=2");
    CHECK_EXITS("rbmv attend train --from m --images x.npy --labels y.npy --out m2 --set units=9", 2,
                "only its training");
    CHECK_EXITS("rbmv attend train --images x.npy --labels y.npy --out m --set memory=ww_rnn", 2, "dense encoder");
    CHECK_EXITS("rbmv attend train --images x.npy --out m", 2, "--labels is required");
    CHECK_EXITS("rbmv attend train --images y.npy --labels x.npy --out m", 1, "labels have 576 values");
    CHECK_EXITS("rbmv attend train --images x.npy --labels y.npy --out x.npy", 2, "would destroy it");
    CHECK_EXITS("rbmv attend train --images x.npy --labels y.npy --out m --rate 1000", 1, "diverged");
    CHECK(figure(OUTPUT_OF("rbmv attend eval --model m --images x.npy --labels y.npy"), "accuracy") > 0.9);
    write_toy_files(t, 20);
    CHECK(strstr(OUTPUT_OF("example attend x.npy y.npy"), "glimpse 1 at (12.0, 12.0): class"));
}

static void the_attend_commands_take_folders_of_mixed_sizes(fixture *t) {
    const rbmv_data data = toy_data(t, 12);
    CHECK(shell("mkdir -p set/across set/down") == 0);
    for (int r = 0; r < 12; r++) {
        rbmv_image image = toy_image(&data, r);
        char path[40];
        image.width -= r % 3;
        snprintf(path, sizeof path, "set/%s/%d.pnm", toy_label(&data, r) ? "down" : "across", r);
        write_frames(t, path, r % 2 ? RBMV_CONTAINER_PGM : RBMV_CONTAINER_PPM, &image, 1);
    }
    CHECK(!strcmp(
        OUTPUT_OF(
            "rbmv attend train --images set --validation set --epochs 250 --set side=24 --set tour=0 --out m" SMALL),
        "class_0 across\nclass_1 down\n"));
    CHECK(figure(OUTPUT_OF("rbmv attend eval --model m --images set"), "accuracy") > 0.9);
    CHECK_EXITS("rbmv attend eval --model m --images set/down", 1, "one for each class");
    CHECK_EXITS("mv set/down set/up && rbmv attend eval --model m --images set", 1, "class 1 is \"down\"");
    CHECK_EXITS("rm -r set/across && rbmv attend eval --model m --images set", 1, "2 classes, but the folder has 1");
    CHECK_EXITS("rbmv attend train --images set --out m", 1, "fewer than 2 classes");
}

static const test viewer_tests[] = {
    TEST(a_viewer_agrees_with_a_batch_and_allocates_nothing),
    TEST(a_relative_move_is_half_the_sensor_and_stays_on_the_image),
    TEST(a_model_file_whose_settings_were_changed_is_refused),
    TEST(the_attend_commands_train_score_and_draw),
    TEST(the_attend_commands_take_folders_of_mixed_sizes),
    NO_MORE_TESTS,
};

#endif
