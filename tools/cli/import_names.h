// Names the effects of one import, so that no two share a file.
#ifndef FAVILLA_CLI_IMPORT_NAMES_H
#define FAVILLA_CLI_IMPORT_NAMES_H

#include "name_list.h"

/// Room for any file's name and a suffix.
#define IMPORT_NAME_SIZE (FV_MAX_PATH + 32)

/// Every source comes here before any takes a number, so that a second "fire" leaves
/// "fire-2.plist" its own name.
bool reserve_import_name(name_list *names, const char *source, fv_error *error);

/// Gives 1 to the first source with a stem, which keeps it, and N to one that becomes "STEM-N".
/// `number` must last as long as `names`.
bool take_import_number(name_list *names, const char *source, int *number, fv_error *error);

/// The source's stem, with its number unless that is 1, and then `ending`.
void write_import_name(char name[IMPORT_NAME_SIZE], const char *source, int number,
                       const char *ending);

#endif
