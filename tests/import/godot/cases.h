// Godot 3 scenes that each change one property of a plain fountain.
#ifndef FAVILLA_TESTS_IMPORT_GODOT_CASES_H
#define FAVILLA_TESTS_IMPORT_GODOT_CASES_H

/// Writes those with `part` in their names in the current folder, and their paths to the file
/// `list`. Returns their number.
int write_cases(const char *list, const char *part);

#endif
