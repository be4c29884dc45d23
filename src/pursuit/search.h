/* Where to look for a lost target: one more window in each frame, so that no frame is slow. */
#ifndef RBMVI_PURSUIT_SEARCH_H
#define RBMVI_PURSUIT_SEARCH_H

#include "likeness.h"

#define RBMVI_SEARCH_PITCH 13.0f /* cells between windows; a target is seen well only in a window's middle */

/* Even turns go round the eight windows next to the last aim, and odd ones through the whole frame. Each sweep is set
 * off from the one before, so that no place always falls between windows. */
static rbmvi_aim rbmvi_search_aim(rbmvi_aim last, int turn, const rbmv_image *frame) {
    static const signed char ring[8][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {-1, 1}, {1, -1}};
    const rbmv_point pitch = rbmvi_point_scale(rbmvi_cell_size(last.size), RBMVI_SEARCH_PITCH);
    const int64_t columns = (int64_t)((float)frame->width / pitch.x) + 1,
                  rows = (int64_t)((float)frame->height / pitch.y) + 1;
    const int step = turn / 2, sweep = (int)(step / (columns * rows));
    const int column = (int)(step % columns), row = (int)(step / columns % rows);
    const float offset = sweep % 2 ? 0.75f : 0.25f;
    if (turn % 2)
        last.centre = rbmvi_point(((float)column + offset) * (float)frame->width / (float)columns,
                                  ((float)row + offset) * (float)frame->height / (float)rows);
    else
        last.centre = rbmvi_point(last.centre.x + (float)ring[step % 8][0] * pitch.x,
                                  last.centre.y + (float)ring[step % 8][1] * pitch.y);
    last.centre = rbmvi_point_confine(last.centre, frame);
    return last;
}

#endif
