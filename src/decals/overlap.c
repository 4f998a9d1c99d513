// Finds the decals on a spot, in a grid for each batch and for each power of two in size.
#include "decals/decals.h"

#include "base/real.h"
#include "base/text.h"

// Two decals are on one spot if they are of about one size, face one way, and have their centres
// within a share of the newer one's radius.
#define SIZE_RATIO 1.41
#define NEARNESS 0.5

#define IN_CELL(decals) FV_DECAL_LINKS(decals, spot.in_cell)

typedef struct cell {
    int64_t x, y, z;
} cell;

typedef struct pile {
    int count;
    int oldest;
} pile;

static int level_of(double radius) {
    int level;
    frexp(radius, &level);
    return level;
}

static int64_t cell_along(double coordinate, double per_unit) {
    // Walls are often at round numbers, so the cells' sides are not.
    return (int64_t)floor(fv_clamp(coordinate * per_unit + 0.5, -1e15, 1e15));
}

static cell cell_of(fv_vec3 point, double shift, int level) {
    double per_unit = ldexp(1, -level);
    return (cell){cell_along(point.x + shift, per_unit), cell_along(point.y + shift, per_unit),
                  cell_along(point.z + shift, per_unit)};
}

// Cells that share a key share a list, which only makes the search of it longer.
static uint64_t key_of(uint64_t batch, int level, cell at) {
    uint64_t numbers[] = {(uint64_t)level, (uint64_t)at.x, (uint64_t)at.y, (uint64_t)at.z};
    uint64_t key = batch;
    for (int i = 0; i < FV_COUNT_OF(numbers); i++) {
        key = key * UINT64_C(0x9e3779b97f4a7c15) + numbers[i];
    }
    return key;
}

static uint64_t home_of(const fv_spot *spot) {
    int level = level_of(spot->radius);
    return key_of(spot->batch, level, cell_of(spot->center, 0, level));
}

static bool covers(const fv_spot *spot, const fv_spot *older) {
    fv_vec3 apart = fv_subtract(spot->center, older->center);
    double reach = NEARNESS * spot->radius;
    const float *a = spot->normal;
    const float *b = older->normal;
    return fv_dot(apart, apart) < reach * reach && older->batch == spot->batch &&
           older->radius < spot->radius * SIZE_RATIO && older->radius > spot->radius / SIZE_RATIO &&
           a[0] * b[0] + a[1] * b[1] + a[2] * b[2] > 0;
}

static void search_cell(const fv_decals *decals, const fv_spot *spot, uint64_t key, pile *found) {
    for (int index = fv_keyed_first(&decals->cells, key); index;) {
        const fv_decal_record *other = fv_decal_at(decals, index);
        if (covers(spot, &other->spot)) {
            bool is_oldest =
                found->count++ == 0 || other->serial < fv_decal_at(decals, found->oldest)->serial;
            found->oldest = is_oldest ? index : found->oldest;
        }
        index = other->spot.in_cell.next;
    }
}

static void search_level(const fv_decals *decals, const fv_spot *spot, int level, pile *found) {
    cell low = cell_of(spot->center, -NEARNESS * spot->radius, level);
    cell high = cell_of(spot->center, NEARNESS * spot->radius, level);
    for (int64_t x = low.x; x <= high.x; x++) {
        for (int64_t y = low.y; y <= high.y; y++) {
            for (int64_t z = low.z; z <= high.z; z++) {
                search_cell(decals, spot, key_of(spot->batch, level, (cell){x, y, z}), found);
            }
        }
    }
}

int fv_find_overlapped(const fv_decals *decals, const fv_spot *spot) {
    pile found = {0};
    int highest = level_of(spot->radius * SIZE_RATIO);
    for (int level = level_of(spot->radius / SIZE_RATIO); level <= highest; level++) {
        search_level(decals, spot, level, &found);
    }
    return found.count >= decals->limits.max_overlap ? found.oldest : 0;
}

void fv_add_spot(fv_decals *decals, int decal, const fv_spot *spot) {
    fv_decal_at(decals, decal)->spot = *spot;
    fv_keyed_add(&decals->cells, home_of(spot), IN_CELL(decals), decal);
}

void fv_remove_spot(fv_decals *decals, int decal) {
    fv_spot *spot = &fv_decal_at(decals, decal)->spot;
    if (spot->batch) {
        fv_keyed_remove(&decals->cells, home_of(spot), IN_CELL(decals), decal);
        spot->batch = 0;
    }
}
