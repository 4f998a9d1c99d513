// Usage: write_library FILE...
// Prints the C source of library.h for these JSON files. Numbers keep every bit.
#include <favilla/json.h>

#include <stdio.h>

static void print_string(const char *member, const char *string) {
    if (string) {
        printf(", .%s = \"", member);
        for (const unsigned char *at = (const unsigned char *)string; *at; at++) {
            printf("\\%03o", *at);
        }
        printf("\"");
    }
}

static void print_tree(const fv_tree *tree) {
    printf("{.type = %d, .number = %a, .boolean = %d", (int)tree->type, tree->number,
           tree->boolean);
    print_string("key", tree->key);
    print_string("string", tree->string);
    if (tree->count > 0) {
        printf(", .count = %d, .items = (const fv_tree[]){\n", tree->count);
        for (int i = 0; i < tree->count; i++) {
            print_tree(&tree->items[i]);
            printf(",\n");
        }
        printf("}");
    }
    printf("}");
}

int main(int argc, char **argv) {
    printf("#include \"threads/library.h\"\n\nconst library_file library_files[] = {\n");
    for (int i = 1; i < argc; i++) {
        fv_error error;
        fv_tree *tree = fv_json_load(argv[i], NULL, &error);
        if (!tree) {
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
        printf("{.tree = &(const fv_tree)");
        print_tree(tree);
        print_string("path", argv[i]);
        printf("},\n");
        fv_json_free(tree);
    }
    printf("{0}};\n");
    return fflush(stdout) != 0;
}
