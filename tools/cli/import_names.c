#include "import_names.h"

#include "file_names.h"

#include <ctype.h>
#include <stdio.h>

void write_import_name(char name[IMPORT_NAME_SIZE], const char *source, int number,
                       const char *ending) {
    char suffix[sizeof "--2147483648"] = "";
    if (number > 1) {
        snprintf(suffix, sizeof suffix, "-%d", number);
    }
    snprintf(name, IMPORT_NAME_SIZE, "%.*s%s%s", file_stem_length(source), file_base_name(source),
             suffix, ending);
}

// In lower case, since many file systems take "Fire" and "fire" for one name.
static name_entry *add_name(name_list *names, const char *source, int number, fv_error *error) {
    char name[IMPORT_NAME_SIZE];
    write_import_name(name, source, number, "");
    for (char *letter = name; *letter; letter++) {
        *letter = (char)tolower((unsigned char)*letter);
    }
    return name_list_add(names, name, error);
}

bool reserve_import_name(name_list *names, const char *source, fv_error *error) {
    return add_name(names, source, 1, error) != NULL;
}

// A stem's entry points at the latest number that it was given.
bool take_import_number(name_list *names, const char *source, int *number, fv_error *error) {
    name_entry *stem = add_name(names, source, 1, error);
    if (!stem) {
        return false;
    }
    const int *latest = stem->value;
    stem->value = number;
    *number = latest ? *latest : 1;
    for (int known = names->count; latest && names->count == known;) {
        if (!add_name(names, source, ++*number, error)) {
            return false;
        }
    }
    return true;
}
