/* The bytes that the writers give. */
#ifndef TESTS_IO_WRITER_H
#define TESTS_IO_WRITER_H

#include "reading.h"

/* Writes a 2x1 grey frame twice, and returns how closing went. */
static rbmv_status write_twice(fixture *t, rbmv_container container, rbmv_sink sink) {
    rbmv_writer_desc desc = rbmv_writer_defaults();
    rbmv_writer *writer;
    desc.container = container;
    CHECK_OK(rbmv_writer_open(t->context, &desc, sink, &writer));
    for (int i = 0; i < 2; i++)
        rbmv_writer_write(writer, rbmv_image_view("\0\377", RBMV_FORMAT_GREY8, 2, 1, 0));
    return rbmv_writer_close(writer);
}

static void each_container_gets_its_bytes_or_an_error(fixture *t) {
    const bytes wanted[] = {
        LITERAL("YUV4MPEG2 W2 H1 F25:1 Ip A1:1 Cmono XCOLORRANGE=FULL\nFRAME\n\0\377FRAME\n\0\377"),
        LITERAL("P5\n2 1\n255\n\0\377P5\n2 1\n255\n\0\377"),
        LITERAL("P6\n2 1\n255\n\0\0\0\377\377\377P6\n2 1\n255\n\0\0\0\377\377\377"),
        LITERAL("\20\353\200\200\20\353\200\200"),
    };
    for (int container = 0; container < RBMVI_COUNT(wanted); container++) {
        for (size_t room = 0; room <= wanted[container].size; room++, release_kept(t)) {
            bytes out = empty_bytes(t, room);
            const rbmv_status status = write_twice(t, (rbmv_container)container, into(&out));
            CHECK(room < wanted[container].size ? status == RBMV_ERROR_IO
                                                : !status && same_bytes(out, wanted[container]));
        }
    }
}

static void an_array_counts_its_frames_in_a_file_or_a_pipe(fixture *t) {
    bytes piped = empty_bytes(t, 200);
    CHECK_OK(write_twice(t, RBMV_CONTAINER_NPY, into(&piped)));
    CHECK_OK(write_twice(t, RBMV_CONTAINER_NPY, rbmv_sink_path("frames.npy")));
    CHECK(same_bytes(piped, read_file(t, "frames.npy")) && piped.size == 132);
    CHECK(memcmp(piped.data, "\223NUMPY\1\0\166\0", 10) == 0 && memcmp(piped.data + 127, "\n\0\377\0\377", 5) == 0);
    CHECK(strstr(piped.data + 10, "{'descr': '|u1', 'fortran_order': False, 'shape': (2, 1, 2), }"));
}

static void y4m_refuses_a_second_size(fixture *t) {
    bytes out = empty_bytes(t, 200);
    rbmv_writer *writer;
    CHECK_OK(rbmv_writer_open(t->context, NULL, into(&out), &writer));
    CHECK_OK(rbmv_writer_write(writer, blank_image(t, RBMV_FORMAT_NV12, 3, 3)));
    CHECK_FAILS(rbmv_writer_write(writer, blank_image(t, RBMV_FORMAT_NV12, 2, 3)), RBMV_ERROR_FORMAT, "frame 1 is 2x3");
    CHECK_OK(rbmv_writer_close(writer));
    CHECK(read_all(t, out).frames == 1);
}

static const test writer_tests[] = {
    TEST(each_container_gets_its_bytes_or_an_error),
    TEST(an_array_counts_its_frames_in_a_file_or_a_pipe),
    TEST(y4m_refuses_a_second_size),
    NO_MORE_TESTS,
};

#endif
