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
#define MOST_KEPT_BYTES (256 << 20) // Of pictures, between the files of one import.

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

static int find_alpha_source(const unity_node *importer, unity_treatment treatment) {
    int source = unity_flag(importer, "grayScaleToAlpha") ? ALPHA_FROM_GRAY : ALPHA_FROM_INPUT;
    return treatment.is_opaque ? ALPHA_NONE : unity_int(importer, "alphaUsage", source);
}

// Returns whether it changed anything.
static bool treat_alpha(int source, bool is_guessed, unity_treatment treatment, image *picture) {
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
    bool is_clockwise = treatment.quarter_turns > 0;
    double u = (floor(x) + (is_clockwise ? down : 1 - down)) / treatment.columns;
    double v = (floor(y) + (is_clockwise ? 1 - across : across)) / treatment.rows;
    size_t row = (size_t)fmin(v * picture->height, picture->height - 1);
    size_t column = (size_t)fmin(u * picture->width, picture->width - 1);
    return &picture->pixels[4 * (row * picture->width + column)];
}

static bool turn_cells(image *picture, unity_treatment treatment) {
    double aspect = (double)treatment.columns / treatment.rows;
    image turned = {.width = (int)fmin(ceil(picture->height * aspect), MAX_IMAGE_SIDE),
                    .height = (int)fmin(ceil(picture->width / aspect), MAX_IMAGE_SIDE)};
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

/// A texture once it is treated. Many of a project's effects use one, and making it is slow.
typedef struct prepared {
    int width; ///< Of the file itself.
    int height;
    bool has_guessed_alpha;
    size_t size;
    unsigned char png[];
} prepared;

static prepared *prepare(const unity_project *project, const unity_node *importer,
                         unity_treatment treatment, fv_bytes file, image *picture) {
    int source = find_alpha_source(importer, treatment);
    prepared facts = {picture->width, picture->height,
                      treatment.needs_alpha && source != ALPHA_FROM_GRAY && !has_alpha(picture), 0};
    bool has_changed = treat_alpha(source, facts.has_guessed_alpha, treatment, picture);
    bool is_linear =
        project->color_space == UNITY_LINEAR && unity_int(importer, "mipmaps.sRGBTexture", 1) == 0;
    if (is_linear) {
        encode_srgb(picture);
    }
    import_bytes png = {0};
    if (has_changed || is_linear || treatment.quarter_turns != 0 || !image_is_plain_png(file)) {
        if ((treatment.quarter_turns != 0 && !turn_cells(picture, treatment)) ||
            !texture_encode_png(picture, &png, NULL)) {
            return NULL;
        }
        file = (fv_bytes){png.data, png.size};
    }
    facts.size = file.size;
    prepared *result = malloc(sizeof *result + file.size);
    if (result) {
        *result = facts;
        memcpy(result->png, file.data, file.size);
    }
    free(png.data);
    return result;
}

static prepared *read_picture(unity_world *world, const char *path, const unity_node *importer,
                              unity_treatment treatment) {
    import_bytes file;
    fv_error cause;
    if (!source_read(path, MAX_IMAGE_BYTES, &file, &cause)) {
        builder_note(world->builder, "texture: skipped; %s", cause.message);
        return NULL;
    }
    fv_bytes contents = {file.data, file.size};
    image picture = {0};
    prepared *result = NULL;
    if (image_decode(contents, &picture, &cause)) {
        result = prepare(world->project, importer, treatment, contents, &picture);
        world->builder->out_of_memory |= !result;
    } else {
        builder_note(world->builder, "texture %s: skipped; %s", file_base_name(path),
                     unity_is_lfs_pointer(contents) ? UNITY_LFS_ADVICE : cause.message);
    }
    free(picture.pixels);
    free(file.data);
    return result;
}

// It lasts until the next call. NULL, after a note, if it cannot be read.
static const prepared *find_picture(unity_world *world, const char *path, unity_treatment treatment,
                                    unity_texture *texture) {
    import_builder *builder = world->builder;
    unity_project *project = world->project;
    if (project->picture_bytes > MOST_KEPT_BYTES) {
        unity_project_forget_pictures(project);
    }
    int turns = treatment.quarter_turns;
    const char *key = builder_format(builder, "%s %d %d %d %d %d %g", path, turns,
                                     turns * treatment.columns, turns * treatment.rows,
                                     treatment.is_opaque, treatment.needs_alpha, treatment.cutoff);
    name_entry *entry = name_list_add(&project->pictures, key, NULL);
    if (!entry || !name_list_add(&builder->result->files, path, NULL)) {
        builder->out_of_memory = true;
        return NULL;
    }
    texture->importer = unity_read_settings(builder, builder_format(builder, "%s.meta", path));
    texture->is_nearest =
        unity_int(texture->importer, "textureSettings.filterMode", 1) == FILTER_POINT;
    const prepared *picture = entry->value;
    if (!picture) {
        picture = entry->value = read_picture(world, path, texture->importer, treatment);
        project->picture_bytes += picture ? picture->size : 0;
    }
    if (picture) {
        texture->width = picture->width;
        texture->height = picture->height;
    }
    return picture;
}

unity_texture unity_measure_texture(unity_world *world, const unity_node *reference) {
    const char *path = unity_asset_path(world, reference);
    unity_texture texture = {0};
    if (path) {
        find_picture(world, path, (unity_treatment){0}, &texture);
    }
    return texture;
}

unity_texture unity_add_texture(unity_world *world, const unity_node *reference,
                                unity_treatment treatment) {
    import_builder *builder = world->builder;
    const char *path = unity_asset_path(world, reference);
    if (!path && !unity_is_built_in(reference)) {
        builder_note(builder, "texture: skipped; no .meta file has its GUID, %.32s",
                     unity_text(reference, "guid"));
    }
    unity_texture texture = {0};
    const prepared *picture = path ? find_picture(world, path, treatment, &texture) : NULL;
    if (!picture) {
        return texture;
    }
    const char *name = file_base_name(path);
    if (picture->has_guessed_alpha) {
        builder_note(builder, "texture %s: its brightness is taken as alpha, since it has none",
                     name);
    }
    if (treatment.quarter_turns != 0) {
        name = builder_format(builder, "%.*s-turned.png", file_stem_length(name), name);
    }
    import_bytes png = {malloc(picture->size), picture->size};
    builder->out_of_memory |= !png.data;
    if (png.data) {
        memcpy(png.data, picture->png, png.size);
        texture.name = builder_add_texture(builder, name, png);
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
            double left = import_clamp(corner.x / texture->width, 0, 1 - width);
            double top = import_clamp(1 - corner.y / texture->height - height, 0, 1 - height);
            return (fv_region_def){import_tidy(left), import_tidy(top), import_tidy(width),
                                   import_tidy(height)};
        }
    }
    return (fv_region_def){0, 0, 1, 1};
}
