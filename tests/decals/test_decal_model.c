// Random calls against a plain model of which decal lies where, with lists and consumers that
// look in at different rates.
#include "decals/consumer.h"

enum {
    SHEETS = 3, // Side by side along x.
    MATERIALS = 3,
    CALLS = 1500,
    MOST_DECALS = 40,
};

typedef struct model_decal {
    fv_decal id;
    int material;
    int group;
    unsigned sheets; // Those that it lies on, or will once it has left the queue.
    bool is_waiting;
    int steps_left; // Or negative.
    double size;
} model_decal;

typedef struct model {
    fv_world *world;
    dice d;
    fv_receiver sheets[SHEETS];
    fv_decal_material materials[MATERIALS];
    model_decal decals[CALLS];
    int count;
    int marked[CALLS]; // Decals, in the order in which they made their marks.
    int marked_count;
    int evictions;
    int evictions_reported;
} model;

static void make_sheet(model *m, int i) {
    m->sheets[i] = add_sheet_on(m->world, (sheet){.cells = 2 + 3 * i, .has_bones = i == 1},
                                node_at(m->world, 2 * i, 0, 0));
}

static void make_marks(model *m, int index) {
    m->decals[index].is_waiting = false;
    m->marked[m->marked_count++] = index;
    int kept = 0;
    for (int i = m->marked_count - 1; i >= 0; i--) {
        model_decal *decal = &m->decals[m->marked[i]];
        if (decal->sheets && ++kept > MOST_DECALS) {
            decal->sheets = 0;
            m->evictions++;
        }
    }
}

// Its red says which decal a vertex belongs to.
static void launch(model *m) {
    int first = roll_int(&m->d, 0, SHEETS - 1);
    bool straddles = first < SHEETS - 1 && roll_int(&m->d, 0, 3) == 0;
    model_decal *decal = &m->decals[m->count];
    *decal = (model_decal){.material = roll_int(&m->d, 0, 1) * roll_int(&m->d, 0, MATERIALS - 1),
                           .group = roll_int(&m->d, 0, 3) == 0 ? roll_int(&m->d, -1, 1) : 0,
                           .sheets = (straddles ? 3U : 1U) << first,
                           .is_waiting = roll_int(&m->d, 0, 1),
                           .steps_left = roll_int(&m->d, 0, 2) ? -1 : roll_int(&m->d, 1, 9),
                           .size = roll(&m->d, 0.05, 0.8)};
    double x = 2 * first + (straddles ? 1 : roll(&m->d, -0.5, 0.5));
    fv_decal_def def = decal_at(x, roll(&m->d, -0.5, 0.5), decal->size);
    def.projection.color[0] = (float)m->count;
    def.material = m->materials[decal->material];
    def.group = decal->group;
    def.lifetime = decal->steps_left > 0 ? decal->steps_left : 0;
    decal->id = (decal->is_waiting ? stamp_later : stamp)(m->world, def);
    if (!decal->is_waiting) {
        make_marks(m, m->count);
    }
    m->count++;
}

static void take_step(model *m) {
    for (int i = 0; i < m->count; i++) {
        if (m->decals[i].is_waiting) {
            make_marks(m, i);
        }
    }
    for (int i = 0; i < m->count; i++) {
        if (--m->decals[i].steps_left == 0) {
            m->decals[i].sheets = 0;
        }
    }
    step(m->world, 1);
    m->evictions_reported += count_events(m->world, FV_EVENT_DECAL_EVICTED);
    assert_int_equal(m->evictions_reported, m->evictions);
}

// A negative sheet or material stands for any, as does a NULL group.
static void clear(model *m, int sheet_index, int material, const int *group) {
    for (model_decal *decal = m->decals; decal < m->decals + m->count; decal++) {
        if ((material < 0 || decal->material == material) && (!group || decal->group == *group)) {
            decal->sheets &= sheet_index < 0 ? 0 : ~(1U << sheet_index);
        }
    }
}

static void remove_by_filter(model *m) {
    int sheet_index = roll_int(&m->d, -1, SHEETS - 1);
    int material = roll_int(&m->d, -1, MATERIALS - 1);
    int group = roll_int(&m->d, -1, 2);
    fv_decal_filter filter = {.has_material = material >= 0, .has_group = group < 2};
    filter.receiver = sheet_index >= 0 ? m->sheets[sheet_index] : filter.receiver;
    filter.material = material >= 0 ? m->materials[material] : filter.material;
    filter.group = filter.has_group ? group : 0;
    assert_true(fv_world_remove_decals(m->world, &filter));
    clear(m, sheet_index, material, filter.has_group ? &group : NULL);
}

static void replace_a_party(model *m) {
    if (roll_int(&m->d, 0, 1)) {
        int i = roll_int(&m->d, 0, SHEETS - 1);
        assert_true(fv_receiver_destroy(m->world, m->sheets[i]));
        clear(m, i, -1, NULL);
        make_sheet(m, i);
    } else {
        int i = roll_int(&m->d, 1, MATERIALS - 1);
        assert_true(fv_decal_material_destroy(m->world, m->materials[i]));
        clear(m, -1, i, NULL);
        m->materials[i] = host_material(m->world, "other");
    }
}

static void remove_one(model *m) {
    model_decal *decal =
        &m->decals[roll_int(&m->d, m->count > 40 ? m->count - 40 : 0, m->count - 1)];
    bool is_removed = (decal->is_waiting ? fv_decal_cancel : fv_decal_destroy)(m->world, decal->id);
    assert_true(is_removed || !decal->sheets);
    decal->sheets = 0;
}

static void call_something(model *m) {
    int choice = roll_int(&m->d, 0, 99);
    if (choice < 65 || m->count == 0) {
        launch(m);
    } else if (choice < 80) {
        take_step(m);
    } else if (choice < 96) {
        remove_one(m);
    } else if (choice < 99) {
        remove_by_filter(m);
    } else {
        replace_a_party(m);
    }
}

static double triangle_area(const fv_decal_batch *batch, int first) {
    const float *a = batch->vertices[batch->indices[first]].position;
    const float *b = batch->vertices[batch->indices[first + 1]].position;
    const float *c = batch->vertices[batch->indices[first + 2]].position;
    return ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
}

// The second bone's weight rises across the sheet.
static void check_weights(const fv_decal_batch *batch, uint32_t vertex) {
    double expected = (batch->vertices[vertex].position[0] + 1) / 2;
    const fv_decal_skin *skin = &batch->skins[vertex];
    assert_near(skin->bones[0] == 1 ? skin->weights[0] : 1 - skin->weights[0], expected, 1e-3);
    uint32_t totals[2] = {0};
    for (int i = 0; i < 3 * FV_MAX_INFLUENCES; i++) {
        uint32_t influence = batch->corners[vertex].influences[i % 3][i / 3];
        totals[influence & 1] += influence >> 16;
    }
    assert_int_equal(totals[0] + totals[1], 65535);
    assert_near(totals[1] / 65535.0, expected, 1e-3);
}

// Adds up the area that each decal is drawn with, and checks its batch and its place in that.
static void tally_batch(const model *m, const fv_decal_batch *batch, double *areas) {
    int place = 0;
    for (int i = batch->first_index; i < batch->index_count; i += 3) {
        if (batch->indices[i] == batch->indices[i + 1]) {
            continue;
        }
        int index = (int)batch->vertices[batch->indices[i]].color[0];
        const model_decal *decal = &m->decals[index];
        while (place < m->marked_count && m->marked[place] != index) {
            place++;
        }
        assert_true(place < m->marked_count);
        assert_true(decal->sheets >> (int)(batch->matrix[12] / 2) & 1U);
        assert_int_equal(batch->group, decal->group);
        assert_int_equal(batch->material.index, m->materials[decal->material].index);
        assert_true(batch->looks.sprites[batch->look_indices[batch->indices[i]]].alpha != 0);
        if (batch->skins) {
            check_weights(batch, batch->indices[i]);
        }
        areas[index] += triangle_area(batch, i);
    }
}

static void check_list(const model *m, const fv_decal_list *list) {
    double areas[CALLS] = {0};
    for (const fv_decal_batch *a = list->batches; a < list->batches + list->batch_count; a++) {
        tally_batch(m, a, areas);
        for (const fv_decal_batch *b = list->batches; b < a; b++) {
            assert_true(a->receiver.index != b->receiver.index || a->group != b->group ||
                        a->material.index != b->material.index);
        }
    }
    int live = 0;
    for (int i = 0; i < m->count; i++) {
        const model_decal *decal = &m->decals[i];
        bool is_drawn = decal->sheets && !decal->is_waiting;
        double share = areas[i] / (decal->size * decal->size);
        bool is_half = (decal->sheets & (decal->sheets - 1)) == 0 && fabs(share - 0.5) < 1e-3;
        assert_true(is_drawn ? fabs(share - 1) < 1e-3 || is_half : share == 0);
        live += is_drawn;
    }
    assert_int_equal(stats_of(m->world).decals, live);
}

static void play_seed(model *m, fv_decal_list *lists[2], consumer consumers[2]) {
    for (int i = 0; i < SHEETS; i++) {
        make_sheet(m, i);
    }
    for (int i = 1; i < MATERIALS; i++) {
        m->materials[i] = host_material(m->world, "paint");
    }
    for (int call = 0; call < CALLS; call++) {
        call_something(m);
        fv_decal_list *list = lists[roll_int(&m->d, 0, 7) == 0];
        if (roll_int(&m->d, 0, 2) == 0) {
            assert_true(fv_world_draw_decals(m->world, NULL, list));
            check_list(m, list);
            consume(&consumers[roll_int(&m->d, 0, 7) == 0], list);
        }
    }
    assert_true(m->evictions > 0);
}

TEST(random_calls_agree_with_the_model) {
    static model m;
    static consumer consumers[2];
    fv_decal_list *lists[] = {fv_decal_list_create(NULL), fv_decal_list_create(NULL)};
    for (unsigned seed = 1; seed <= 8; seed++) {
        fv_world_def def = fv_default_world_def();
        def.decals = (fv_decal_limits){MOST_DECALS, 100000, 0, 0, 1000000};
        m = (model){.world = fv_world_create(&def, NULL), .d = {seed}};
        play_seed(&m, lists, consumers);
        fv_world_destroy(m.world);
    }
    for (int i = 0; i < 2; i++) {
        free_consumer(&consumers[i]);
        fv_decal_list_destroy(lists[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(random_calls_agree_with_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
