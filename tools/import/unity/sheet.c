// The Texture Sheet Animation module. Unity counts frames from 0 to 1 over the whole sheet or row.
#include "system.h"

#include <string.h>

#define MOST_CELLS 256
#define MOST_CYCLES 10000
#define MODE_SPRITES 1
#define SINGLE_ROW 1
#define ROW_CUSTOM 0

enum {
    TIME_LIFETIME,
    TIME_SPEED,
    TIME_FPS
};

static int read_tiles(const unity_node *module, const char *key) {
    return (int)import_clamp(unity_number(module, key, 1), 1, MOST_CELLS);
}

static int convert_grid(const unity_node *module, fv_flipbook_def *book) {
    book->columns = read_tiles(module, "tilesX");
    book->rows = read_tiles(module, "tilesY");
    if (unity_int(module, "animationType", 0) != SINGLE_ROW || book->rows == 1) {
        return book->columns * book->rows;
    }
    bool is_random = unity_int(module, "rowMode", unity_int(module, "randomRow", 1)) != ROW_CUSTOM;
    double row = import_clamp(unity_number(module, "rowIndex", 0), 0, book->rows - 1);
    book->has_row = true;
    book->row = is_random ? import_range(0, book->rows) : import_constant(row);
    return book->columns;
}

static bool is_near(double a, double b) {
    return fabs(a - b) < 1e-3;
}

// Counts the sprites from the first on that are the cells of one grid, and sets its columns.
static int count_cells(import_builder *builder, const unity_texture *texture,
                       const unity_node *first, int *columns) {
    const unity_node *sprite = unity_get(first, "sprite");
    fv_region_def cell = unity_sprite_region(texture, sprite);
    int count = 1;
    *columns = 0;
    for (const unity_node *item = first->next; item && count < MOST_CELLS; item = item->next) {
        fv_region_def next = unity_sprite_region(texture, unity_get(item, "sprite"));
        int across = *columns == 0 && !is_near(next.y, cell.y) ? count : *columns;
        int column = across > 0 ? count % across : count;
        int row = across > 0 ? count / across : 0;
        if (strcmp(unity_text(item, "sprite.guid"), unity_text(sprite, "guid")) != 0 ||
            !is_near(next.x, cell.x + column * cell.width) ||
            !is_near(next.y, cell.y + row * cell.height) || !is_near(next.width, cell.width) ||
            !is_near(next.height, cell.height)) {
            builder_note(builder,
                         "Texture Sheet Animation, Sprites: only the first %d are "
                         "used; the rest do not follow them in one grid",
                         count);
            break;
        }
        *columns = across;
        count++;
    }
    *columns = *columns > 0 ? *columns : count;
    return count;
}

static int convert_sprites(unity_system *system, const unity_node *module, fv_flipbook_def *book) {
    const unity_node *first = unity_first(module, "sprites");
    const unity_node *sprite = unity_get(first, "sprite");
    if (unity_file_id(sprite) == 0) {
        return 1;
    }
    system->material.texture = sprite;
    unity_texture texture = unity_measure_texture(system->world, sprite);
    if (texture.width == 0) {
        return 1;
    }
    int count = count_cells(system->builder, &texture, first, &book->columns);
    book->rows = (count + book->columns - 1) / book->columns;
    book->frames = count;
    book->has_frames = count < book->rows * book->columns;
    fv_region_def region = unity_sprite_region(&texture, sprite);
    region.width = import_tidy(fmin(region.width * book->columns, 1 - region.x));
    region.height = import_tidy(fmin(region.height * book->rows, 1 - region.y));
    system->material.region = region;
    return count;
}

// Unity stops short of 1, so as not to wrap round, and its shares are rounded.
static fv_number to_frames(fv_number share, int frames) {
    double low = import_clamp(import_curve_at(share.min, 0), 0, 2);
    if (!share.is_range) {
        return import_constant(fmod(floor((low + 2e-5) * frames), frames));
    }
    double high = import_clamp(import_curve_at(share.max, 0), 0, 2);
    return import_range(fmin(round(low * frames * 20) / 20, UINT16_MAX),
                        fmin(round(high * frames * 20) / 20, UINT16_MAX));
}

static bool plays_evenly(fv_number progress) {
    bool is_even = !progress.is_range;
    for (int i = 0; i <= 10; i++) {
        is_even = is_even && fabs(unity_value_at(progress, i / 10.0) - i / 10.0) < 2e-3;
    }
    return is_even;
}

typedef struct repeating {
    fv_curve curve;
    double cycles;
} repeating;

// Each cycle starts a whole sheet further on, which shows the same frames.
static double repeat_curve(const void *user, double time) {
    const repeating *job = user;
    double done = fmin(floor(time * job->cycles), ceil(job->cycles) - 1);
    return (done + import_curve_at(job->curve, time * job->cycles - done)) / ceil(job->cycles);
}

static void convert_progress(unity_system *system, const unity_node *module, fv_number progress,
                             fv_flipbook_def *book) {
    import_builder *builder = system->builder;
    double cycles = import_tidy(import_clamp(unity_number(module, "cycles", 1), 1e-4, MOST_CYCLES));
    book->has_cycles = cycles != 1;
    book->cycles = cycles;
    if (plays_evenly(progress)) {
        return;
    }
    if (book->has_cycles) {
        fv_curve min = import_fit(builder, repeat_curve, &(repeating){progress.min, cycles});
        fv_curve max = import_fit(builder, repeat_curve, &(repeating){progress.max, cycles});
        progress = import_between(min, progress.is_range ? max : min);
        book->cycles = ceil(cycles);
    }
    book->has_progress = true;
    book->progress = import_clamped(builder, progress, 0, 1);
}

static void convert_timing(unity_system *system, const unity_node *module, int frames,
                           fv_flipbook_def *book) {
    static const fv_curve_key rising[] = {{.time = 0, .value = 0}, {.time = 1, .value = 1}};
    fv_number start = unity_read(system, module, "startFrame", 0, 1);
    fv_number progress = unity_read(system, module, "frameOverTime", 0, 1);
    int mode = unity_int(module, "timeMode", TIME_LIFETIME);
    if (mode == TIME_FPS) {
        book->has_fps = true;
        book->fps = import_tidy(
            import_clamp(unity_number(module, "fps", 30) * system->pace, 0, MOST_CYCLES));
    } else if (mode == TIME_SPEED) {
        book->has_progress = true;
        book->progress = unity_over_speed(system->builder, fv_number_curve(rising, 2),
                                          unity_speed_range(system, module, "speedRange"));
    } else if (import_is_steady(progress)) {
        // One frame for life, so it and the start frame are one number.
        double spread =
            unity_peak(progress) - progress.min.constant + unity_peak(start) - start.min.constant;
        double least = progress.min.constant + start.min.constant;
        start = spread > 1 ? import_range(0, 1) : import_range(least, least + spread);
        book->has_progress = true;
        book->progress = fv_number_constant(0);
    } else {
        convert_progress(system, module, progress, book);
    }
    book->start = to_frames(start, frames);
}

void unity_convert_sheet(unity_system *system) {
    const unity_node *module = unity_module(system, "UVModule");
    // The other channels are for custom shaders.
    if ((unity_int(module, "uvChannelMask", -1) & 1) == 0) {
        return;
    }
    fv_flipbook_def *book = &system->emitter.render.flipbook;
    int frames = unity_int(module, "mode", 0) == MODE_SPRITES
                     ? convert_sprites(system, module, book)
                     : convert_grid(module, book);
    if (frames > 1) {
        convert_timing(system, module, frames, book);
    }
}
