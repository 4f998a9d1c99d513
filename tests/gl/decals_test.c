// Decals in favilla_gl. A sheet is 2 units square, and a square unit covers 64 pixels.
#include "stage.h"

#define BONES 600

static fv_decal_material kind_of(fv_world *world, const char *members) {
    fv_effect *effect = new_effect("'parameters': {'p': 3}, 'palettes': {'main': [[0, '#00f']]}, "
                                   "'emitters': [], 'decals': {'mark': {%s}}",
                                   members);
    fv_decal_material material =
        fv_decal_material_create(world, &(fv_decal_material_def){.effect = effect});
    assert_true(fv_decal_material_is_valid(world, material));
    return material;
}

static fv_decal stamp_kind(fv_world *world, fv_decal_material material, double x, double y,
                           double size) {
    fv_decal_def def = decal_at(x, y, size);
    def.material = material;
    return stamp(world, def);
}

static void a_decal_is_upright_and_seen_from_the_front(void **state) {
    (void)state;
    fv_world *world = new_world();
    add_sheet(world, 3);
    stamp_kind(
        world,
        kind_of(world, "'emission': 2, 'render': {'texture': 'corners', 'filter': 'nearest'}"),
        0.25, 0, 1);
    show_decals(world);
    assert_pixel(0, 0.25, 2, 0, 0, 1);
    assert_pixel(0.5, 0.25, 0, 2, 0, 1);
    assert_pixel(0, -0.25, 0, 0, 2, 1);
    assert_int_equal(rig_lit_pixels(), 64);

    fv_camera_look_at(&rig.camera, vec(0, 0, -5), vec(0, 0, 0), vec(0, 1, 0));
    show_decals(world);
    assert_int_equal(rig_lit_pixels(), 0);
}

static void it_follows_a_receiver_that_is_moved_and_mirrored(void **state) {
    (void)state;
    fv_world *world = new_world();
    fv_receiver wall = add_sheet(world, 2);
    stamp_kind(world, kind_of(world, "'render': {'lit': true}"), 0.5, 0, 1);
    // Mirrored, and sloping so that its normal is (0, -0.6, 0.8).
    fv_matrix matrix = {
        .x = {-2, 0, 0}, .y = {0, 2, 1.5}, .z = {0, -0.06, 0.08}, .position = {0, 2, 0}};
    assert_true(fv_receiver_set_matrix(world, wall, 0, &matrix));
    fv_gl_set_lighting(rig.renderer,
                       &(fv_lighting){.lights = {{.direction = {0, 1, 0}, .color = {1, 0.5, 0}}},
                                      .light_count = 1});
    show_decals(world);
    assert_pixel(-1.9, 2.9, 0.6, 0.3, 0, 1);
    assert_int_equal(rig_lit_pixels(), 4 * 64);
}

static void a_decal_with_no_lift_still_wins_the_depth_test(void **state) {
    (void)state;
    fv_world *world = new_world();
    add_sheet(world, 1);
    fv_decal_def def = decal_at(0, 0, 1);
    def.projection.lift = 0;
    stamp(world, def);
    glClearBufferfv(GL_DEPTH, 0, (const GLfloat[]){0.5F - 1.0F / (1 << 24)});
    show_decals_over(world);
    assert_int_equal(rig_lit_pixels(), 64);

    rig_clear(GL_RGBA16F, NOTHING);
    glClearBufferfv(GL_DEPTH, 0, (const GLfloat[]){0.49F});
    show_decals_over(world);
    assert_int_equal(rig_lit_pixels(), 0);
}

/// Each vertex has eight bones, spread among many, with weights of 1 to 8 thirty-sixths.
static fv_receiver add_many_boned_triangle(fv_world *world) {
    const float positions[] = {-4, -2, 0, 4, -2, 0, 0, 4, 0};
    uint16_t joints[3][8];
    float weights[3][8];
    for (int i = 0; i < 24; i++) {
        joints[i / 8][i % 8] = (uint16_t)(BONES - 1 - 70 * (i % 8));
        weights[i / 8][i % 8] = (float)(i % 8 + 1) / 36;
    }
    fv_mesh_def mesh = {
        .vertex_count = 3,
        .positions = {.data = positions},
        .bone_count = BONES,
        .influences = {{{joints, 0, FV_ARRAY_UINT16}, {.data = weights}, 8}},
    };
    fv_receiver_def def = fv_default_receiver_def();
    def.geometry = fv_geometry_from_mesh(&mesh, NULL);
    fv_receiver receiver = fv_receiver_create(world, &def);
    fv_geometry_release(def.geometry);
    return receiver;
}

static void all_eight_bones_move_it(void **state) {
    (void)state;
    fv_world *world = new_world();
    fv_receiver receiver = add_many_boned_triangle(world);
    stamp_kind(world, kind_of(world, "'render': {'texture': 'corners', 'filter': 'nearest'}"), 0, 0,
               1);
    show_decals(world);
    assert_pixel(-0.4, 0.4, RED);

    // All turn a quarter about z. Each also moves along x by what its weight makes a quarter.
    static float matrices[BONES][16];
    for (int i = 0; i < 8; i++) {
        const float matrix[] = {0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 9.0F / (float)(i + 1),
                                0, 0, 1};
        memcpy(matrices[BONES - 1 - 70 * i], matrix, sizeof matrix);
    }
    assert_true(fv_receiver_set_bones(world, receiver, 0, matrices[0], BONES));
    show_decals(world);
    assert_pixel(1.55, -0.45, RED);
    assert_pixel(2.45, -0.45, BLUE);
    assert_int_equal(rig_lit_pixels(), 64);
}

// D4. The sheet's left edge stays, and its right edge swings about the y axis to x = 0. So it is
// still flat, whereas merged weights would bow the decal.
static void it_stays_on_a_coarse_skin_that_bends(void **state) {
    (void)state;
    use_shader(GLSL(void fragment(inout Fragment f) { f.color = vec3(f.position.z + 1.0); }));
    fv_world *world = new_world();
    sheet def = {.cells = 1, .has_bones = true, .has_morph = true};
    fv_receiver receiver = add_sheet_on(world, def, (fv_node){0});
    fv_decal_def decal = decal_at(0, 0, 1);
    decal.material = kind_of(world, SHADED);
    decal.projection.lift = 0;
    decal.projection.max_influences = 1;
    stamp(world, decal);
    const float swung[2][16] = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                                {0, 0, 1, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 0, 1}};
    assert_true(fv_receiver_set_bones(world, receiver, 0, swung[0], 2));
    show_decals(world);
    assert_int_equal(rig_lit_pixels(), 32);
    assert_pixel(-0.4375, 0, 1.5625, 1.5625, 1.5625, 1);

    // The edges are now at (-1, 0.5) and (-0.5, 1) in x and z.
    assert_true(fv_receiver_set_morph_weights(world, receiver, 0, (const float[]){0.5F}, 1));
    show_decals(world);
    assert_int_equal(rig_lit_pixels(), 16);
    assert_pixel(-0.6875, 0, 1.8125, 1.8125, 1.8125, 1);
}

static void it_is_seen_on_a_body_that_its_bones_mirror(void **state) {
    (void)state;
    fv_world *world = new_world();
    fv_receiver receiver =
        add_sheet_on(world, (sheet){.cells = 2, .has_bones = true}, (fv_node){0});
    bones flipped = bones_raised(0);
    flipped.numbers[0] = flipped.numbers[16] = -1;
    assert_true(fv_receiver_set_bones(world, receiver, 0, flipped.numbers, 2));
    fv_decal decal = stamp(world, decal_at(0.5, 0, 1));
    assert_near(posed_area(world, decal).z, 1, 1e-5);
    show_decals(world);
    assert_int_equal(rig_lit_pixels(), 64);
}

static void it_follows_a_morph_target(void **state) {
    (void)state;
    use_shader(
        GLSL(void fragment(inout Fragment f) { f.color = vec3(f.position.z, f.tangent.xw); }));
    fv_world *world = new_world();
    fv_receiver receiver =
        add_sheet_on(world, (sheet){.cells = 2, .has_morph = true}, (fv_node){0});
    stamp_kind(world, kind_of(world, SHADED), 0, 0, 1);
    for (int i = 1; i <= 2; i++) {
        assert_true(fv_receiver_set_morph_weights(world, receiver, 0,
                                                  (const float[]){0.25F * (float)i}, 1));
        show_decals(world);
        assert_pixel(0, 0, 0.25 * i + 0.005, 1, 1, 1);
    }
}

static void each_decal_of_a_batch_has_its_own_life(void **state) {
    (void)state;
    use_shader(GLSL(void fragment(inout Fragment f) {
        f.texel.rgb += palette_main(0.0) * data_wet();
        f.color.g = f.age;
    }));
    use_pixels((const uint8_t[]){255, 255, 0, 255, 188, 255, 0, 255}, 2, 1);
    fv_world *world = new_world();
    add_sheet(world, 2);
    fv_decal_material material = kind_of(
        world, "'lifetime': 2, 'alpha': {'curve': [[0, 1], [1, 0]]}, "
               "'data': {'wet': {'curve': [[0, 0], [1, 1]], 'times': 'p'}}, "
               "'render': {'shader': 's.glsl', 'texture': 'custom', 'flipbook': {'columns': 2}}");
    stamp_kind(world, material, -0.5, 0, 0.5);
    step(world, 1);
    stamp_kind(world, material, 0.5, 0, 0.5);
    step(world, 0.5);
    show_decals(world);
    assert_pixel(-0.5, 0, 0.25 * 0.5029, 0.25 * 1.5, 0.25 * 2.25, 0.25);
    assert_pixel(0.5, 0, 0.75, 0.75 * 0.5, 0.75 * 0.75, 0.75);
}

static void one_that_stays_is_at_the_start_of_its_life(void **state) {
    (void)state;
    use_shader(GLSL(void fragment(inout Fragment f) { f.color = vec3(data_x(), f.life, f.age); }));
    fv_world *world = new_world();
    add_sheet(world, 1);
    stamp_kind(world, kind_of(world, "'data': {'x': {'curve': [[0, 0.5], [1, 9]]}}, " SHADED), 0, 0,
               1);
    step(world, 100);
    show_decals(world);
    assert_pixel(0, 0, 0.5, 0, 100, 1);
}

static void it_blends_with_the_surface(void **state) {
    (void)state;
    fv_world *world = new_world();
    add_sheet(world, 1);
    stamp_kind(world, kind_of(world, "'color': [0.5, 1, 0], 'render': {'blend': 'multiply'}"), 0, 0,
               1);
    stamp_kind(world,
               kind_of(world, "'color': [1, 1, 1], 'render': {'blend': 'difference', 'layer': 1}"),
               0, 0, 1);
    rig_clear(GL_RGBA16F, 0.5F, 0.5F, 0.5F, 1);
    show_decals_over(world);
    assert_pixel(0, 0, 0.75, 0.5, 1, 1);
}

// Uploads.

static PFNGLBUFFERSUBDATAPROC true_upload;
static size_t uploaded;

static void GLAPIENTRY count_upload(GLenum target, GLintptr offset, GLsizeiptr size,
                                    const void *data) {
    uploaded += target == GL_UNIFORM_BUFFER ? 0 : (size_t)size;
    true_upload(target, offset, size, data);
}

static size_t bytes_to_show(const fv_world *world) {
    uploaded = 0;
    true_upload = glBufferSubData;
    glBufferSubData = count_upload;
    show_decals(world);
    glBufferSubData = true_upload;
    return uploaded;
}

static int buffer_count(void) {
    int count = 0;
    for (GLuint id = 1; id < 4096; id++) {
        count += glIsBuffer(id);
    }
    return count;
}

static void only_changes_are_uploaded_and_the_gone_are_freed(void **state) {
    (void)state;
    fv_world *world = new_world();
    fv_gl_forget_decals(rig.renderer);
    rig_draw(plain_quad()); // libepoxy sets its pointer on the first call.
    int buffers = buffer_count();
    fv_receiver wall = add_sheet(world, 1);
    fv_decal marks[64];
    size_t total = 0;
    for (int i = 0; i < 64; i++) {
        marks[i] = stamp(world, decal_at(i % 8 * 0.25 - 0.875, (i - i % 8) / 32.0 - 0.875, 0.25));
        total += bytes_to_show(world);
    }
    assert_int_equal(rig_lit_pixels(), 4 * 64);
    assert_int_equal(bytes_to_show(world), 0);
    fv_gl_forget_decals(rig.renderer);
    size_t whole = bytes_to_show(world);
    assert_true(whole > 0 && total < 5 * whole);

    assert_true(fv_decal_destroy(world, marks[27]));
    assert_true(bytes_to_show(world) < whole / 20);
    assert_int_equal(rig_lit_pixels(), 4 * 63);

    assert_true(fv_receiver_set_layers(world, wall, 0));
    show_decals(world);
    assert_true(fv_receiver_set_layers(world, wall, 1));
    assert_int_equal(bytes_to_show(world), 0);

    assert_true(buffer_count() > buffers);
    assert_true(fv_receiver_destroy(world, wall));
    show_decals(world);
    assert_int_equal(buffer_count(), buffers);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_decal_is_upright_and_seen_from_the_front),
        RIG_TEST(it_follows_a_receiver_that_is_moved_and_mirrored),
        RIG_TEST(a_decal_with_no_lift_still_wins_the_depth_test),
        RIG_TEST(all_eight_bones_move_it),
        RIG_TEST(it_stays_on_a_coarse_skin_that_bends),
        RIG_TEST(it_is_seen_on_a_body_that_its_bones_mirror),
        RIG_TEST(it_follows_a_morph_target),
        RIG_TEST(each_decal_of_a_batch_has_its_own_life),
        RIG_TEST(one_that_stays_is_at_the_start_of_its_life),
        RIG_TEST(it_blends_with_the_surface),
        RIG_TEST(only_changes_are_uploaded_and_the_gone_are_freed),
    };
    return cmocka_run_group_tests(tests, rig_open, rig_close);
}
