#include "assets.h"
#include "file_names.h"
#include "numbers.h"
#include "source_files.h"
#include "texture_png.h"

#include <stdlib.h>
#include <string.h>

enum {
    ALPHA_NONE,
    ALPHA_FROM_INPUT,
    ALPHA_FROM_GRAY
};

#define FILTER_POINT 0
#define SPRITES_MULTIPLE 2

static size_t count_bytes(const image *picture) {
    return (size_t)picture->width * picture->height * 4;
}

static bool has_alpha(const image *picture) {
    for (size_t i = 3; i < count_bytes(picture); i += 4) {
        if (picture->pixels[i] < UINT8_MAX) {
            return true;
        }
    }
    return false;
}

// Over black, the picture then looks as it did.
static void take_alpha_from_light(uint8_t *pixel) {
    int light = (int)fmax(pixel[0], fmax(pixel[1], pixel[2]));
    for (int i = 0; i < 3; i++) {
        pixel[i] = light > 0 ? pixel[i] * UINT8_MAX / light : UINT8_MAX;
    }
    pixel[3] = light;
}

// Returns whether it changed anything.
static bool treat_alpha(import_builder *builder, const char *path, const unity_node *importer,
                        unity_treatment treatment, image *picture) {
    int source = unity_flag(importer, "grayScaleToAlpha") ? ALPHA_FROM_GRAY : ALPHA_FROM_INPUT;
    source = treatment.is_opaque ? ALPHA_NONE : unity_int(importer, "alphaUsage", source);
    bool is_guessed = treatment.needs_alpha && source != ALPHA_FROM_GRAY && !has_alpha(picture);
    if (is_guessed) {
        builder_note(builder, "texture %s: its brightness is taken as alpha, since it has none",
                     file_base_name(path));
    }
    bool has_changed = false;
    for (size_t i = 0; i < count_bytes(picture); i += 4) {
        uint8_t *pixel = &picture->pixels[i];
        uint8_t before = pixel[3];
        if (is_guessed) {
            take_alpha_from_light(pixel);
        } else if (source != ALPHA_FROM_INPUT) {
            pixel[3] = source == ALPHA_NONE ? UINT8_MAX : (pixel[0] + pixel[1] + pixel[2]) / 3;
        }
        if (treatment.cutoff > 0) {
            pixel[3] = pixel[3] < treatment.cutoff * UINT8_MAX ? 0 : UINT8_MAX;
        }
        has_changed = has_changed || pixel[3] != before;
    }
    return has_changed;
}

static void encode_srgb(image *picture) {
    uint8_t encoded[UINT8_MAX + 1];
    for (int i = 0; i <= UINT8_MAX; i++) {
        encoded[i] = (uint8_t)lround(UINT8_MAX * fv_linear_to_srgb((double)i / UINT8_MAX));
    }
    for (size_t i = 0; i < count_bytes(picture); i++) {
        picture->pixels[i] = i % 4 < 3 ? encoded[picture->pixels[i]] : picture->pixels[i];
    }
}

// `x` and `y` count cells of the turned picture.
static const uint8_t *find_source_pixel(const image *picture, unity_treatment treatment, double x,
                                        double y) {
    double across = x - floor(x);
    double down = y - floor(y);
    double u = treatment.quarter_turns > 0 ? down : treatment.quarter_turns < 0 ? 1 - down : across;
    double v = treatment.quarter_turns > 0   ? 1 - across
               : treatment.quarter_turns < 0 ? across
                                             : down;
    u = (floor(x) + (treatment.mirrors[0] ? 1 - u : u)) / treatment.columns;
    v = (floor(y) + (treatment.mirrors[1] ? 1 - v : v)) / treatment.rows;
    return &picture->pixels[4 * ((size_t)(v * picture->height) * picture->width +
                                 (size_t)(u * picture->width))];
}

static bool turn_cells(image *picture, unity_treatment treatment) {
    image turned = *picture;
    if (treatment.quarter_turns != 0) {
        double aspect = (double)treatment.columns / treatment.rows;
        turned.width = (int)fmin(ceil(picture->height * aspect), MAX_IMAGE_SIDE);
        turned.height = (int)fmin(ceil(picture->width / aspect), MAX_IMAGE_SIDE);
    }
    turned.pixels = malloc(count_bytes(&turned));
    if (!turned.pixels) {
        return false;
    }
    for (int y = 0; y < turned.height; y++) {
        for (int x = 0; x < turned.width; x++) {
            memcpy(&turned.pixels[4 * ((size_t)y * turned.width + x)],
                   find_source_pixel(picture, treatment,
                                     (x + 0.5) * treatment.columns / turned.width,
                                     (y + 0.5) * treatment.rows / turned.height),
                   4);
        }
    }
    free(picture->pixels);
    *picture = turned;
    return true;
}

static bool is_moved(unity_treatment treatment) {
    return treatment.quarter_turns != 0 || treatment.mirrors[0] || treatment.mirrors[1];
}

// Takes over the file.
static const char *add_treated(unity_world *world, const char *path, const unity_node *importer,
                               unity_treatment treatment, import_bytes file, image *picture) {
    import_builder *builder = world->builder;
    bool has_changed = treat_alpha(builder, path, importer, treatment, picture);
    if (world->project->color_space == UNITY_LINEAR &&
        unity_int(importer, "mipmaps.sRGBTexture", 1) == 0) {
        encode_srgb(picture);
        has_changed = true;
    }
    if (!has_changed && !is_moved(treatment) &&
        image_is_plain_png((fv_bytes){file.data, file.size})) {
        return builder_add_texture(builder, path, file);
    }
    free(file.data);
    if (is_moved(treatment)) {
        builder->out_of_memory |= !turn_cells(picture, treatment);
        path = builder_format(builder, "%.*s-turned.png", file_stem_length(path),
                              file_base_name(path));
    }
    import_picture added;
    builder_add_image(builder, path, picture, &added);
    return added.name;
}

// With no treatment, it only measures.
static unity_texture read_texture(unity_world *world, const char *path,
                                  const unity_treatment *treatment) {
    import_builder *builder = world->builder;
    unity_texture texture = {
        .importer = unity_read_settings(builder, builder_format(builder, "%s.meta", path))};
    texture.is_nearest =
        unity_int(texture.importer, "textureSettings.filterMode", 1) == FILTER_POINT;
    import_bytes file = {0};
    image picture = {0};
    fv_error cause;
    if (!name_list_add(&builder->result->files, path, &cause) ||
        !source_read(path, MAX_IMAGE_BYTES, &file, &cause)) {
        builder_note(builder, "texture: skipped; %s", cause.message);
    } else if (!image_decode((fv_bytes){file.data, file.size}, &picture, &cause)) {
        builder_note(builder, "texture %s: skipped; %s", file_base_name(path),
                     unity_is_lfs_pointer((fv_bytes){file.data, file.size}) ? UNITY_LFS_ADVICE
                                                                            : cause.message);
    }
    texture.width = picture.width;
    texture.height = picture.height;
    if (picture.pixels && treatment) {
        texture.name = add_treated(world, path, texture.importer, *treatment, file, &picture);
    } else {
        free(file.data);
    }
    free(picture.pixels);
    return texture;
}

unity_texture unity_measure_texture(unity_world *world, const unity_node *reference) {
    const char *path = unity_asset_path(world, reference);
    return path ? read_texture(world, path, NULL) : (unity_texture){0};
}

unity_texture unity_add_texture(unity_world *world, const unity_node *reference,
                                unity_treatment treatment) {
    import_builder *builder = world->builder;
    const char *path = unity_asset_path(world, reference);
    if (!path) {
        if (!unity_is_built_in(reference)) {
            builder_note(builder, "texture: skipped; no .meta file has its GUID, %.32s",
                         unity_text(reference, "guid"));
        }
        return (unity_texture){0};
    }
    bool moves = is_moved(treatment);
    const char *key = builder_format(
        builder, "%s %d %d %d %d %d %d %d %g", path, treatment.quarter_turns, treatment.mirrors[0],
        treatment.mirrors[1], moves * treatment.columns, moves * treatment.rows,
        treatment.is_opaque, treatment.needs_alpha, treatment.cutoff);
    name_entry *entry = name_list_add(&world->made, key, NULL);
    if (entry && entry->value) {
        return *(const unity_texture *)entry->value;
    }
    unity_texture texture = read_texture(world, path, &treatment);
    if (entry && texture.name) {
        entry->value = builder_copy(builder, &texture, 1, sizeof texture);
    }
    return texture;
}

fv_region_def unity_sprite_region(const unity_texture *texture, const unity_node *sprite) {
    const unity_node *importer = texture->importer;
    if (unity_int(importer, "spriteMode", 0) != SPRITES_MULTIPLE) {
        return (fv_region_def){0, 0, 1, 1};
    }
    // Older files give each sprite only a name, and list the names by id.
    const char *id = unity_text(sprite, "fileID");
    const char *name = unity_text(unity_get(importer, "fileIDToRecycleName"), id);
    for (const unity_node *item = unity_first(importer, "spriteSheet.sprites"); item;
         item = item->next) {
        if (strcmp(unity_text(item, "internalID"), id) == 0 ||
            strcmp(unity_text(item, "name"), name) == 0) {
            fv_vec3 corner = unity_vector(item, "rect", 0);
            double width = fmin(fmax(unity_number(item, "rect.width", 1), 1) / texture->width, 1);
            double height =
                fmin(fmax(unity_number(item, "rect.height", 1), 1) / texture->height, 1);
            double left = fmin(fmax(corner.x / texture->width, 0), 1 - width);
            double top = fmin(fmax(1 - corner.y / texture->height - height, 0), 1 - height);
            return (fv_region_def){import_tidy(left), import_tidy(top), import_tidy(width),
                                   import_tidy(height)};
        }
    }
    return (fv_region_def){0, 0, 1, 1};
}
