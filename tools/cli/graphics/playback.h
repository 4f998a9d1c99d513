// A scene that plays for as long as someone watches: it replays when it finishes, and reloads
// when its files change.
#ifndef FAVILLA_CLI_GRAPHICS_PLAYBACK_H
#define FAVILLA_CLI_GRAPHICS_PLAYBACK_H

#include "scene.h"

/// Fill in `path` and `simd`, and leave the rest zero.
typedef struct playback {
    const char *path;
    fv_simd simd;
    scene *stage;         ///< The latest version that loaded.
    uint64_t stamp;       ///< Of its files, when they were last read.
    bool is_broken;       ///< The files on disk do not load.
    bool is_stamped;      ///< The user has added decals, so it does not replay by itself.
    double idle_time;     ///< Seconds since it finished.
    fv_error last_report; ///< So that a lasting fault is printed once.
} playback;

/// Loads and starts the scene.
bool playback_open(playback *player, fv_error *error);

void playback_close(playback *player);

/// Prints the error on stderr, unless it was the last one printed.
void playback_report(playback *player, const fv_error *error);

/// Starts again, and runs to `time` at once.
void playback_seek(playback *player, double time);

void playback_advance(playback *player, double dt);

/// Loads the files again if they have changed, and returns whether there is a new scene. If they
/// do not load, it prints why and keeps the old one.
bool playback_reload(playback *player);

#endif
