// Evaluates the tables that effect/spline.h describes.

FV_STRUCT(vspot) {
    vuint segment;
    vfloat u; // From 0 to 1 across the segment.
};

FV_KERNEL vspot v_spline_find(vtable table, vfloat t) {
    vspot spot;
    spot.segment = v_splat_uint(0U);
    // A few segments are counted, which no look-up has to wait for. More are bisected.
    bool is_short = table.size <= 4;
    for (int later = 1; is_short && later < table.size; later++) {
        vmask has_begun = v_less(v_entry(table, FV_SPLINE_STARTS, later), t);
        spot.segment = v_count_if(has_begun, spot.segment);
    }
    for (int stride = table.size / 2; !is_short && stride > 0; stride /= 2) {
        vuint later = spot.segment + FV_UINT(stride);
        vmask has_begun = v_less(v_lookup(table, FV_SPLINE_STARTS, later), t);
        spot.segment = v_select_uint(has_begun, later, spot.segment);
    }
    vfloat offset = t - v_lookup(table, FV_SPLINE_STARTS, spot.segment);
    spot.u = v_clamp(offset * v_lookup(table, FV_SPLINE_SCALES, spot.segment), 0.0f, 1.0f);
    return spot;
}

FV_KERNEL vfloat v_spline_value(vtable table, bool is_cubic, vspot spot, int channel) {
    int row = FV_SPLINE_TERMS + channel * 4;
    vfloat slope = v_lookup(table, row + 1, spot.segment);
    if (is_cubic) {
        slope += spot.u * (v_lookup(table, row + 2, spot.segment) +
                           spot.u * v_lookup(table, row + 3, spot.segment));
    }
    return v_lookup(table, row, spot.segment) + spot.u * slope;
}
