#ifndef RBMVI_PURSUIT_BUILTIN_DATA_H
#define RBMVI_PURSUIT_BUILTIN_DATA_H
static const char *const rbmvi_builtin_settings[][2] = {{"range", "2"}};
static const float rbmvi_builtin_steps[] = {1};
static const char *const rbmvi_builtin_weights[] = {"##"};
#endif
