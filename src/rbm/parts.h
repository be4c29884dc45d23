/* The parts that define this layer's public calls. */
#ifndef RBMVI_RBM_PARTS_H
#define RBMVI_RBM_PARTS_H

#include "rbm_trainer.h"
#include "likelihood.h"
#include "sampler.h"
#include "gated_trainer.h"
#include "dbn_use.h"
#include "dbn_trainer.h"
#include "features_trainer.h"
#include "invariance.h"
#include "svm_fit.h"
#include "picture.h"

#endif
