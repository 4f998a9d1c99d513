// Ends a round: lists the places of each pool's living, in order. The next round gathers them from
// there, which closes up the gaps. It reads a bit for each particle, and no workgroup waits for
// another.

shared uint living[FV_GROUP_SIZE];
shared int firsts[FV_GROUP_SIZE];

// A bit for each of the 32 places from `first` on.
uint find_living(int job, int first, int count) {
    if (first >= count) {
        return 0u;
    }
    uint in_use = count - first >= 32 ? ~0u : (1u << (count - first)) - 1u;
    return in_use & ~next[word(job + FV_POOL_MARKS) + first / 32];
}

void main() {
    found tile = find_tile();
    int job = tile.record;
    int header = header_of(word(job + FV_JOB_SLOT));
    int count = HAS_TILE ? int(next[header + FV_POOL_COUNT]) : 0;
    int start = tile.nth * FV_LIST_TILE;
    int size = min(count - start, FV_LIST_TILE);

    int dead = 0;
    for (int earlier = LANE; size > 0 && earlier < tile.nth; earlier += FV_GROUP_SIZE) {
        dead += int(next[word(job + FV_POOL_TALLIES) + earlier]);
    }
    int before = start - sum_lanes(dead).y;
    uint own = find_living(job, start + LANE * 32, count);
    ivec2 here = sum_lanes(bitCount(own));
    living[LANE] = own;
    firsts[LANE] = word(job + FV_POOL_LIST) + before + here.x;
    memoryBarrierShared();
    barrier();

    for (int i = LANE; i < size; i += FV_GROUP_SIZE) {
        uint bits = living[i / 32];
        uint bit = 1u << (i % 32);
        if ((bits & bit) != 0u) {
            next[firsts[i / 32] + bitCount(bits & (bit - 1u))] = uint(start + i);
        }
    }
    if (LANE == 0 && size > 0 && start + size == count) {
        next[header + FV_POOL_ALIVE] = uint(before + here.y);
    }
}
