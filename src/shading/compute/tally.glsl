// Counts the living in each span of a batch, places the spans one after another, and writes the
// batch's indirect command. The first workgroup also copies the totals.
//
// The argument says whether the state buffer holds anything yet.

// A list may be drawn after its instances have ended, or have grown.
int count_span(int span) {
    int slot = word(span + FV_SPAN_SLOT);
    int header = header_of(slot);
    bool exists = argument(0) != 0 && slot < state_word(FV_TOTAL_SLOTS) &&
                  state[header + FV_POOL_SERIAL] == words[span + FV_SPAN_SERIAL];
    return exists ? min(state_word(header + FV_POOL_ALIVE), word(span + FV_SORT_ROOM)) : 0;
}

void main() {
    int batch = find_tile().record;
    int span_count = HAS_TILE ? word(batch + FV_DRAWN_SPAN_COUNT) : 0;
    int total = 0;
    for (int first = 0; first < span_count; first += FV_GROUP_SIZE) {
        bool has_span = first + LANE < span_count;
        int span = word(batch + FV_DRAWN_SPANS) + (first + LANE) * FV_SPAN_SIZE;
        int count = has_span ? count_span(span) : 0;
        ivec2 sum = sum_lanes(count);
        if (has_span) {
            scratch[word(span + FV_SORT_COUNT)] = uint(count);
            scratch[word(span + FV_SORT_COUNT) + 1] = uint(total + sum.x);
        }
        total += sum.y;
    }
    if (HAS_TILE && LANE < FV_COMMAND_SIZE) {
        uint corners = words[word(batch + FV_DRAWN_CORNERS)];
        scratch[word(batch + FV_DRAWN_COMMAND) + LANE] =
            LANE == 0 ? corners : LANE == 1 ? uint(total) : 0u;
    }
    if (TILE == 0 && LANE < FV_TOTALS_SIZE) {
        scratch[LANE] = argument(0) != 0 ? state[LANE] : 0u;
    }
}
