// Loading files, and giving up with a message.
#ifndef RANGE_ASSETS_H
#define RANGE_ASSETS_H

#include <favilla/favilla.h>
#include <favilla/gl.h>
#include <favilla/json.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

#define LIBRARY_FILE(name) SOURCE_DIR "/effects/" name
#define RANGE_FILE(name) SOURCE_DIR "/examples/range/" name

/// Prints the reason and ends the game.
_Noreturn void give_up(const char *reason);

/// Gives up with the error's message unless the call that was given it `worked`.
void require(bool worked, const fv_error *error);

/// These load a file, or give up.
fv_effect *require_effect(const char *path);
fv_palette *require_palette(const char *path);

/// How favilla_gl reads the pictures that effects name.
fv_gl_texture_loader texture_loader(void);

/// Has one of the effect's kinds of decal lie in the same shadows as the surface under it.
void shade_decals(fv_effect *effect, const char *kind);

#endif
