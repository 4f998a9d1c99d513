#include "builder.h"

#include "file_names.h"

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MAX_STEM_BYTES 100

typedef struct builder_block {
    struct builder_block *next;
    max_align_t contents[];
} builder_block;

void builder_free(import_builder *builder) {
    while (builder->blocks) {
        builder_block *next = builder->blocks->next;
        free(builder->blocks);
        builder->blocks = next;
    }
    name_list_free(&builder->noted);
    name_list_free(&builder->emitter_names);
    name_list_free(&builder->loaded);
}

void *builder_allocate(import_builder *builder, size_t count, size_t size) {
    bool fits = size == 0 || count <= (SIZE_MAX - sizeof(builder_block)) / size;
    builder_block *block = fits ? calloc(1, sizeof *block + count * size) : NULL;
    if (!block) {
        builder->out_of_memory = true;
        return NULL;
    }
    block->next = builder->blocks;
    builder->blocks = block;
    return block->contents;
}

void *builder_copy(import_builder *builder, const void *items, size_t count, size_t size) {
    void *copy = builder_allocate(builder, count, size);
    return copy && count > 0 ? memcpy(copy, items, count * size) : copy;
}

const char *builder_format(import_builder *builder, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = builder_allocate(builder, (size_t)length + 1, 1);
    if (!text) {
        return "";
    }
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

// Shortens a length in bytes so that it cuts no character in two.
static int whole_characters(const char *text, size_t length) {
    if (length <= MAX_STEM_BYTES) {
        return (int)length;
    }
    length = MAX_STEM_BYTES;
    while (length > 0 && ((unsigned char)text[length] & 0xc0) == 0x80) {
        length--;
    }
    return (int)length;
}

// The bytes in the character that starts the text, or 0 if that is not UTF-8.
static int character_size(const char *text) {
    static const uint32_t least_codes[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char first = (unsigned char)*text;
    if (first < 0xc0 || first > 0xf4) {
        return first < 0x80;
    }
    int size = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    uint32_t code = first & (0x7fU >> size);
    for (int i = 1; i < size; i++) {
        if (((unsigned char)text[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | ((unsigned char)text[i] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least_codes[size] && code <= 0x10ffff && !is_surrogate ? size : 0;
}

// Bytes that are not UTF-8 go too, since the effect could not be saved with them.
static void replace_letters(char *name, const char *unwanted) {
    for (char *letter = name; *letter; letter += character_size(letter)) {
        if (character_size(letter) == 0 || (unsigned char)*letter < ' ' ||
            strchr(unwanted, *letter)) {
            *letter = '_';
        }
    }
}

const char *builder_name_emitter(import_builder *builder, const char *wanted) {
    wanted = wanted && *wanted ? wanted : "emitter";
    char name[MAX_STEM_BYTES + 16];
    int length =
        snprintf(name, sizeof name, "%.*s", whole_characters(wanted, strlen(wanted)), wanted);
    replace_letters(name, "\x7f");
    for (int number = 2; name_list_find(&builder->emitter_names, name); number++) {
        snprintf(name + length, sizeof name - length, " %d", number);
    }
    const name_entry *entry = name_list_add(&builder->emitter_names, name, NULL);
    builder->out_of_memory = builder->out_of_memory || !entry;
    return entry ? entry->name : "";
}

void builder_note(import_builder *builder, const char *format, ...) {
    fv_error line;
    char text[sizeof line.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    // Notes quote the file, and this takes out its control characters.
    const char *subject = builder->subject;
    fv_fail(&line, FV_OK, "%.200s%s%s", subject ? subject : "", subject ? ": " : "", text);
    if (name_list_find(&builder->noted, line.message)) {
        return;
    }

    import_result *result = builder->result;
    char **notes = realloc(result->notes, (result->note_count + 1) * sizeof *notes);
    if (notes) {
        result->notes = notes;
        notes[result->note_count] = strdup(line.message);
    }
    if (notes && notes[result->note_count]) {
        result->note_count++;
        name_list_add(&builder->noted, line.message, NULL);
    } else {
        builder->out_of_memory = true;
    }
}

static bool is_file_name_taken(const import_result *result, const char *name) {
    for (int i = 0; i < result->asset_count; i++) {
        if (strcasecmp(result->assets[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

// A new name that means one visible file in the output folder on any system.
static char *harmless_name(const import_result *result, const char *wanted, const char *extension) {
    const char *stem = file_base_name(wanted);
    stem += strspn(stem, ". ");
    int length = whole_characters(stem, file_stem_length(stem));
    if (length == 0) {
        stem = "texture";
        length = (int)strlen(stem);
    }
    char name[MAX_STEM_BYTES + 32];
    snprintf(name, sizeof name, "%.*s%s", length, stem, extension);
    replace_letters(name, "\x7f:*?\"<>|");
    for (int number = 2; is_file_name_taken(result, name); number++) {
        snprintf(name + length, sizeof name - length, "-%d%s", number, extension);
    }
    return strdup(name);
}

const char *builder_add_asset(import_builder *builder, const char *wanted_name,
                              const char *extension, import_bytes contents) {
    import_result *result = builder->result;
    for (int i = 0; i < result->asset_count; i++) {
        const import_asset *other = &result->assets[i];
        if (other->size == contents.size && memcmp(other->bytes, contents.data, other->size) == 0) {
            free(contents.data);
            return other->name;
        }
    }
    import_asset *assets = realloc(result->assets, (result->asset_count + 1) * sizeof *assets);
    if (assets) {
        result->assets = assets;
    }
    char *name = assets ? harmless_name(result, wanted_name, extension) : NULL;
    if (!name) {
        free(contents.data);
        builder->out_of_memory = true;
        import_no_memory(builder->error);
        return NULL;
    }
    assets[result->asset_count++] = (import_asset){name, contents.data, contents.size};
    return name;
}

const char *builder_add_texture(import_builder *builder, const char *wanted_name,
                                import_bytes png) {
    return builder_add_asset(builder, wanted_name, ".png", png);
}

bool builder_refuse_as_full(import_builder *builder, const char *parts) {
    return fv_fail(builder->error, FV_ERROR_LIMIT,
                   "it needs over %d emitters, which is the most in an effect; import the %s that "
                   "it is made of",
                   FV_MAX_EMITTERS, parts);
}

bool builder_finish(import_builder *builder, const fv_effect_def *def) {
    if (builder->out_of_memory) {
        return import_no_memory(builder->error);
    }
    builder->result->effect = fv_effect_create(def, NULL, builder->error);
    return builder->result->effect != NULL;
}

bool import_no_memory(fv_error *error) {
    return fv_fail(error, FV_ERROR_MEMORY, "out of memory");
}
