#ifndef TESTS_IO_SUITES_H
#define TESTS_IO_SUITES_H

#include "netpbm.h"
#include "y4m.h"
#include "writer.h"
#include "model_file.h"
#include "dataset.h"

static const test *const io_suites[] = {netpbm_tests, y4m_tests, writer_tests, model_file_tests, dataset_tests, NULL};

#endif
