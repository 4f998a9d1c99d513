#include "mesh.h"

enum {
    POSITION_LOCATION,
    NORMAL_LOCATION
};

static GLuint add_attribute(GLuint location) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    return buffer;
}

mesh mesh_create(const fv_mesh_def *triangles) {
    mesh self = {.vertex_count = triangles->vertex_count, .index_count = triangles->index_count};
    glGenVertexArrays(1, &self.array);
    glBindVertexArray(self.array);
    self.positions = add_attribute(POSITION_LOCATION);
    self.normals = add_attribute(NORMAL_LOCATION);
    mesh_set_vertices(&self, triangles->positions.data, triangles->normals.data);

    glGenBuffers(1, &self.indices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, self.indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, self.index_count * sizeof(uint32_t),
                 triangles->indices.data, GL_STATIC_DRAW);
    return self;
}

void mesh_destroy(mesh *self) {
    glDeleteBuffers(3, (GLuint[]){self->positions, self->normals, self->indices});
    glDeleteVertexArrays(1, &self->array);
}

void mesh_set_vertices(const mesh *self, const float *positions, const float *normals) {
    GLsizeiptr size = self->vertex_count * sizeof(float[3]);
    glBindBuffer(GL_ARRAY_BUFFER, self->positions);
    glBufferData(GL_ARRAY_BUFFER, size, positions, GL_DYNAMIC_DRAW);
    glBindBuffer(GL_ARRAY_BUFFER, self->normals);
    glBufferData(GL_ARRAY_BUFFER, size, normals, GL_DYNAMIC_DRAW);
}

void mesh_draw(const mesh *self) {
    glBindVertexArray(self->array);
    glDrawElements(GL_TRIANGLES, self->index_count, GL_UNSIGNED_INT, NULL);
}
