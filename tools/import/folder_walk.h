// Every file under a folder.
#ifndef FAVILLA_IMPORT_FOLDER_WALK_H
#define FAVILLA_IMPORT_FOLDER_WALK_H

#include <favilla/base.h>

/// Is given a file with a `problem` of 0, or a folder that cannot be read with its errno. Returns
/// false to end the walk.
typedef bool folder_visitor(void *user, const char *path, int problem, fv_error *error);

/// Visits in order of name, and follows links, but enters no folder twice. As the engines do, it
/// passes by what is hidden, and by the Library and Temp folders that Unity keeps beside Assets.
bool folder_walk(const char *folder, folder_visitor *visit, void *user, fv_error *error);

/// Whether the path leads to a folder.
bool folder_exists(const char *path);

#endif
