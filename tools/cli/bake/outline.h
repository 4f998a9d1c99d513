// What a scene's particles are like and how far they reach, over all the moments of a sheet.
#ifndef FAVILLA_CLI_BAKE_OUTLINE_H
#define FAVILLA_CLI_BAKE_OUTLINE_H

#include "moments.h"
#include "studio.h"

typedef struct outline {
    unsigned blends; ///< Bit n is set if something is drawn with blend mode n.
    bool is_crisp;   ///< Something snaps to pixels or has nearest filtering.

    /// Where the boxes are measured from, along the camera's right, up and back.
    fv_matrix frame;
    fv_bounds loose;   ///< The world's own bounds, which leave room to spare.
    fv_bounds visible; ///< What shows.
} outline;

/// Plays through the moments without drawing. So far `visible` holds only the particles' centres.
bool outline_measure(const moments *times, outline *found, fv_error *error);

/// Draws the moments small, and makes `visible` hold every pixel that shows.
bool outline_trace(const moments *times, studio *room, outline *found, fv_error *error);

/// An orthographic camera that shows `visible` with a clear border in a frame of this many
/// pixels, and is then drawn back by `slack`, which is 1 or more.
scene_camera outline_shot(const outline *found, int width, int height, double slack);

/// Whether anything shows in the outermost pixels of the studio's layer.
bool layer_touches_border(const studio *room);

#endif
