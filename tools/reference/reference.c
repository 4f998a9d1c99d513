// Prints docs/reference.md from the schema. `make docs` runs it, and a test keeps the page current.
#include <favilla/schema.h>

#include <stdio.h>
#include <string.h>

static void print_keywords(const char *const *keywords) {
    for (int i = 0; keywords[i]; i++) {
        printf("%s`%s`", i > 0 ? ", " : "", keywords[i]);
    }
}

static void print_range(const fv_field *field) {
    if (field->unit) {
        printf(", %s", field->unit);
    }
    if (field->max < FV_MAX_NUMBER) {
        printf(", %.9g to %.9g", field->min, field->max);
    } else if (field->min == 0) {
        printf(", not negative");
    }
}

static void print_type(const fv_field *field) {
    static const char *const names[] = {
        [FV_FIELD_BOOL] = "true or false",
        [FV_FIELD_INTEGER] = "whole number",
        [FV_FIELD_REAL] = "plain number",
        [FV_FIELD_VECTOR] = "`[x, y, z]`",
        [FV_FIELD_KEYWORD] = "",
        [FV_FIELD_NAME] = "string",
        [FV_FIELD_FILE] = "a path",
        [FV_FIELD_SPACE] = "`{ \"node\": name }`, or ",
        [FV_FIELD_NUMBER] = "[number](effects.md#numbers)",
        [FV_FIELD_COLOR] = "[colour](color.md#colours)",
        [FV_FIELD_RECORD] = "",
        [FV_FIELD_VECTORS] = "list of `[x, y, z]`",
        [FV_FIELD_COLORS] = "list of constant colours",
        [FV_FIELD_LIST] = "list of ",
        [FV_FIELD_MAP] = "names, each with a ",
        [FV_FIELD_CHANNELS] = "[channels](data.md)",
        [FV_FIELD_TEXTURES] = "names, each with a path",
        [FV_FIELD_UNIFORMS] = "names, each with 1 to 4 numbers or a colour",
        [FV_FIELD_PALETTES] = "[palettes](color.md#palettes)",
        [FV_FIELD_PARAMETERS] = "[parameters](effects.md#parameters)",
    };
    printf("%s", names[field->type]);
    if (field->record) {
        printf("[%s](#%s)", field->record->name, field->record->name);
        printf("%s", field->record->may_be_list ? ", or a list of its values" : "");
    }
    if (field->keywords) {
        printf("%s",
               field->type == FV_FIELD_FILE || field->type == FV_FIELD_TEXTURES ? ", or " : "");
        print_keywords(field->keywords);
    }
    if (field->type >= FV_FIELD_VECTORS) {
        printf(", at most %.9g", field->max);
    } else if (field->max > 0) {
        print_range(field);
    }
}

static void print_default(const fv_field *field) {
    double value = field->initial;
    if (field->is_required || field->is_optional) {
        printf("%s", field->is_required ? "required" : "");
    } else if (field->type == FV_FIELD_BOOL) {
        printf("`%s`", value != 0 ? "true" : "false");
    } else if (field->type == FV_FIELD_KEYWORD || field->type == FV_FIELD_SPACE) {
        printf("`%s`", field->keywords[(int)value]);
    } else if (field->type == FV_FIELD_VECTOR) {
        printf("`[%g, %g, %g]`", value, value, value);
    } else if (field->type == FV_FIELD_COLOR) {
        printf("white");
    } else if (field->type == FV_FIELD_INTEGER || field->type == FV_FIELD_REAL ||
               field->type == FV_FIELD_NUMBER) {
        printf("%.9g", value);
    }
}

// Says which of the record's types have the field, unless all do.
static void print_types(const fv_record *record, const fv_field *field) {
    const char *before = "For ";
    for (int type = 0; field->types >> type != 0; type++) {
        if (field->types & (1U << type)) {
            printf("%s`%s`", before, record->fields[0].keywords[type]);
            before = ", ";
        }
    }
    printf("%s", field->types ? ". " : "");
}

// The names of the records that have a section already.
typedef struct sections {
    const char *names[64];
    int count;
} sections;

static bool add_section(sections *printed, const char *name) {
    for (int i = 0; i < printed->count; i++) {
        if (strcmp(printed->names[i], name) == 0) {
            return false;
        }
    }
    printed->names[printed->count++] = name;
    return true;
}

static void print_record(const fv_record *record, sections *printed) {
    if (!add_section(printed, record->name)) {
        return;
    }
    printf("\n## %s\n\n| Field | Value | Default | Meaning |\n|---|---|---|---|\n", record->name);
    for (int i = 0; i < record->field_count; i++) {
        const fv_field *field = &record->fields[i];
        printf("| `%s` | ", field->name);
        print_type(field);
        printf(" | ");
        print_default(field);
        printf(" | ");
        print_types(record, field);
        printf("%s |\n", field->help);
    }
    for (int i = 0; i < record->field_count; i++) {
        if (record->fields[i].record) {
            print_record(record->fields[i].record, printed);
        }
    }
}

int main(void) {
    printf("# Effect reference\n\n"
           "<!-- `make docs` writes this page from src/effect/schema.c. -->\n\n"
           "Every field of an effect file, which also starts with `\"favilla\": %d`. "
           "[effects.md](effects.md)\nexplains how they work together. "
           "No number may be further from zero than %.0f.\n",
           FV_FORMAT_VERSION, FV_MAX_NUMBER);
    print_record(fv_effect_schema(), &(sections){0});
    return fflush(stdout) == 0 ? 0 : 1;
}
