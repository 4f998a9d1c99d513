#include "meshes.h"

#include "source_files.h"

#include <stdlib.h>

const char *builder_add_mesh(import_builder *builder, const char *wanted_name,
                             const flat_mesh *mesh) {
    char *text;
    size_t size;
    if (!flat_mesh_to_obj(mesh, &text, &size)) {
        builder->out_of_memory = true;
        return NULL;
    }
    return builder_add_asset(builder, wanted_name, ".obj",
                             (import_bytes){(unsigned char *)text, size});
}

bool builder_read_mesh(import_builder *builder, const char *path, flat_mesh *mesh,
                       fv_error *cause) {
    *mesh = (flat_mesh){0};
    import_bytes file;
    if (!name_list_add(&builder->result->files, path, cause) ||
        !source_read(path, MAX_MODEL_BYTES, &file, cause)) {
        return false;
    }
    model *source = model_parse(path, (fv_bytes){file.data, file.size}, cause);
    bool ok = source && model_flatten(source, mesh, cause);
    model_free(source);
    free(file.data);
    return ok;
}
