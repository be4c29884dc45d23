#ifndef RBMVISION_H
#define RBMVISION_H
#include "core/api.h"
#include "simd/api.h"
#endif
#ifdef RBMV_IMPLEMENTATION
#include "simd/startup.h"
#include "simd/multiply.h"
#endif
