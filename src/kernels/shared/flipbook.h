// Which frames of a flipbook a particle shows.

FV_STRUCT(vframes) {
    vfloat current;
    vfloat next;
    vfloat blend; // How far it is from one to the other.
};

FV_KERNEL vfloat v_wrap_frame(vfloat frame, float count) {
    return frame - v_whole_part((frame + 0.5f) / count) * count;
}

// After `played` frames from `start`, in cycles of `count`. Frame number `last` from the start
// holds, and has nothing to blend into.
FV_KERNEL vframes v_play_frames(vfloat start, vfloat played, float last, float count) {
    // The factor keeps rounding from showing the frame before at the very moment of a change.
    vfloat position = v_clamp(played * 1.000001f, 0.0f, last);
    vfloat whole = v_whole_part(position);
    vframes frames;
    frames.current = v_wrap_frame(v_whole_part(start) + whole, count);
    frames.next = v_select(v_less(whole, v_splat(last)), v_wrap_frame(frames.current + 1.0f, count),
                           frames.current);
    frames.blend = position - whole;
    return frames;
}

// The `mirrors` of a frame, from the chance of each.
FV_KERNEL vuint v_pick_mirrors(vuint id, uint salt, float across, float down) {
    vfloat zero = v_splat(0.0f);
    vfloat first = v_select(v_less(v_random(id, salt), v_splat(across)), v_splat(1.0f), zero);
    vfloat second = v_select(v_less(v_random(id, ~salt), v_splat(down)), v_splat(2.0f), zero);
    return v_round_to_int(first + second);
}
