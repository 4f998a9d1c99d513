#include "playback.h"

#include "shader_notes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define PAUSE_BEFORE_REPLAY 0.4
#define MOST_SEEK_STEPS 240

static uint64_t mix(uint64_t stamp, uint64_t value) {
    stamp = (stamp ^ value) * 0x9e3779b97f4a7c15U;
    return stamp ^ (stamp >> 29);
}

/// A number that changes when any of the files is written, replaced, removed or put back.
static uint64_t stamp_files(const scene *stage) {
    uint64_t stamp = 1;
    for (int i = 0; i < scene_file_count(stage); i++) {
        struct stat status;
        if (stat(scene_file(stage, i), &status) != 0) {
            status = (struct stat){0};
        }
        // The change time moves even when a copy keeps an older file's modification time.
        stamp = mix(stamp, (uint64_t)status.st_ctim.tv_sec);
        stamp = mix(stamp, (uint64_t)status.st_ctim.tv_nsec);
        stamp = mix(stamp, (uint64_t)status.st_size);
        stamp = mix(stamp, (uint64_t)status.st_ino);
    }
    return stamp;
}

/// Takes the place of the present scene only if all of it is good.
bool playback_open(playback *player, fv_error *error) {
    scene *stage = scene_load(player->path, error);
    if (!stage) {
        return false;
    }
    uint64_t stamp = stamp_files(stage);
    if (!check_before_drawing(stage, error) || !scene_start(stage, player->simd, error)) {
        scene_destroy(stage);
        return false;
    }
    scene_destroy(player->stage);
    player->stage = stage;
    player->stamp = stamp;
    player->idle_time = 0;
    return true;
}

void playback_close(playback *player) {
    scene_destroy(player->stage);
    player->stage = NULL;
}

void playback_report(playback *player, const fv_error *error) {
    if (strcmp(error->message, player->last_report.message) != 0) {
        fprintf(stderr, "%s\n", error->message);
        player->last_report = *error;
    }
}

static void step(playback *player, double dt) {
    fv_error error;
    if (!scene_step(player->stage, dt, &error)) {
        playback_report(player, &error);
    }
}

void playback_seek(playback *player, double time) {
    fv_error error;
    player->idle_time = 0;
    player->is_stamped = false;
    if (!scene_start(player->stage, player->simd, &error)) {
        playback_report(player, &error);
        return;
    }
    int steps = (int)fmin(ceil(time * 60), MOST_SEEK_STEPS);
    for (int i = 0; i < steps; i++) {
        step(player, time / steps);
    }
}

void playback_advance(playback *player, double dt) {
    if (player->is_stamped || !scene_is_finished(player->stage)) {
        step(player, dt);
        return;
    }
    player->idle_time += dt;
    if (player->idle_time >= PAUSE_BEFORE_REPLAY) {
        playback_seek(player, 0);
    }
}

bool playback_reload(playback *player) {
    // A broken version may be waiting for a file that the good one does not list, so it is tried
    // again whether or not anything is seen to change.
    uint64_t stamp = stamp_files(player->stage);
    if (stamp == player->stamp && !player->is_broken) {
        return false;
    }

    fv_error error;
    player->is_broken = !playback_open(player, &error);
    if (player->is_broken) {
        playback_report(player, &error);
        return false;
    }
    player->last_report.message[0] = '\0';
    printf("%s: reloaded\n", player->path);
    fflush(stdout);
    return true;
}
