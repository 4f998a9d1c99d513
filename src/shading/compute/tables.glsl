// What the shared kernels need besides their primitives: tables, and GLSL's own vectors.

struct vtable {
    int first;
    int size;
};

float v_lookup(vtable table, int row, uint index) {
    return number(table.first + row * table.size + int(index));
}

struct vrun {
    float at[6];
};

vrun v_lookup_run(vtable table, uint index) {
    int at = table.first + int(index);
    return vrun(float[6](number(at), number(at + 1), number(at + 2), number(at + 3),
                         number(at + 4), number(at + 5)));
}

#define vvec3 vec3

struct vmat3 {
    vec3 x;
    vec3 y;
    vec3 z;
};
