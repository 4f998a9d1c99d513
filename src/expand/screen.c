// A camera and a viewport as functions from positions to pixels.
#include "expand/job.h"

#include "space/camera.h"

fv_screen fv_screen_for(const fv_camera *camera, fv_viewport viewport) {
    double least_depth = camera->depth_range == FV_DEPTH_ZERO_TO_ONE ? 0 : -1;
    // The near plane is the end of the depth range that lies toward the view's +z.
    bool is_reversed = camera->projection[10] - least_depth * camera->projection[11] >= 0;
    fv_screen screen = {.is_mirrored = fv_camera_is_mirrored(camera)};
    for (int column = 0; column < 4; column++) {
        double z = fv_camera_clip_entry(camera, 2, column);
        double w = fv_camera_clip_entry(camera, 3, column);
        screen.x[column] =
            (float)((w + fv_camera_clip_entry(camera, 0, column)) * viewport.width / 2);
        screen.y[column] =
            (float)((w - fv_camera_clip_entry(camera, 1, column)) * viewport.height / 2);
        screen.z[column] = (float)z;
        screen.w[column] = (float)w;
        screen.clearance[column] = (float)(is_reversed ? w - z : z - least_depth * w);
        screen.is_perspective = screen.is_perspective || w != (column == 3);
    }
    return screen;
}
