/* Every subcommand, in the order that `rbmv --help` lists them. */
#include "rbmv.h"

extern const tool_command info_command, convert_command, track_command, teach_command, shifts_command, flow_command;

extern const tool_command retina_command, classify_command;

static const tool_command *const retina_commands[] = {&retina_command, &classify_command, NULL};
extern const tool_command rbm_train_command, rbm_eval_command, rbm_infer_command, rbm_classify_command,
    rbm_sample_command, rbm_restore_command, dbn_train_command, dbn_infer_command, dbn_classify_command,
    dbn_sample_command, gated_train_command, gated_analogy_command;

static const tool_command *const rbm_commands[] = {&rbm_train_command,
                                                   &rbm_eval_command,
                                                   &rbm_infer_command,
                                                   &rbm_classify_command,
                                                   &rbm_sample_command,
                                                   &rbm_restore_command,
                                                   &dbn_train_command,
                                                   &dbn_infer_command,
                                                   &dbn_classify_command,
                                                   &dbn_sample_command,
                                                   &gated_train_command,
                                                   &gated_analogy_command,
                                                   NULL};
extern const tool_command attend_train_command, attend_eval_command, attend_look_command, attend_value_command,
    attend_clutter_command;

static const tool_command *const attend_commands[] = {&attend_train_command,   &attend_eval_command,
                                                      &attend_look_command,    &attend_value_command,
                                                      &attend_clutter_command, NULL};
extern const tool_command features_train_command, features_extract_command, features_fit_command,
    features_predict_command, features_invariance_command;

static const tool_command *const features_commands[] = {&features_train_command,      &features_extract_command,
                                                        &features_fit_command,        &features_predict_command,
                                                        &features_invariance_command, NULL};
static const tool_command *const file_commands[] = {&info_command, &convert_command, NULL};
static const tool_command *const pursuit_commands[] = {&track_command, &flow_command, &teach_command, &shifts_command,
                                                       NULL};

const tool_command *const *const families[] = {
    pursuit_commands, rbm_commands, features_commands, retina_commands, attend_commands, file_commands, NULL};
