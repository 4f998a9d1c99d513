// Builds a tree from libyaml's events. Its own loader would lose the keys that old materials
// repeat.
#include "tree.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

typedef struct open_node {
    unity_node **link; ///< Where its next child goes.
    bool is_record;
} open_node;

typedef struct yaml_reader {
    import_builder *builder;
    bool is_numeric;
    open_node open[IMPORT_MAX_DEPTH + 1];
    int depth;
    unity_node *keyed; ///< A node that has its key and waits for its value.
} yaml_reader;

bool unity_check_number(const char *path, const char *text, fv_error *error) {
    char *end;
    strtod(text, &end);
    bool is_name = *end && (strstr(path, "guid") || strstr(path, "Label") || strstr(path, "Name") ||
                            strstr(path, "EditorClass"));
    return !*end || is_name ||
           fv_fail(error, FV_ERROR_INVALID, "%.200s: expected a number, not \"%.100s\"", path,
                   text);
}

static unity_node *add_node(yaml_reader *reader) {
    unity_node *node = builder_allocate(reader->builder, 1, sizeof *node);
    if (node) {
        *node = (unity_node){.key = "", .text = ""};
        *reader->open[reader->depth].link = node;
        reader->open[reader->depth].link = &node->next;
    }
    return node;
}

static bool take_scalar(yaml_reader *reader, unity_node *node, bool is_key,
                        const yaml_event_t *event, fv_error *error) {
    const char *text =
        builder_copy(reader->builder, event->data.scalar.value, event->data.scalar.length + 1, 1);
    if (!text) {
        return import_no_memory(error);
    }
    if (!is_key) {
        node->text = text;
        return !reader->is_numeric || unity_check_number(node->key, text, error);
    }
    node->key = text;
    reader->keyed = node;
    // This is what becomes of "{x: 1,5}".
    return !reader->is_numeric || *text < '0' || *text > '9' ||
           fv_fail(error, FV_ERROR_INVALID, "a number has a decimal comma; Unity writes a point");
}

static bool take_value(yaml_reader *reader, const yaml_event_t *event, fv_error *error) {
    bool is_key = reader->open[reader->depth].is_record && !reader->keyed;
    unity_node *node = reader->keyed ? reader->keyed : add_node(reader);
    reader->keyed = NULL;
    if (!node) {
        return import_no_memory(error);
    }
    if (event->type == YAML_SCALAR_EVENT) {
        return take_scalar(reader, node, is_key, event, error);
    }
    if (reader->depth == IMPORT_MAX_DEPTH) {
        return fv_fail(error, FV_ERROR_LIMIT, "settings are nested past the limit of %d levels",
                       IMPORT_MAX_DEPTH);
    }
    reader->open[++reader->depth] =
        (open_node){&node->first, event->type == YAML_MAPPING_START_EVENT};
    return true;
}

static bool take_event(yaml_reader *reader, const yaml_event_t *event, fv_error *error) {
    switch (event->type) {
    case YAML_SCALAR_EVENT:
    case YAML_MAPPING_START_EVENT:
    case YAML_SEQUENCE_START_EVENT:
        return take_value(reader, event, error);
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT:
        reader->depth--;
        return true;
    case YAML_ALIAS_EVENT:
        return fv_fail(error, FV_ERROR_INVALID, "an alias, which Unity does not write or read");
    default:
        return true;
    }
}

static bool read_events(yaml_reader *reader, yaml_parser_t *parser, int line, fv_error *error) {
    for (;;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event)) {
            size_t at = parser->error == YAML_READER_ERROR ? 0 : parser->problem_mark.line;
            return fv_fail(error, FV_ERROR_INVALID, "line %zu: bad YAML: %s", line + at,
                           parser->problem ? parser->problem : "out of memory");
        }
        bool is_end = event.type == YAML_STREAM_END_EVENT;
        size_t at = line + event.start_mark.line;
        bool ok = take_event(reader, &event, error);
        yaml_event_delete(&event);
        if (!ok || is_end) {
            return ok || fv_fail(error, error->status, "line %zu: %s", at, error->message);
        }
    }
}

unity_node *unity_parse(import_builder *builder, fv_bytes text, int line, bool is_numeric,
                        fv_error *error) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) {
        import_no_memory(error);
        return NULL;
    }
    yaml_parser_set_input_string(&parser, text.data, text.size);
    unity_node *root = NULL;
    yaml_reader reader = {.builder = builder, .is_numeric = is_numeric, .open = {{&root, false}}};
    bool ok = read_events(&reader, &parser, line, error);
    yaml_parser_delete(&parser);
    if (ok && !root) {
        fv_fail(error, FV_ERROR_INVALID, "line %d: the file is cut short", line);
    }
    return ok ? root : NULL;
}
