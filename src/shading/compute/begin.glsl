// Starts a round: writes each pool's next header, and clears its marks.
//
// The arguments say whether the state buffer holds anything yet, how many slots there are, and how
// many words of counters to clear. Those are at the last item, which is no job.

void begin_totals(int counters) {
    if (LANE < FV_TOTAL_SLOTS) {
        next[LANE] = argument(0) != 0 ? state[LANE] : 0u;
    } else if (LANE == FV_TOTAL_SLOTS) {
        next[LANE] = uint(argument(1));
    }
    for (int i = LANE; i < argument(2); i += FV_GROUP_SIZE) {
        scratch[counters + i] = 0u;
    }
}

void begin_header(int job) {
    int header = header_of(word(job + FV_JOB_SLOT));
    if (LANE < FV_POOL_PLANNED_SIZE) {
        next[header + LANE] = words[job + LANE];
    } else if (LANE < FV_POOL_SIZE) {
        bool is_kept = LANE == FV_POOL_ASKED && word(job + FV_JOB_CONTINUES) != 0;
        next[header + LANE] = is_kept ? state[header + LANE] : 0u;
    }
}

void main() {
    if (!HAS_TILE) {
        return;
    }
    found tile = find_tile();
    if (TILE == word(pass + FV_PASS_TILES) - 1) {
        begin_totals(tile.record);
        return;
    }
    int job = tile.record;
    if (tile.nth == 0) {
        begin_header(job);
    }
    if (tile.nth * FV_LIST_TILE >= word(job + FV_POOL_ROOM)) {
        return;
    }
    int mark = word(job + FV_POOL_MARKS) + tile.nth * FV_GROUP_SIZE + LANE;
    if (mark < word(job + FV_POOL_TALLIES)) {
        next[mark] = 0u;
    }
    if (LANE == 0) {
        next[word(job + FV_POOL_TALLIES) + tile.nth] = 0u;
    }
}
