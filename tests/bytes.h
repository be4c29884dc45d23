/* Bytes in memory and on disk, for tests to read and write. Each test runs in an empty folder of its own. */
#ifndef TESTS_BYTES_H
#define TESTS_BYTES_H

#include "check.h"

typedef struct bytes {
    char *data; /* followed by a zero */
    size_t size, capacity;
} bytes;

#define LITERAL(text) ((bytes){(char *)(text), sizeof(text) - 1, 0})

static bytes empty_bytes(fixture *t, size_t capacity) { return (bytes){keep(t, capacity + 1), 0, capacity}; }

/* A sink that fails once it is full. */
static int bytes_write(void *user, const void *data, size_t size) {
    bytes *to = user;
    if (size > to->capacity - to->size)
        return 1;
    memcpy(to->data + to->size, data, size);
    to->size += size;
    return 0;
}

static void append(bytes *to, const char *text) { CHECK(bytes_write(to, text, strlen(text)) == 0); }
static rbmv_sink into(bytes *to) { return rbmv_sink_callback(bytes_write, to); }
static rbmv_source from(bytes data) { return rbmv_source_memory(data.data, data.size); }
static int same_bytes(bytes a, bytes b) { return a.size == b.size && memcmp(a.data, b.data, a.size) == 0; }

/* A source that gives one byte at a time, as a slow pipe might. */
static ptrdiff_t bytes_trickle(void *user, void *data, size_t size) {
    bytes *left = user;
    if (!left->size || !size)
        return 0;
    *(char *)data = *left->data++;
    left->size--;
    return 1;
}

/* Overwrites the first `old` with a text of the same length. */
static void patch(bytes data, const char *old, const char *replacement) {
    const size_t length = strlen(old);
    size_t at = 0;
    while (at + length <= data.size && memcmp(data.data + at, old, length) != 0)
        at++;
    CHECK(at + length <= data.size && strlen(replacement) == length);
    memcpy(data.data + at, replacement, length);
}

static void write_file(const char *path, bytes data) {
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(data.data, 1, data.size, file) == data.size && fclose(file) == 0);
}

static bytes read_file(fixture *t, const char *path) {
    struct stat status;
    FILE *file = fopen(path, "rb");
    bytes data;
    CHECK(file && stat(path, &status) == 0);
    data = empty_bytes(t, (size_t)status.st_size);
    data.size = fread(data.data, 1, data.capacity, file);
    fclose(file);
    return data;
}

/* A file of the source tree. */
static bytes source_file(fixture *t, const char *name) {
    char path[4096];
    CHECK(getenv("RBMV_SOURCE"));
    snprintf(path, sizeof path, "%s/%s", getenv("RBMV_SOURCE"), name);
    return read_file(t, path);
}

static int file_exists(const char *path) { return access(path, F_OK) == 0; }

#endif
