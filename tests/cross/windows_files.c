// What favilla_json does with files on Windows. Run it in an empty folder that is not on drive C.
// It needs no jansson, and prints each check that fails.
#include "json/rebase.h"

#include <favilla/json.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

// No one code page has all of these.
#define NAME "é炎ж.json"
#define WIDE_NAME L"é炎ж.json"

static fv_error error;
static int failures;

#define check(condition) check_line(condition, __LINE__)

static void check_line(bool holds, int line) {
    if (!holds) {
        printf("line %d failed; the last error is \"%s\"\n", line, error.message);
        failures++;
    }
}

static bool put(const char *path, const char *text) {
    return fv_file_replace(path, text, strlen(text), FV_LINK_FOLLOW, &error);
}

static bool holds(const char *path, const char *expected) {
    size_t size = 0;
    char *text = fv_file_read(path, 1 << 20, &size, &error);
    bool is_same = text && size == strlen(expected) && strcmp(text, expected) == 0;
    free(text);
    return is_same;
}

static bool says(const char *part) {
    return strstr(error.message, part) != NULL;
}

static void files_keep_their_names_and_bytes(void) {
    check(put("effects/" NAME, "first"));
    check(put("effects\\" NAME, "a\r\nb\n\x1a."));
    check(holds("effects/" NAME, "a\r\nb\n\x1a."));
    check(GetFileAttributesW(L"effects\\" WIDE_NAME) != INVALID_FILE_ATTRIBUTES);
}

static void a_refusal_names_its_cause_and_changes_nothing(void) {
    check(!holds("absent.json", "") && says("absent.json: cannot read: No such file"));
    check(!holds("effects", "") && says("this is a directory"));
    check(!put("absent/a.json", "") && says("cannot write: No such file"));
    check(!put("effects", "") && says("Is a directory"));

    check(put("kept/a.json", "old"));
    FILE *open_elsewhere = fopen("kept/a.json", "rb");
    check(!put("kept/a.json", "new"));
    fclose(open_elsewhere);
    SetFileAttributesA("kept/a.json", FILE_ATTRIBUTE_READONLY);
    check(!put("kept/a.json", "new") && says("Permission denied"));
    check(holds("kept/a.json", "old"));

    // No temporary file is left.
    SetFileAttributesA("kept/a.json", FILE_ATTRIBUTE_NORMAL);
    check(DeleteFileA("kept/a.json") && RemoveDirectoryA("kept"));
}

static bool moves_as(const char *name, const char *from, const char *to, const char *expected) {
    char result[FV_MAX_PATH + 1];
    return fv_json_rebase(name, from, to, result, &error) && strcmp(result, expected) == 0;
}

static void paths_in_a_saved_effect_lead_to_the_same_files(void) {
    check(moves_as("t/" NAME, "effects\\a.json", "a.json", "effects/t/" NAME));
    check(moves_as("..\\fire.png", "EFFECTS/a.json", "a.json", "fire.png"));
    check(moves_as("fire.png", "a.json", "effects\\a.json", "../fire.png"));
    check(moves_as("../../fire.png", "C:\\windows\\a.json", "a.json", "C:/fire.png"));
}

int main(void) {
    check(CreateDirectoryA("effects", NULL) && CreateDirectoryA("kept", NULL));
    files_keep_their_names_and_bytes();
    a_refusal_names_its_cause_and_changes_nothing();
    paths_in_a_saved_effect_lead_to_the_same_files();
    return failures > 0;
}
