// Where the corners of a particle's quad, or the vertices of its mesh, go, and which part of the
// texture they show. A quad is the square from -0.5 to 0.5 in the xy plane, facing +z.

// A camera, in the root's axes.
FV_STRUCT(vview) {
    vvec3 right;        // Unit, and points right on screen.
    vvec3 up;           // Unit, and points up on screen.
    vvec3 eye;          // A position; or in an orthographic view, the direction to the eye.
    vfloat perspective; // 1, or 0 in an orthographic view.
    vfloat y_sign;      // 1, or -1 if the camera is `y_down`.
    vfloat handedness;  // -1 where a mirror or `y_down` reverses cross products, or else 1.
};

// How one particle's quad or mesh lies.
FV_STRUCT(vpose) {
    vvec3 position;
    vmat3 axes; // Unit: the texture's right and up, and the front.
    vvec3 size;
};

// A unit vector, or zero for zero. Scaling first keeps the squares of tiny and huge vectors
// within a float's range.
FV_KERNEL vvec3 v3_direction(vvec3 v) {
    vfloat largest = v_max(v_max(v_max(v.x, -v.x), v_max(v.y, -v.y)), v_max(v.z, -v.z));
    vfloat tiny = v_splat(1e-30f);
    vfloat shrink = v_select(v_less(tiny, largest), 1.0f / v_max(largest, tiny), v_splat(0.0f));
    return v3_normalize(v3_scale(v, shrink));
}

FV_KERNEL vvec3 v_to_eye(vview view, vvec3 position) {
    return v3_direction(v3_add_scaled(view.eye, position, -view.perspective));
}

// The share of its alpha that a particle keeps: none within `gone` of the eye, all past `whole`.
FV_KERNEL vfloat v_near_fade(vview view, vvec3 position, vfloat gone, vfloat whole) {
    vfloat away = v3_length(v3_subtract(view.eye, position));
    vfloat share = v_clamp((away - gone) / v_max(whole - gone, v_splat(1e-12f)), 0.0f, 1.0f);
    return v_lerp(v_splat(1.0f), share * share * (3.0f - 2.0f * share), view.perspective);
}

// What multiplies a size to keep it from `least` to `most` of the view's height, which is `height`
// at the particle. A `most` of 0 is no limit.
FV_KERNEL vfloat v_screen_fit(vfloat size, vfloat height, vfloat least, vfloat most) {
    vfloat ahead = v_max(height, v_splat(0.0f));
    vfloat raised = v_max(size, least * ahead);
    vfloat fitted = v_select(v_less(v_splat(0.0f), most), v_min(raised, most * ahead), raised);
    return v_select(v_less(v_splat(1e-20f), size), fitted / v_max(size, v_splat(1e-20f)),
                    v_splat(1.0f));
}

// A quad that has no depth of its own measures its pivot's z in widths.
FV_KERNEL vpose v_quad_pose(vvec3 position, vvec3 right, vvec3 up, vvec3 front, vfloat width,
                            vfloat height) {
    vpose pose;
    pose.position = position;
    pose.axes.x = right;
    pose.axes.y = up;
    pose.axes.z = front;
    pose.size = v3(width, height, width);
    return pose;
}

// Turns a quad in its own plane, anticlockwise as seen from its front.
FV_KERNEL vpose v_spin_pose(vpose pose, vfloat turns) {
    vangle angle = v_angle(turns);
    vpose spun = pose;
    spun.axes.x = v3_add_scaled(v3_scale(pose.axes.x, angle.cosine), pose.axes.y, angle.sine);
    spun.axes.y = v3_add_scaled(v3_scale(pose.axes.y, angle.cosine), pose.axes.x, -angle.sine);
    return spun;
}

FV_KERNEL vpose v_upright_pose(vview view, vvec3 position, vfloat width, vfloat height) {
    vvec3 front = v3_scale(v3_cross(view.right, view.up), view.handedness);
    return v_quad_pose(position, view.right, view.up, front, width, height);
}

FV_KERNEL vpose v_billboard_pose(vview view, vvec3 position, vfloat width, vfloat height,
                                 vfloat turns) {
    return v_spin_pose(v_upright_pose(view, position, width, height), turns);
}

FV_KERNEL vpose v_stretched_pose(vview view, vvec3 position, vfloat width, vfloat height,
                                 vvec3 velocity, vfloat stretch) {
    vvec3 to_eye = v_to_eye(view, position);
    vvec3 heading = v3_direction(velocity);
    vvec3 across = v3_flatten(heading, to_eye);
    vfloat share = v3_length(across);
    vvec3 up = v3_normalize(across);
    vvec3 right = v3_scale(v3_cross(up, to_eye), view.handedness);
    vfloat stretched = height + stretch * (share * v3_dot(velocity, heading));

    // At rest, or moving along the line of sight, it has no heading on screen.
    vmask is_still = v_less(share, v_splat(1e-5f));
    return v_quad_pose(position, v3_select(is_still, view.right, right),
                       v3_select(is_still, view.up, up), to_eye, width,
                       v_select(is_still, height, stretched));
}

FV_KERNEL vpose v_horizontal_pose(vvec3 position, vfloat width, vfloat height, vfloat turns) {
    return v_spin_pose(v_quad_pose(position, v3_splat(1.0f, 0.0f, 0.0f),
                                   v3_splat(0.0f, 0.0f, -1.0f), v3_splat(0.0f, 1.0f, 0.0f), width,
                                   height),
                       turns);
}

FV_KERNEL vpose v_vertical_pose(vview view, vvec3 position, vfloat width, vfloat height,
                                vfloat turns) {
    vfloat zero = v_splat(0.0f);
    vvec3 up = v3(zero, view.y_sign, zero);
    vvec3 to_eye = v_to_eye(view, position);
    vvec3 level = v3(to_eye.x, zero, to_eye.z);

    // From straight above or below, it lines up with the screen.
    vvec3 lined_up = v3_scale(v3_cross(view.right, up), view.handedness);
    vvec3 front =
        v3_normalize(v3_select(v_less(v3_dot(level, level), v_splat(1e-10f)), lined_up, level));
    vvec3 right = v3_scale(v3_cross(up, front), view.handedness);
    return v_spin_pose(v_quad_pose(position, right, up, front, width, height), turns);
}

// A free quad or a mesh. `q` and `w` are the parts of a unit quaternion.
FV_KERNEL vpose v_oriented_pose(vvec3 position, vvec3 size, vvec3 q, vfloat w) {
    vvec3 twice = v3_add(q, q);
    vvec3 squares = v3(q.x * twice.x, q.y * twice.y, q.z * twice.z);
    vvec3 others = v3(q.y * twice.z, q.z * twice.x, q.x * twice.y);
    vvec3 turn = v3_scale(twice, w);
    vpose pose;
    pose.position = position;
    pose.axes.x = v3(1.0f - (squares.y + squares.z), others.z + turn.z, others.y - turn.y);
    pose.axes.y = v3(others.z - turn.z, 1.0f - (squares.z + squares.x), others.x + turn.x);
    pose.axes.z = v3(others.y + turn.y, others.x - turn.x, 1.0f - (squares.x + squares.y));
    pose.size = size;
    return pose;
}

// The point of a quad that shows a point of its picture, whose top left is (0, 0).
FV_KERNEL vvec3 v_quad_point(vfloat u, vfloat v) {
    return v3(u - 0.5f, 0.5f - v, v_splat(0.0f));
}

FV_KERNEL vvec3 v_pose_point(vpose pose, vvec3 pivot, vvec3 point) {
    vvec3 arm = v3_subtract(point, pivot);
    vvec3 sized = v3(arm.x * pose.size.x, arm.y * pose.size.y, arm.z * pose.size.z);
    return v3_add(pose.position, v3_map(pose.axes, sized));
}

// A mesh's normal, still square to its surface when the three sizes differ. A quad's is `axes.z`.
FV_KERNEL vvec3 v_pose_normal(vpose pose, vvec3 normal) {
    vvec3 size = pose.size;
    vfloat volume = size.x * size.y * size.z;
    vfloat outward = v_select(v_less(volume, v_splat(0.0f)), v_splat(-1.0f), v_splat(1.0f));
    vvec3 bent = v3(normal.x * (size.y * size.z), normal.y * (size.z * size.x),
                    normal.z * (size.x * size.y));
    return v3_map(pose.axes, v3_direction(v3_scale(bent, outward)));
}

// The nearest pixel corner to a place measured from the viewport's top left. Sprites often sit
// exactly halfway, so the tipping point is a little off it, where rounding errors cannot reach.
FV_KERNEL vfloat v_snap(vfloat pixels) {
    return v_round(v_clamp(pixels + 0.015625f, -4194304.0f, 4194304.0f));
}

// A part of a texture, in shares of its size from its top left. A point (u, v) of the picture is
// at x + u * width and y + v * height.
FV_STRUCT(vregion) {
    vfloat x;
    vfloat y;
    vfloat width;
    vfloat height;
};

// One frame of a flipbook that fills `region`. `frame` is a whole number.
FV_KERNEL vregion v_frame_region(vregion region, vfloat columns, vfloat rows, vfloat frame) {
    vfloat row = v_round((frame + 0.5f) / columns - 0.5f);
    vregion cell;
    cell.width = region.width / columns;
    cell.height = region.height / rows;
    cell.x = region.x + (frame - row * columns) * cell.width;
    cell.y = region.y + row * cell.height;
    return cell;
}
