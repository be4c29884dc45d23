/* The self-taught tracker. */
#ifndef RBMV_PURSUIT_API_H
#define RBMV_PURSUIT_API_H

#include "../rbm/api.h"

typedef enum rbmv_scaling { RBMV_SCALING_STANDARD, RBMV_SCALING_MAXIMUM } rbmv_scaling;

typedef enum rbmv_gaze_code {
    RBMV_GAZE_AXIS,   /* a one-hot group for each axis */
    RBMV_GAZE_FULL,   /* one unit for each saccade */
    RBMV_GAZE_ANALOG, /* one binary unit for each axis, holding a fraction */
    RBMV_GAZE_REAL    /* one Gaussian unit for each axis */
} rbmv_gaze_code;

typedef enum rbmv_readout { RBMV_READOUT_FREE_ENERGY, RBMV_READOUT_ONE_PASS } rbmv_readout;
typedef enum rbmv_saccade { RBMV_SACCADE_RANDOM, RBMV_SACCADE_MOTION } rbmv_saccade;
typedef enum rbmv_constancy { RBMV_CONSTANCY_PIXELS, RBMV_CONSTANCY_FEATURES } rbmv_constancy;

/* A model and how it learns. docs/teaching.md gives each field's limits and default. */
typedef struct rbmv_pursuit_desc {
    int range;        /* the longest saccade along an axis, in pixels */
    int motion_delay; /* frames between the two that the encoder compares */
    int gaze_delay;   /* frames from the second of them to the saccade */

    int surround; /* the centre-surround filter's radius; 0 for raw pixels */
    int rectify;  /* keep only its positive part */
    float blur;   /* the deviation of a 3x3 blur; 0 for none */
    rbmv_scaling scaling;

    int factors, hidden; /* of the motion encoder, a gated RBM */
    rbmv_units units;
    float initial_deviation; /* of its weights */
    int pooling;             /* average the codes of the window and its eight neighbours */
    rbmv_learning encoder;

    rbmv_gaze_code code;
    int gaze_hidden;
    rbmv_readout readout;
    float conditional; /* the share of the gaze RBM's updates that model the gaze given the code, not both together */
    rbmv_learning gaze;

    rbmv_learning texture; /* of the RBM on 4x4 pixels whose features the full tracker remembers a target by */

    rbmv_saccade saccade;
    int saccades;    /* tried in each scene */
    float stillness; /* the share of random saccades that stay put */
    rbmv_constancy constancy;
    float alpha;     /* a saccade's reward is 1 - alpha times its mean squared error */
    float tolerance; /* in real video, the share of a window's variance that is forgiven as well */

    int64_t samples;  /* pairs of windows that the encoder learns from */
    float gaze_share; /* scenes that the gaze RBM learns from, for each of those pairs */
    float real_share; /* the share of scenes that take two frames of a video, not one frame twice */
    int drift;        /* shift those scenes as well, so that a still video shows every motion */
    float noise;      /* each scene's looks get sensor noise of a deviation up to this many grey levels */
    float tremor;     /* and each look is off by up to this share of a pixel, as real motion always is */
    float final_rate; /* rates fall in a line to this share of their first values */
    uint64_t seed;
} rbmv_pursuit_desc;

RBMV_API rbmv_pursuit_desc rbmv_pursuit_defaults(void);
/* "default", or "printed": the recipe as it was published, which does not learn. */
RBMV_API rbmv_status rbmv_pursuit_preset(rbmv_context *context, const char *name, rbmv_pursuit_desc *desc);
/* Sets a field from text, as a model file spells it: ("code", "full") or ("encoder.rate", "0.002"). */
RBMV_API rbmv_status rbmv_pursuit_set(rbmv_context *context, rbmv_pursuit_desc *desc, const char *name,
                                      const char *value);

/* The networks that follow motion and describe a target. Only rbmv_pursuit_teach changes one, so any number of
 * trackers, on any threads and contexts, may share it. */
typedef struct rbmv_pursuit rbmv_pursuit;

/* An untrained model. */
RBMV_API rbmv_status rbmv_pursuit_create(rbmv_context *context, const rbmv_pursuit_desc *desc, rbmv_pursuit **model);
/* A copy of the model that is compiled in. */
RBMV_API rbmv_status rbmv_pursuit_load_builtin(rbmv_context *context, rbmv_pursuit **model);
RBMV_API rbmv_status rbmv_pursuit_load(rbmv_context *context, rbmv_source source, rbmv_pursuit **model);
RBMV_API rbmv_status rbmv_pursuit_save(rbmv_context *context, const rbmv_pursuit *model, rbmv_sink sink);
RBMV_API rbmv_pursuit_desc rbmv_pursuit_get_desc(const rbmv_pursuit *model);
RBMV_API void rbmv_pursuit_destroy(rbmv_pursuit *model);
/* Writes the encoder's filters as one frame: those for the earlier window on the left, the later on the right. */
RBMV_API rbmv_status rbmv_pursuit_draw_filters(rbmv_context *context, const rbmv_pursuit *model, rbmv_writer *writer);

typedef struct rbmv_footage_desc {
    size_t
        memory; /* bytes of pixels to keep; default 128 MiB. Past that, a fair sample of all that is added is kept. */
    uint64_t seed;
} rbmv_footage_desc;

/* Photographs and video to learn from, copied as 8-bit grey. */
typedef struct rbmv_footage rbmv_footage;

RBMV_API rbmv_footage_desc rbmv_footage_defaults(void);
RBMV_API rbmv_status rbmv_footage_create(rbmv_context *context, const rbmv_footage_desc *desc, rbmv_footage **footage);
/* The image must be at least 24 pixels a side. `follows` says that it is the next frame after the last one added. */
RBMV_API rbmv_status rbmv_footage_add(rbmv_footage *footage, rbmv_image image, int follows);
RBMV_API void rbmv_footage_destroy(rbmv_footage *footage);

/* Trains the model on from where it stands, with no labels. `progress` may be null. If teaching fails or is
 * cancelled, the model is as it was. */
RBMV_API rbmv_status rbmv_pursuit_teach(rbmv_context *context, rbmv_pursuit *model, const rbmv_footage *footage,
                                        const rbmv_progress *progress);

typedef struct rbmv_score_desc {
    int patches; /* default 1000 */
    int range;   /* the longest saccade that is called for; default 0, for the model's own range */
    uint64_t seed;
} rbmv_score_desc;

RBMV_API rbmv_score_desc rbmv_score_defaults(void);
/* Shifts patches whose grey-level variance is above 5, and gives the share for which the model's saccade is exact. */
RBMV_API rbmv_status rbmv_pursuit_score(rbmv_context *context, const rbmv_pursuit *model, const rbmv_score_desc *desc,
                                        const rbmv_footage *footage, const rbmv_progress *progress, float *accuracy);

typedef struct rbmv_tracker_desc {
    const rbmv_pursuit *model; /* must outlive the tracker; default null, for a copy of the built-in model */

    /* The full tracker's parts. Each is 1 by default, and 0 switches it off. */
    int velocity;   /* foretells the next move */
    int motion;     /* the motion networks pursue the target from there */
    int appearance; /* takes out their slip; without it, none of the next three works, and no target is ever lost */
    int colour, scale;
    int search; /* looks all over the frame for a lost target */

    int classic;      /* 1: move a box of fixed size by whole pixels, by the motion networks alone; default 0 */
    int jump;         /* classic only: after five still frames, jump to the most salient motion nearby; default 0 */
    int samples;      /* classic only; not 0: learn as it runs, from this many pairs a frame, in a copy of the model */
    float plasticity; /* the share of the model's rates that it learns at; default 0.1 */
    uint64_t seed;
} rbmv_tracker_desc;

/* What the caller knows of the time since the last update. */
typedef struct rbmv_hint {
    float elapsed;     /* in frames: 1 as a rule, and 3 after two were dropped */
    rbmv_point camera; /* pixels that the camera's turning has moved the picture by; a pan to the right is negative */
} rbmv_hint;

typedef struct rbmv_target {
    rbmv_box box;     /* while lost, a guess */
    float confidence; /* from 0 to 1: how much it looks as it usually does */
    int lost;
    rbmv_point velocity; /* pixels a frame, less the hinted motion of the camera */
} rbmv_target;

/* Follows one target. */
typedef struct rbmv_tracker rbmv_tracker;

RBMV_API rbmv_tracker_desc rbmv_tracker_defaults(void);
RBMV_API rbmv_hint rbmv_hint_defaults(void);
RBMV_API rbmv_status rbmv_tracker_create(rbmv_context *context, const rbmv_tracker_desc *desc, rbmv_tracker **tracker);
/* The size for rbmv_allocator_from_block that holds a context and `count` trackers on this CPU, with room to resume one
 * from memory; or 0 if a descriptor is invalid. If `desc` names no model, there is room for one built-in model, so for
 * several trackers call rbmv_pursuit_load_builtin first, and give that to each. */
RBMV_API size_t rbmv_tracker_block_size(const rbmv_context_desc *context_desc, const rbmv_tracker_desc *desc,
                                        int count);
/* The box must overlap the frame. Starting again forgets everything, what was learned included. */
RBMV_API rbmv_status rbmv_tracker_start(rbmv_tracker *tracker, rbmv_image frame, rbmv_box box);
/* `hint` may be null. Frames may change format but not size, and one that is refused changes nothing. Neither this
 * call nor rbmv_tracker_start allocates, or keeps the frame. */
RBMV_API rbmv_status rbmv_tracker_update(rbmv_tracker *tracker, rbmv_image frame, const rbmv_hint *hint,
                                         rbmv_target *target);
/* The same for `count` trackers that were made from `context`, across its threads. A tracker that meets NaN in the
 * frame stays as it was and fails the call, but the others move on. */
RBMV_API rbmv_status rbmv_tracker_update_many(rbmv_context *context, rbmv_tracker *const *trackers, int count,
                                              rbmv_image frame, const rbmv_hint *hint, rbmv_target *targets);
/* Saves all that a started tracker knows of its target, but not its model, nor what it has taught that. */
RBMV_API rbmv_status rbmv_tracker_save(const rbmv_tracker *tracker, rbmv_sink sink);
/* In place of rbmv_tracker_start: goes on exactly where a tracker with the same model and descriptor was saved.
 * `target` may be null. A state that was learned with other features is refused. A failure changes nothing. */
RBMV_API rbmv_status rbmv_tracker_resume(rbmv_tracker *tracker, rbmv_source source, rbmv_target *target);
/* The model in use, which changes if the tracker learns. It may end with the tracker. */
RBMV_API const rbmv_pursuit *rbmv_tracker_get_model(const rbmv_tracker *tracker);
RBMV_API void rbmv_tracker_destroy(rbmv_tracker *tracker);

#define RBMV_SALIENCY_PITCH 10 /* pixels from a cell to the next, once the frame is shrunk */

typedef struct rbmv_saliency_desc {
    const rbmv_pursuit *model; /* as for a tracker */
    int shrink; /* frames are seen this many times smaller, so faster motion shows; default 0, for about 320 px wide */
} rbmv_saliency_desc;

typedef struct rbmv_peak {
    rbmv_point place; /* the most salient cell's middle, in the frame's pixels */
    float saliency;   /* the map's sum over the cells that touch it, and those that touch them */
    rbmv_box box;     /* round all that moves with it */
} rbmv_peak;

/* Finds what moves against the scene, by running the motion networks on a grid. */
typedef struct rbmv_saliency rbmv_saliency;

RBMV_API rbmv_saliency_desc rbmv_saliency_defaults(void);
RBMV_API rbmv_status rbmv_saliency_create(rbmv_context *context, const rbmv_saliency_desc *desc, int width, int height,
                                          rbmv_saliency **saliency);
/* Compares a frame with the one before. After the first, nothing is salient. */
RBMV_API rbmv_status rbmv_saliency_update(rbmv_saliency *saliency, rbmv_image frame);
/* A value up to 2 for each cell, 0 where nothing moves. It belongs to `saliency`. */
RBMV_API rbmv_matrix rbmv_saliency_get_map(const rbmv_saliency *saliency);
/* Writes up to `most` peaks, one for each separate moving thing and the strongest first, and returns how many. */
RBMV_API int rbmv_saliency_find_peaks(rbmv_saliency *saliency, rbmv_peak *peaks, int most);
RBMV_API void rbmv_saliency_destroy(rbmv_saliency *saliency);

typedef struct rbmv_flow_desc {
    const rbmv_pursuit *model; /* as for a tracker */
    int motion;                /* the motion networks make each level's first guess; default 1 */
    int steps;                 /* of smoothing that keeps brightness, after each warp; default 16 */
    int finest;                /* the last level is this many times halved; default 0 */
} rbmv_flow_desc;

/* Dense motion between frames of one size. */
typedef struct rbmv_flow rbmv_flow;

RBMV_API rbmv_flow_desc rbmv_flow_defaults(void);
RBMV_API rbmv_status rbmv_flow_create(rbmv_context *context, const rbmv_flow_desc *desc, int width, int height,
                                      rbmv_flow **flow);
/* `motion` is height x 2 width, and takes for each pixel of `from` how far it has gone in `to`: x, then y. */
RBMV_API rbmv_status rbmv_flow_compute(rbmv_flow *flow, rbmv_image from, rbmv_image to, rbmv_matrix motion);
RBMV_API void rbmv_flow_destroy(rbmv_flow *flow);

#endif
