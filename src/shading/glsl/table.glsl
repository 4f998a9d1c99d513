// Reading the table. src/shading/table.c describes what is in it.

FV_SAMPLER(FV_BINDING_TABLE) fv_table;

vec4 fv_row(int at) {
    uint width = uint(FV_TABLE_WIDTH);
    return texelFetch(fv_table, ivec2(uint(at) % width, uint(at) / width), 0);
}

// One number of a list that has four in each texel.
float fv_item(int list_at, int index) {
    return fv_row(list_at + (index >> 2))[index & 3];
}

// A float holds 16 bits exactly.
uint fv_join(vec2 halves) {
    return uint(halves.x) << 16 | uint(halves.y);
}

struct vtable {
    int first;
    int size;
    int texels; // In a segment.
};

// A segment's start and scale end its first texel, so each channel's terms take one fetch.
float v_lookup(vtable table, int row, uint segment) {
    return fv_item(table.first + int(segment) * table.texels, row + 2);
}
