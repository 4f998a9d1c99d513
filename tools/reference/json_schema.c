// Prints schema/effect.schema.json, a JSON Schema (draft 7) for text editors. The records come from
// the schema, and the forms of numbers and colours from the file that is the one argument.
// `make docs` runs it, and a test keeps the result current.
#include <favilla/schema.h>

#include <jansson.h>
#include <stdio.h>

static void define_record(const fv_record *record, json_t *definitions);

// Whole numbers are written with no ".0".
static json_t *plain_number(double value) {
    json_int_t whole = (json_int_t)value;
    return (double)whole == value ? json_integer(whole) : json_real(value);
}

// Draft 7 ignores whatever stands beside a "$ref", so that gets an object of its own.
static json_t *reference(const char *name) {
    return json_pack("{s[{ss+}]}", "allOf", "$ref", "#/definitions/", name);
}

static json_t *keyword_list(const char *const *keywords) {
    json_t *list = json_array();
    for (int i = 0; keywords && keywords[i]; i++) {
        json_array_append_new(list, json_string(keywords[i]));
    }
    return list;
}

static json_t *with_range(json_t *schema, const fv_field *field) {
    json_object_set_new(schema, "minimum", plain_number(field->min));
    json_object_set_new(schema, "maximum", plain_number(field->max));
    return schema;
}

static json_t *of_type(const char *type) {
    return json_pack("{ss}", "type", type);
}

static json_t *list_of(json_t *item, const fv_field *field) {
    return json_pack("{ss so so}", "type", "array", "items", item, "maxItems",
                     plain_number(field->max));
}

static json_t *map_of(json_t *item, const fv_field *field) {
    return json_pack("{ss so so}", "type", "object", "additionalProperties", item, "maxProperties",
                     plain_number(field->max));
}

static json_t *shader_map_of(json_t *item, const fv_field *field) {
    json_t *map = map_of(item, field);
    json_object_set_new(map, "propertyNames", reference("shader_name"));
    return map;
}

static json_t *describe_file(const fv_field *field) {
    json_t *schema = json_pack("{s[ss]}", "type", "string", "null");
    if (field->keywords) {
        json_object_set_new(schema, "examples", keyword_list(field->keywords));
    }
    return schema;
}

static json_t *describe_space(const fv_field *field) {
    return json_pack("{s[{so} {ss s{so} s[s] sb}]}", "anyOf", "enum", keyword_list(field->keywords),
                     "type", "object", "properties", "node", reference("name"), "required", "node",
                     "additionalProperties", false);
}

static json_t *describe_value(const fv_field *field) {
    switch (field->type) {
    case FV_FIELD_BOOL:
        return of_type("boolean");
    case FV_FIELD_INTEGER:
        return with_range(of_type("integer"), field);
    case FV_FIELD_REAL:
        return with_range(of_type("number"), field);
    case FV_FIELD_VECTOR:
        return json_pack("{s[o {so}]}", "allOf", reference("vector"), "items",
                         with_range(json_object(), field));
    case FV_FIELD_KEYWORD:
        return json_pack("{so}", "enum", keyword_list(field->keywords));
    case FV_FIELD_NAME:
    case FV_FIELD_FILE:
        return describe_file(field);
    case FV_FIELD_SPACE:
        return describe_space(field);
    case FV_FIELD_NUMBER:
        return with_range(reference("number"), field);
    case FV_FIELD_COLOR:
        return reference("color");
    case FV_FIELD_RECORD:
        return reference(field->record->name);
    case FV_FIELD_VECTORS:
        return list_of(reference("vector"), field);
    case FV_FIELD_COLORS:
        return list_of(reference("rgba"), field);
    case FV_FIELD_LIST:
        return list_of(reference(field->record->name), field);
    case FV_FIELD_MAP:
        return map_of(reference(field->record->name), field);
    case FV_FIELD_PALETTES:
        return map_of(reference("palette"), field);
    case FV_FIELD_PARAMETERS:
        return map_of(of_type("number"), field);
    case FV_FIELD_CHANNELS:
        return shader_map_of(reference("channel"), field);
    case FV_FIELD_TEXTURES:
        return shader_map_of(describe_file(field), field);
    case FV_FIELD_UNIFORMS:
        return shader_map_of(reference("uniform"), field);
    }
    return NULL;
}

// NULL if the field has none that is worth showing.
static json_t *default_of(const fv_field *field) {
    if (field->is_required || field->is_optional) {
        return NULL;
    }
    switch (field->type) {
    case FV_FIELD_BOOL:
        return json_boolean(field->initial != 0);
    case FV_FIELD_KEYWORD:
    case FV_FIELD_SPACE:
        return json_string(field->keywords[(int)field->initial]);
    case FV_FIELD_INTEGER:
    case FV_FIELD_REAL:
    case FV_FIELD_NUMBER:
        return plain_number(field->initial);
    default:
        return NULL;
    }
}

static json_t *describe_field(const fv_field *field) {
    json_t *schema = describe_value(field);
    if (field->is_optional) {
        schema = json_pack("{s[oo]}", "anyOf", schema, of_type("null"));
    }
    json_object_set_new(schema, "description",
                        field->unit ? json_sprintf("%s (%s)", field->help, field->unit)
                                    : json_string(field->help));
    json_object_set_new(schema, "default", default_of(field));
    return schema;
}

// A field that only some of the record's types have needs the record to be of one of those.
static json_t *describe_types(const fv_record *record, const fv_field *field) {
    const fv_field *type = &record->fields[0];
    json_t *names = json_array();
    for (int i = 0; type->keywords[i]; i++) {
        if (field->types & (1U << i)) {
            json_array_append_new(names, json_string(type->keywords[i]));
        }
    }
    json_t *schema = json_pack("{s{s{so}}}", "properties", type->name, "enum", names);
    if (!(field->types & (1U << (int)type->initial))) {
        json_object_set_new(schema, "required", json_pack("[s]", type->name));
    }
    return schema;
}

static json_t *describe_record(const fv_record *record, json_t *definitions) {
    json_t *properties = json_object();
    json_t *required = json_array();
    json_t *dependencies = json_object();
    for (int i = 0; i < record->field_count; i++) {
        const fv_field *field = &record->fields[i];
        json_object_set_new(properties, field->name, describe_field(field));
        if (field->types) {
            json_object_set_new(dependencies, field->name, describe_types(record, field));
        } else if (field->is_required) {
            json_array_append_new(required, json_string(field->name));
        }
        if (field->record) {
            define_record(field->record, definitions);
        }
    }
    json_t *type =
        record->may_be_list ? json_pack("[ss]", "object", "array") : json_string("object");
    return json_pack("{so so so so sb}", "type", type, "properties", properties, "required",
                     required, "dependencies", dependencies, "additionalProperties", false);
}

static void define_record(const fv_record *record, json_t *definitions) {
    if (!json_object_get(definitions, record->name)) {
        json_object_set_new(definitions, record->name, describe_record(record, definitions));
    }
}

int main(int argc, char **argv) {
    json_error_t error = {.text = "usage: favilla_json_schema values.schema.json"};
    json_t *definitions = argc == 2 ? json_load_file(argv[1], 0, &error) : NULL;
    if (!definitions) {
        (void)fprintf(stderr, "%s\n", error.text);
        return 1;
    }
    json_t *schema =
        json_pack("{ss ss ss}", "$schema", "http://json-schema.org/draft-07/schema#", "$comment",
                  "`make docs` writes this file.", "title", "A Favilla effect");
    json_object_update_new(schema, describe_record(fv_effect_schema(), definitions));
    json_object_set_new(json_object_get(schema, "properties"), "favilla",
                        json_pack("{ss si}", "description", "The version of the file format.",
                                  "const", FV_FORMAT_VERSION));
    json_array_append_new(json_object_get(schema, "required"), json_string("favilla"));
    json_object_set_new(schema, "definitions", definitions);

    int status = json_dumpf(schema, stdout, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
    json_decref(schema);
    return status == 0 && puts("") >= 0 && fflush(stdout) == 0 ? 0 : 1;
}
