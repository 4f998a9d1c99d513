// JSON that the commands build with jansson, laid out as our own files are. Link favilla_cli_files.
#ifndef FAVILLA_CLI_JSON_TEXT_H
#define FAVILLA_CLI_JSON_TEXT_H

#include <favilla/json.h>

#include <jansson.h>

/// Takes `value`, which is NULL if building it failed. `path` is for messages. The text ends its
/// last line; free it with free().
char *json_to_text(json_t *value, const char *path, fv_error *error);

/// The name as a JSON string, or NULL if it is not UTF-8. Free it with fv_json_free.
char *json_quote(const char *name, fv_error *error);

#endif
