// What `favilla import` writes, and what it leaves alone.
#include "support.h"

#include <dirent.h>
#include <favilla/json.h>
#include <fcntl.h>
#include <glob.h>
#include <nettle/base64.h>
#include <spawn.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

#define RUN(...) run((char *[]){FAVILLA_PROGRAM, __VA_ARGS__, NULL})
#define IMPORT(...) RUN("import", __VA_ARGS__)

// Returns the exit status, and leaves the output in the files "stdout" and "stderr".
static int run(char *const arguments[]) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, "stdout", O_WRONLY | O_CREAT | O_TRUNC, 0666);
    posix_spawn_file_actions_addopen(&actions, 2, "stderr", O_WRONLY | O_CREAT | O_TRUNC, 0666);
    pid_t child;
    assert_int_equal(posix_spawn(&child, arguments[0], &actions, NULL, arguments, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void assert_file_has(const char *path, const char *part) {
    char *text = get_bytes(path, NULL);
    assert_contains(text, part);
    free(text);
}

static int count_files(const char *folder) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, NULL);
    assert_true(count >= 2);
    for (int i = 0; i < count; i++) {
        free(entries[i]);
    }
    free(entries);
    return count - 2;
}

static void append_base64(void *user, void *png, int size) {
    char *text = user;
    base64_encode_raw(text + strlen(text), size, png);
}

// Its embedded texture is one grey pixel.
static void write_effect(const char *path, const char *texture_name, unsigned char grey) {
    char settings[1024] = "";
    snprintf(settings, 512, BASIC "wobble=1 textureFileName=%s textureImageData=", texture_name);
    stbi_write_png_to_func(append_base64, settings, 1, 1, 1, &grey, 0);
    write_settings(path, settings);
}

static int texture_grey(const char *folder, const char *effect_name) {
    char path[512];
    snprintf(path, sizeof path, "%s/%s", folder, effect_name);
    fv_effect *effect = fv_effect_load(path, NULL);
    assert_non_null(effect);
    snprintf(path, sizeof path, "%s/%s", folder,
             fv_effect_definition(effect)->emitters[0].render.texture);
    fv_effect_release(effect);
    int width, height;
    unsigned char *pixel = stbi_load(path, &width, &height, NULL, 1);
    assert_non_null(pixel);
    int grey = *pixel;
    free(pixel);
    return grey;
}

static void it_writes_the_effect_and_its_texture(void **state) {
    (void)state;
    write_effect("fire.plist", "dot.png", 7);
    assert_int_equal(IMPORT("fire.plist", "-o", "new/folder/"), 0);
    assert_file_has("stdout", "fire.plist -> new/folder/fire.json, new/folder/dot.png\n");
    assert_file_has("stdout", "  wobble: skipped");
    assert_int_equal(texture_grey("new/folder", "fire.json"), 7);
    assert_int_equal(count_files("new/folder"), 2);
    assert_int_equal(RUN("check", "new/folder/fire.json"), 0);
}

static void textures_of_one_name_are_kept_apart(void **state) {
    (void)state;
    write_effect("a.plist", "dot.png", 1);
    write_effect("b.plist", "dot.png", 2);
    write_effect("c.plist", "dot.png", 1);
    for (int round = 0; round < 2; round++) {
        assert_int_equal(IMPORT("a.plist", "b.plist", "c.plist", "-o", "out"), 0);
        assert_int_equal(texture_grey("out", "a.json"), 1);
        assert_int_equal(texture_grey("out", "b.json"), 2);
        assert_int_equal(texture_grey("out", "c.json"), 1);
        assert_int_equal(count_files("out"), 5);
    }
    // Here the first one's texture lands beside the second, under the name that it asks for.
    assert_int_equal(IMPORT("a.plist", "b.plist", "-o", "."), 0);
    assert_int_equal(texture_grey(".", "b.json"), 2);
}

static void only_force_replaces_a_different_effect(void **state) {
    (void)state;
    write_effect("fire.plist", "dot.png", 7);
    assert_int_equal(mkdir("out", 0777), 0);
    put_file("out/fire.json", "a week's work");
    assert_int_equal(IMPORT("fire.plist", "-o", "out"), 1);
    assert_file_has("stderr", "out/fire.json: already exists");
    assert_file_has("out/fire.json", "a week's work");
    assert_int_equal(count_files("out"), 1);

    // Another effect may be using the texture, so even this leaves that alone.
    put_file("out/dot.png", "another's");
    assert_int_equal(IMPORT("fire.plist", "-o", "out", "--force"), 0);
    assert_int_equal(texture_grey("out", "fire.json"), 7);
    assert_file_has("out/dot.png", "another's");
}

static void names_stay_inside_the_folder(void **state) {
    (void)state;
    static const char *const names[] = {"../escape.png", "..\\escape.png", "..",       "a/",
                                        ".hidden",       "builtin:star",   "fire.json"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        char folder[32];
        snprintf(folder, sizeof folder, "out/%zu", i);
        write_effect("fire.plist", names[i], 7);
        assert_int_equal(IMPORT("fire.plist", "-o", folder), 0);
        assert_int_equal(texture_grey(folder, "fire.json"), 7);
        assert_int_equal(count_files(folder), 2);
        assert_int_equal(count_files("out"), i + 1);
    }
}

static void a_link_is_not_written_through(void **state) {
    (void)state;
    write_effect("fire.plist", "dot.png", 7);
    assert_int_equal(mkdir("out", 0777), 0);
    assert_int_equal(symlink("../elsewhere.png", "out/dot.png"), 0);
    assert_int_equal(IMPORT("fire.plist", "-o", "out"), 0);
    assert_int_equal(texture_grey("out", "fire.json"), 7);
    assert_int_not_equal(access("elsewhere.png", F_OK), 0);
}

static void a_bad_file_writes_nothing_and_stops_no_other(void **state) {
    (void)state;
    put_file("bad.pex", "<particleEmitterConfig>");
    assert_int_equal(IMPORT("bad.pex", "-o", "out"), 1);
    assert_file_has("stderr", "bad.pex: line 1, column 24");
    assert_int_not_equal(access("out", F_OK), 0);

    write_effect("fire.plist", "dot.png", 7);
    assert_int_equal(IMPORT("bad.pex", "fire.plist", "-o", "out"), 1);
    assert_int_equal(texture_grey("out", "fire.json"), 7);
}

static void force_replaces_a_link_and_not_what_it_leads_to(void **state) {
    (void)state;
    write_effect("fire.plist", "dot.png", 7);
    put_file("precious", "a week's work");
    assert_int_equal(mkdir("out", 0777), 0);
    assert_int_equal(symlink("../precious", "out/fire.json"), 0);
    assert_int_equal(symlink("../precious", "out/dot.png"), 0);
    assert_int_equal(IMPORT("fire.plist", "-o", "out"), 1);
    assert_int_equal(IMPORT("fire.plist", "-o", "out", "--force"), 0);

    // Now the texture's second name is a link too, and the effect's leads nowhere.
    glob_t renamed;
    assert_int_equal(glob("out/dot-*.png", 0, NULL, &renamed), 0);
    assert_true(remove(renamed.gl_pathv[0]) == 0 &&
                symlink("../precious", renamed.gl_pathv[0]) == 0);
    globfree(&renamed);
    assert_true(remove("out/fire.json") == 0 && symlink("../new", "out/fire.json") == 0);
    assert_int_equal(IMPORT("fire.plist", "-o", "out", "--force"), 0);
    assert_int_equal(texture_grey("out", "fire.json"), 7);
    assert_file_has("precious", "a week's work");
    assert_int_not_equal(access("new", F_OK), 0);
}

static void effects_of_one_name_are_kept_apart(void **state) {
    (void)state;
    assert_int_equal(mkdir("b", 0777), 0);
    write_effect("fx.plist", "dot.png", 1);
    write_effect("b/fx.plist", "dot.png", 2);
    write_effect("b/FX.plist", "dot.png", 3);
    write_effect("fx-2.plist", "dot.png", 4);
    for (int round = 0; round < 3; round++) {
        assert_int_equal(IMPORT("fx.plist", "b/fx.plist", "b/FX.plist", "fx-2.plist", "-o", "out",
                                round == 2 ? "--force" : NULL),
                         0);
        assert_file_has("stdout", "  file name: taken as fx-3.json");
        assert_int_equal(texture_grey("out", "fx.json"), 1);
        assert_int_equal(texture_grey("out", "fx-3.json"), 2);
        assert_int_equal(texture_grey("out", "FX-4.json"), 3);
        assert_int_equal(texture_grey("out", "fx-2.json"), 4);
        assert_int_equal(count_files("out"), 8);
    }
}

static void a_lost_texture_is_told_by_every_command(void **state) {
    (void)state;
    const char *note = "fire.plist: note: texture \"dot.png\": skipped; there is no such file";
    write_settings("fire.plist", BASIC "textureFileName=dot.png");
    assert_int_equal(RUN("sim", "fire.plist", "--time", "0"), 0);
    assert_file_has("stderr", note);
    assert_int_equal(RUN("bench", "fire.plist"), 0);
    assert_file_has("stderr", note);
    assert_int_equal(RUN("check", "fire.plist", "--deps"), 1);
    assert_file_has("stderr", "\nfire.plist: texture \"dot.png\": there is no such file");
    assert_file_has("stdout", "dot.png\n");

    put_file("dot.png", "not a picture");
    assert_int_equal(RUN("check", "fire.plist"), 1);
    write_settings("embedded.plist", BASIC "textureImageData=not*base64");
    assert_int_equal(RUN("check", "embedded.plist"), 1);
    assert_int_equal(IMPORT("fire.plist", "embedded.plist", "-o", "out"), 0);
    write_settings("plain.plist", BASIC);
    assert_int_equal(RUN("check", "out/fire.json", "out/embedded.json", "plain.plist"), 0);
}

static void a_texture_above_the_file_is_read_and_listed(void **state) {
    (void)state;
    assert_true(mkdir("particles", 0777) == 0 && mkdir("textures", 0777) == 0);
    assert_true(stbi_write_png("textures/q.png", 1, 1, 1, (const unsigned char[]){9}, 0));
    write_settings("particles/up.plist", BASIC "textureFileName=../textures/q.png");
    assert_int_equal(symlink("particles/up.plist", "link.plist"), 0);
    assert_int_equal(RUN("check", "link.plist", "--deps"), 0);
    assert_file_has("stdout", "particles/../textures/q.png\n");
    assert_int_equal(IMPORT("particles/up.plist", "-o", "deep/out"), 0);
    assert_int_equal(texture_grey("deep/out", "up.json"), 9);
    assert_int_equal(count_files("deep"), 1);
}

static void a_folder_is_imported_whole(void **state) {
    (void)state;
    put_file("game/a/fire.plist", "<plist><dict><key>frames</key><dict/></dict></plist>");
    put_file("game/b/bad.pex", "<particleEmitterConfig>");
    put_file("game/c/d/notes.txt", "");
    put_file("game/.backup/old.pex", "");
    put_file("game/Assets/notes.txt", "");
    put_file("game/Library/cached.pex", "");
    write_effect("game/c/d/fire.plist", "dot.png", 1);
    write_effect("game/fire.plist", "dot.png", 2);
    assert_int_equal(symlink("..", "game/c/loop"), 0);
    assert_int_equal(IMPORT("game/", "-o", "out"), 1);
    assert_file_has("stderr", "game/b/bad.pex: line 1");
    assert_file_has("stdout", "[3/4] game/c/d/fire.plist -> out/fire.json, out/dot.png\n");
    assert_file_has("stdout", "\n4 files: 2 imported (2 notes), 1 with no particles, 1 failed\n");
    assert_int_equal(texture_grey("out", "fire.json"), 1);
    assert_int_equal(texture_grey("out", "fire-2.json"), 2);
    assert_int_equal(count_files("out"), 4);

    assert_int_equal(remove("game/b/bad.pex"), 0);
    assert_int_equal(IMPORT("game", "./game/fire.plist", "-o", "out"), 0);
    assert_int_equal(count_files("out"), 4);
}

static void nothing_to_import_is_an_error(void **state) {
    (void)state;
    put_file("game/notes.txt", "");
    assert_int_equal(IMPORT("game", "-o", "out"), 1);
    assert_file_has("stderr", "game: there is nothing to import in this folder");
    put_file("game/Info.plist", "<plist><dict/></plist>");
    assert_int_equal(IMPORT("game", "-o", "out"), 1);
    assert_file_has("stderr", "none of the files has particles");
    assert_int_equal(IMPORT("game/Info.plist", "-o", "out"), 1);
    assert_file_has("stderr", "game/Info.plist: not a particle file");
    assert_int_not_equal(access("out", F_OK), 0);
}

static void a_prefabs_meshes_are_played_from_memory_and_saved(void **state) {
    (void)state;
    put_file("floor.prefab",
             "--- !u!198 &1\nParticleSystem: {EmissionModule: {enabled: 1, rateOverTime: 1}, "
             "InitialModule: {startSpeed: 0}, ShapeModule: {enabled: 1, type: 6, "
             "m_Mesh: {fileID: 10209, guid: 0000000000000000e000000000000000}}}\n");
    put_file("out/Plane.obj", "another's");
    assert_int_equal(IMPORT("floor.prefab", "-o", "out"), 0);
    assert_file_has("out/floor.json", "\"mesh\": \"Plane-");
    static char *const paths[] = {"floor.prefab", "out/floor.json"};
    for (int i = 0; i < 2; i++) {
        assert_int_equal(RUN("sim", paths[i], "--time", "0.5"), 0);
        assert_file_has("stdout", "\"position\": [-5, 0, -5]");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(it_writes_the_effect_and_its_texture),
        scratch_test(textures_of_one_name_are_kept_apart),
        scratch_test(only_force_replaces_a_different_effect),
        scratch_test(names_stay_inside_the_folder),
        scratch_test(a_link_is_not_written_through),
        scratch_test(a_bad_file_writes_nothing_and_stops_no_other),
        scratch_test(force_replaces_a_link_and_not_what_it_leads_to),
        scratch_test(effects_of_one_name_are_kept_apart),
        scratch_test(a_lost_texture_is_told_by_every_command),
        scratch_test(a_texture_above_the_file_is_read_and_listed),
        scratch_test(a_folder_is_imported_whole),
        scratch_test(nothing_to_import_is_an_error),
        scratch_test(a_prefabs_meshes_are_played_from_memory_and_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
