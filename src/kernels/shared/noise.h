// Curl noise: a flow that neither gathers nor scatters what it carries. It is the curl of a
// vector that blends smoothly between random values at whole-numbered points.

// Three numbers of up to 2^31 either way, from different bits of one hash.
FV_KERNEL vvec3 v_lattice_vector(vuint key) {
    vuint bits = (key ^ (key >> 16)) * 0x7feb352dU;
    bits = bits ^ (bits >> 16);
    return v3(v_from_int(bits), v_from_int(bits << 10), v_from_int(bits << 20));
}

// What a step of one along each axis adds to a lattice point's key.
#define FV_LATTICE_X 0x9e3779b1U
#define FV_LATTICE_Y 0x85ebca77U
#define FV_LATTICE_Z 0xc2b2ae3dU

// Where a coordinate is in its cell.
FV_STRUCT(vcell) {
    vuint index;
    vfloat blend; // From 0 to 1, with no slope at either end.
    vfloat slope;
};

FV_KERNEL vcell v_find_cell(vfloat coordinate) {
    vfloat bounded = v_clamp(coordinate, -4e6f, 4e6f);
    vfloat within = bounded - v_round(bounded - 0.5f);
    vcell cell;
    cell.index = v_round_to_int(bounded - 0.5f);
    cell.blend = within * within * (3.0f - 2.0f * within);
    cell.slope = 6.0f * within * (1.0f - within);
    return cell;
}

// The vector along one edge of a cell that runs along x, and its change from end to end.
FV_STRUCT(vedge) {
    vvec3 value;
    vvec3 change;
};

FV_KERNEL vedge v_lattice_edge(vuint key, vfloat blend) {
    vvec3 first = v_lattice_vector(key);
    vedge edge;
    edge.change = v3_subtract(v_lattice_vector(key + FV_LATTICE_X), first);
    edge.value = v3_add_scaled(first, edge.change, blend);
    return edge;
}

// Its root mean square length is 1. `salt` is the key of the lattice's origin.
FV_KERNEL vvec3 v_curl_noise(vvec3 point, uint salt) {
    vcell x = v_find_cell(point.x);
    vcell y = v_find_cell(point.y);
    vcell z = v_find_cell(point.z);
    vuint key = x.index * FV_LATTICE_X + y.index * FV_LATTICE_Y + z.index * FV_LATTICE_Z + salt;

    vedge low = v_lattice_edge(key, x.blend);
    vedge high = v_lattice_edge(key + FV_LATTICE_Y, x.blend);
    vvec3 near_by_x = v3_lerp(low.change, high.change, y.blend);
    vvec3 near_by_y = v3_subtract(high.value, low.value);
    vvec3 near_value = v3_add_scaled(low.value, near_by_y, y.blend);

    low = v_lattice_edge(key + FV_LATTICE_Z, x.blend);
    high = v_lattice_edge(key + (FV_LATTICE_Y + FV_LATTICE_Z), x.blend);
    vvec3 far_by_x = v3_lerp(low.change, high.change, y.blend);
    vvec3 far_by_y = v3_subtract(high.value, low.value);
    vvec3 far_value = v3_add_scaled(low.value, far_by_y, y.blend);

    vvec3 by_x = v3_scale(v3_lerp(near_by_x, far_by_x, z.blend), x.slope);
    vvec3 by_y = v3_scale(v3_lerp(near_by_y, far_by_y, z.blend), y.slope);
    vvec3 by_z = v3_scale(v3_subtract(far_value, near_value), z.slope);
    return v3_scale(v3(by_y.z - by_z.y, by_z.x - by_x.z, by_x.y - by_y.x),
                    v_splat(0.6143f / 2147483648.0f));
}
