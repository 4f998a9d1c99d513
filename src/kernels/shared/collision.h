// Collision. Each shape answers a sweep with the plane that touches it where the sweep comes
// nearest, and the particle's true arc is then met with that plane.

FV_STRUCT(vcontact) {
    vvec3 normal;
    vfloat gap;   // From the start of the sweep to the plane. Negative behind it.
    vfloat share; // Of the sweep that is clear. Above 1 if all of it is.
};

#define FV_NO_CONTACT 2.0f

FV_KERNEL vcontact v_contact(vvec3 normal, vfloat gap, vvec3 travel) {
    vfloat last_gap = gap + v3_dot(travel, normal);
    vfloat clear = v_max(gap, v_splat(0.0f));
    vcontact contact;
    contact.normal = normal;
    contact.gap = gap;
    contact.share =
        v_select(v_less(last_gap, v_splat(0.0f)), clear / v_max(clear - last_gap, v_splat(1e-30f)),
                 v_splat(FV_NO_CONTACT));
    return contact;
}

FV_KERNEL vcontact v_earlier_contact(vcontact a, vcontact b) {
    vmask is_b = v_less(b.share, a.share);
    vcontact contact;
    contact.normal = v3_select(is_b, b.normal, a.normal);
    contact.gap = v_select(is_b, b.gap, a.gap);
    contact.share = v_select(is_b, b.share, a.share);
    return contact;
}

// Motion in a plane meets a surface along the line where they cross, and never one that lies in it.
FV_KERNEL vcontact v_flatten_contact(vcontact contact, vvec3 plane_normal) {
    vvec3 across = v3_flatten(contact.normal, plane_normal);
    vfloat steepness = v3_length(across);
    // The way out of something nearly level is long, and is taken in stages.
    vfloat least = v_select(v_less(contact.gap, v_splat(0.0f)), v_splat(0.25f), v_splat(1e-3f));
    vcontact flattened;
    flattened.normal = v3_normalize(across);
    flattened.gap = contact.gap / v_max(steepness, least);
    flattened.share =
        v_select(v_less(steepness, v_splat(1e-3f)), v_splat(FV_NO_CONTACT), contact.share);
    return flattened;
}

// In all of these, `from` is measured from the shape's centre.

FV_KERNEL vcontact v_sweep_plane(vvec3 from, vvec3 travel, vvec3 normal, vfloat radius) {
    return v_contact(normal, v3_dot(from, normal) - radius, travel);
}

// The share of the sweep at which it enters a ball, or else comes nearest.
FV_KERNEL vfloat v_ball_entry(vvec3 from, vvec3 travel, vfloat radius) {
    vfloat per_square = 1.0f / v_max(v3_dot(travel, travel), v_splat(1e-24f));
    vfloat nearest = -v3_dot(from, travel) * per_square;
    vvec3 miss = v3_add_scaled(from, travel, nearest);
    vfloat depth = v_max(radius * radius - v3_dot(miss, miss), v_splat(0.0f));
    return v_clamp(nearest - v_sqrt(depth * per_square), 0.0f, 1.0f);
}

FV_KERNEL vcontact v_sweep_sphere(vvec3 from, vvec3 travel, vfloat radius) {
    vvec3 entry = v3_add_scaled(from, travel, v_ball_entry(from, travel, radius));
    entry.y = entry.y + 1e-10f; // From the very centre, the way out is up.
    return v_sweep_plane(from, travel, v3_normalize(entry), radius);
}

// `from` is measured from one end, and `axis` is the unit vector toward the other.
FV_KERNEL vcontact v_sweep_capsule(vvec3 from, vvec3 travel, vvec3 axis, float extent,
                                   vfloat radius) {
    vfloat entry = v_ball_entry(v3_flatten(from, axis), v3_flatten(travel, axis), radius);
    vfloat along = v_clamp(v3_dot(v3_add_scaled(from, travel, entry), axis), 0.0f, extent);
    return v_sweep_sphere(v3_add_scaled(from, axis, -along), travel, radius);
}

// The share of the sweep at which it comes between two faces. From between them, minus the
// distance to the nearer.
FV_KERNEL vfloat v_slab_entry(vfloat from, vfloat travel, vfloat half_size) {
    vfloat gap = v_abs(from) - half_size;
    vfloat approach = v_max(-v_nearer_end(from) * travel, v_splat(1e-20f));
    return v_select(v_less(v_splat(0.0f), gap), gap / approach, gap);
}

FV_KERNEL vcontact v_sweep_box(vvec3 from, vvec3 travel, vmat3 axes, vvec3 half_size) {
    vvec3 p = v3(v3_dot(from, axes.x), v3_dot(from, axes.y), v3_dot(from, axes.z));
    vvec3 d = v3(v3_dot(travel, axes.x), v3_dot(travel, axes.y), v3_dot(travel, axes.z));
    vvec3 entries = v3(v_slab_entry(p.x, d.x, half_size.x), v_slab_entry(p.y, d.y, half_size.y),
                       v_slab_entry(p.z, d.z, half_size.z));
    vmask is_y = v_less(entries.x, entries.y);
    vmask is_z = v_less(v_max(entries.x, entries.y), entries.z);
    vvec3 axis = v3_select(is_z, axes.z, v3_select(is_y, axes.y, axes.x));
    vfloat along = v_select(is_z, p.z, v_select(is_y, p.y, p.x));
    vfloat reach = v_select(is_z, half_size.z, v_select(is_y, half_size.y, half_size.x));
    vcontact contact = v_contact(v3_scale(axis, v_nearer_end(along)), v_abs(along) - reach, travel);

    // It may pass the face's plane beside the face.
    vvec3 at = v3_add_scaled(p, d, contact.share);
    vfloat beyond = v_max(v_max(v_abs(at.x) - half_size.x, v_abs(at.y) - half_size.y),
                          v_abs(at.z) - half_size.z);
    vfloat rounding = 1e-6f * (v_box_reach(p) + v_box_reach(d));
    contact.share = v_select(v_less(rounding, beyond), v_splat(FV_NO_CONTACT), contact.share);
    return contact;
}

// To a planar particle that is level with it, a box has no front or back to be pushed out through.
FV_KERNEL vfloat v_reach_across_plane(vvec3 from, vvec3 axis, vfloat reach) {
    return v_select(v_less(reach, v_abs(v3_dot(from, axis))), reach, v_splat(1e9f));
}

// Most sweeps come nowhere near a shape, which a ball around it is enough to tell.
FV_KERNEL vmask v_comes_near(vvec3 from, vvec3 travel, vfloat radius, float ball) {
    vfloat reach = 1.75f * radius + ball; // A box grows by the radius along each axis.
    // This is at least the square of the reach plus the travel.
    return v_less(v3_dot(from, from), 1.26f * reach * reach + 5.0f * v3_dot(travel, travel));
}

// A gap that is enough that rounding cannot put a particle behind a surface.
FV_KERNEL vfloat v_skin(vvec3 position, vfloat unit) {
    return 1e-6f * (unit + v_box_reach(position));
}

// Particles keep this far from a surface that is found by looking for it, in the effect's units.
#define RAY_SKIN 1e-3f
