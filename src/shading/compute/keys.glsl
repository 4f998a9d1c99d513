// Writes the entries that sort a span's particles from the furthest to the nearest.

void main() {
    if (!HAS_TILE) {
        return;
    }
    found tile = find_tile();
    int span = tile.record;
    int end = min((tile.nth + 1) * FV_GPU_TILE, int(scratch[word(span + FV_SORT_COUNT)]));
    int run = word(span + FV_SPAN_RUN);
    vec3 slope = vector(word(word(span + FV_SPAN_BATCH) + FV_DRAWN_VIEW) + FV_VIEW_BACKWARD);
    if (word(run + FV_RUN_IS_TURNED) != 0) {
        slope = slope * axes(run + FV_RUN_AXES);
    }

    int header = header_of(word(span + FV_SPAN_SLOT));
    for (int i = tile.nth * FV_GPU_TILE + LANE; i < end; i += FV_GROUP_SIZE) {
        int room = state_word(header + FV_POOL_ROOM);
        int place = state_word(state_word(header + FV_POOL_LIST) + i);
        int at = state_word(header + FV_POOL_STREAMS) + FV_GPU_POSITION * room + place;
        vec3 position = state_vector(at, room);
        int entry = word(span + FV_SORT_ENTRIES) + 2 * i;
        scratch[entry + FV_ENTRY_KEY] = sort_key(dot(position, slope));
        scratch[entry + FV_ENTRY_TIE] = uint(place);
    }
}
