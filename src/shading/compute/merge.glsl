// One pass of a stable merge sort, of many lists at once. Each entry finds its place by counting
// those that go before it in the other runs.
//
// The arguments are the length of the runs that are in order, how many of them merge into one, and
// the side that they are on.

int entries;
int width;

uvec2 key_at(int index) {
    return uvec2(scratch[entries + index * width], scratch[entries + index * width + 1]);
}

// How many of a run's entries go before one with this key.
int count_before(int first, int end, uvec2 key, bool wins_ties) {
    int low = first;
    while (low < end) {
        int middle = (low + end) / 2;
        uvec2 other = key_at(middle);
        if (other.x != key.x ? other.x < key.x : other.y != key.y ? other.y < key.y : wins_ties) {
            low = middle + 1;
        } else {
            end = middle;
        }
    }
    return low - first;
}

int find_place(int index, int count) {
    int run = argument(0);
    int own = index - index % run;
    int start = index / run / argument(1) * argument(1) * run;
    int place = start + index - own;
    uvec2 key = key_at(index);
    for (int first = start, way = 0; way < argument(1) && first < count; way++, first += run) {
        place += first == own ? 0 : count_before(first, min(first + run, count), key, first < own);
    }
    return place;
}

void main() {
    if (!HAS_TILE) {
        return;
    }
    found tile = find_tile();
    int room = word(tile.record + FV_SORT_ROOM);
    int count = int(min(scratch[word(tile.record + FV_SORT_COUNT)], uint(room)));
    width = word(tile.record + FV_SORT_WIDTH);
    entries = word(tile.record + FV_SORT_ENTRIES) + argument(2) * room * width;
    int merged = word(tile.record + FV_SORT_ENTRIES) + (1 - argument(2)) * room * width;
    int end = min((tile.nth + 1) * FV_GPU_TILE, count);
    for (int i = tile.nth * FV_GPU_TILE + LANE; i < end; i += FV_GROUP_SIZE) {
        int place = find_place(i, count);
        for (int n = 0; n < width; n++) {
            scratch[merged + place * width + n] = scratch[entries + i * width + n];
        }
    }
}
