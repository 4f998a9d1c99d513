#include "cases.h"

#include "common/scratch.h"

#include <stdio.h>
#include <string.h>

enum {
    CPU_2D = 1,
    CPU_3D = 2,
    GPU_2D = 4,
    FLAT = CPU_2D | GPU_2D,
    CPU = CPU_2D | CPU_3D,
    ALL = CPU | GPU_2D
};

// Lines for the node, and for what it simulates. Both 2D and 3D use the same numbers. Those whose
// names start with "differs" are known not to agree: they are reported apart, and docs/godot.md
// lists them.
static const struct {
    const char *name;
    int kinds;
    const char *node;
    const char *process;
} cases[] = {
    {"plain", ALL, "", ""},
    {"few", CPU, "amount = 7", "spread = 0"},
    {"lifetime", ALL, "lifetime = 2.5", ""},
    {"one_shot", ALL, "one_shot = true", ""},
    {"preprocess", ALL, "preprocess = 0.45", ""},
    {"faster", ALL, "speed_scale = 1.5", ""},
    {"slower", CPU, "speed_scale = 0.5\npreprocess = 0.4", ""},
    {"explosiveness", ALL, "explosiveness = 0.5", ""},
    {"burst", ALL, "explosiveness = 1.0", ""},
    {"single_burst", CPU, "explosiveness = 0.9\none_shot = true", ""},
    {"randomness", CPU, "randomness = 1.0\namount = 24", ""},
    {"fixed_fps", CPU, "fixed_fps = 120", ""},
    {"lifetime_randomness", ALL, "", "lifetime_randomness = 0.4"},
    {"more_lifetime_randomness", CPU, "", "lifetime_randomness = 0.6"},
    {"most_lifetime_randomness", CPU, "", "lifetime_randomness = 0.9"},
    {"full_lifetime_randomness", CPU_2D, "", "lifetime_randomness = 1.0"},
    {"explosive_lifetime_randomness", CPU_2D, "explosiveness = 0.3", "lifetime_randomness = 0.8"},
    {"one_shot_lifetime_randomness", CPU_2D, "one_shot = true", "lifetime_randomness = 0.8"},
    {"preprocess_lifetime_randomness", CPU_2D, "preprocess = 0.45", "lifetime_randomness = 0.8"},
    // Godot's particles outlive their lifetimes by up to two steps, which shows unless those are
    // short.
    {"burst_lifetime_randomness", ALL, "explosiveness = 1.0\nfixed_fps = 180\namount = 4000",
     "lifetime_randomness = 0.6"},
    {"differs-burst_lifetime_randomness", ALL, "explosiveness = 1.0", "lifetime_randomness = 0.6"},
    {"trail_divisor", GPU_2D, "amount = 240", "trail_divisor = 6"},
    {"look-turned", FLAT, "rotation = 0.8", ""},
    {"look-turned_in_world", FLAT, "rotation = 0.8\nlocal_coords = false", ""},
    {"look-scaled", FLAT, "scale = Vector2( 2, 2 )\nposition = Vector2( 30, -20 )", ""},
    {"look-scaled_in_world", FLAT, "scale = Vector2( 2, 2 )\nlocal_coords = false", ""},
    {"mirrored", CPU_2D, "scale = Vector2( 1, -1 )", "tangential_accel = 200.0"},
    {"look-placed", CPU_3D, "transform = Transform( 0, -2, 0, 2, 0, 0, 0, 0, 2, 9, 5, -7 )", ""},
    {"placed_in_world", CPU_3D,
     "transform = Transform( 0, 0, 1, 0, 1, 0, -1, 0, 0, 9, 5, -7 )\nlocal_coords = false",
     "radial_accel = 150.0"},
    {"sphere", ALL, "amount = 4000", "emission_shape = 1\nemission_sphere_radius = 120.0"},
    {"rectangle", CPU_2D, "amount = 4000",
     "emission_shape = 2\nemission_rect_extents = Vector2( 150, 20 )"},
    {"box", CPU_3D | GPU_2D, "amount = 4000",
     "emission_shape = 2\nemission_box_extents = Vector3( 150, 20, 60 )"},
    {"points", CPU_2D, "amount = 4000",
     "emission_shape = 3\nemission_points = PoolVector2Array( -90, 10, 40, 70, 0, 120 )"},
    {"directed_points", CPU_3D, "amount = 4000",
     "emission_shape = 4\nemission_points = PoolVector3Array( -30, 10, 0, 40, 20, 5 )\n"
     "emission_normals = PoolVector3Array( 0, 1, 0, 1, 0, 0 )\ndirection = Vector3( 0, 0, 1 )"},
    {"direction", CPU_2D, "", "direction = Vector2( -1, -2 )"},
    {"direction", GPU_2D, "", "direction = Vector3( -1, 2, 0.5 )"},
    // Godot 3.2 takes the pitch from y and z alone. Later versions, and the importer, use x too.
    {"differs-direction", CPU_3D, "", "direction = Vector3( -1, 2, -1 )"},
    {"direction", CPU_3D, "", "direction = Vector3( 0, 2, -1 )"},
    {"upward", CPU_3D, "", "direction = Vector3( 0, 1, 0 )"},
    {"narrow", ALL, "", "spread = 10.0"},
    {"half", ALL, "", "spread = 90.0"},
    {"whole", ALL, "", "spread = 180.0"},
    {"flatness", CPU_3D, "", "flatness = 1.0"},
    {"gravity", CPU_2D, "", "gravity = Vector2( -200, 300 )"},
    {"gravity", CPU_3D | GPU_2D, "", "gravity = Vector3( -200, 300, 0 )"},
    {"velocity_random", ALL, "", "initial_velocity_random = 0.8"},
    {"linear_accel", ALL, "", "linear_accel = 300.0\nlinear_accel_random = 0.7"},
    {"radial_accel", ALL, "", "radial_accel = 250.0"},
    {"radial_accel_curve", ALL, "", "radial_accel = 50.0\nradial_accel_curve = SubResource( 11 )"},
    {"tangential_accel", ALL, "", "tangential_accel = 250.0"},
    {"orbit", FLAT, "", "orbit_velocity = 0.4\norbit_velocity_random = 0.5"},
    {"flat_orbit", CPU_3D, "", "flag_disable_z = true\norbit_velocity = 0.4"},
    {"damping", ALL, "", "damping = 160.0\ndamping_random = 0.5"},
    {"damping_curve", CPU, "", "damping_curve = SubResource( 11 )"},
    {"look-angle", FLAT, "", "angle = 100.0\nangle_random = 0.6"},
    {"look-angular_velocity", FLAT, "", "angular_velocity = 150.0\nangular_velocity_random = 0.3"},
    {"look-angular_velocity_curve", FLAT, "", "angular_velocity_curve = SubResource( 12 )"},
    {"look-scale", CPU, "", "scale_amount = 4.0\nscale_amount_random = 0.8"},
    {"look-scale", GPU_2D, "", "scale = 4.0\nscale_random = 0.8"},
    {"look-scale_curve", CPU, "", "scale_amount_curve = SubResource( 12 )"},
    {"look-color", ALL, "", "color = Color( 1, 1, 1, 0.5 )"},
    {"look-color_ramp", CPU, "", "color = Color( 1, 1, 1, 0.5 )\ncolor_ramp = SubResource( 13 )"},
    // Godot 3.2's GPU ignores a colour beside a ramp, but never saves one. Later versions multiply.
    {"look-color_ramp", GPU_2D, "", "color_ramp = SubResource( 13 )"},
};

// The GPU takes curves and ramps wrapped in textures. Either way they have the ids 11 to 13.
static void write_resources(FILE *file, bool are_wrapped) {
    int first = are_wrapped ? 1 : 11;
    fprintf(file,
            "[gd_scene format=2]\n[sub_resource type=\"Curve\" id=%d]\nmax_value = 400.0\n"
            "_data = [ Vector2( 0, 0 ), 0.0, 900.0, 0, 0, Vector2( 1, 300 ), 0.0, 0.0, 0, 0 ]\n"
            "[sub_resource type=\"Curve\" id=%d]\nmax_value = 400.0\n"
            "_data = [ Vector2( 0, 20 ), 0.0, 0.0, 0, 0, Vector2( 1, 140 ), 0.0, 0.0, 0, 0 ]\n"
            "[sub_resource type=\"Gradient\" id=%d]\noffsets = PoolRealArray( 0, 0.3, 1 )\n"
            "colors = PoolColorArray( 1, 1, 1, 0.2, 1, 0, 0, 1, 0, 0, 0, 0 )\n",
            first, first + 1, first + 2);
    for (int i = 1; are_wrapped && i <= 3; i++) {
        fprintf(file, "[sub_resource type=\"%sTexture\" id=%d]\n%s = SubResource( %d )\n",
                i < 3 ? "Curve" : "Gradient", 10 + i, i < 3 ? "curve" : "gradient", i);
    }
}

static void write_case(const char *path, int kind, const char *node, const char *process) {
    static const char fountain[] = "initial_velocity = 150.0\ngravity = Vector%s )\n%s\n";
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    write_resources(file, kind == GPU_2D);
    if (kind == GPU_2D) {
        fputs("[sub_resource type=\"ParticlesMaterial\" id=20]\nflag_disable_z = true\n", file);
        fprintf(file, fountain, "3( 0, 98, 0", process);
    }
    const char *type = kind == CPU_3D   ? "CPUParticles"
                       : kind == CPU_2D ? "CPUParticles2D"
                                        : "Particles2D";
    fprintf(file, "[node name=\"Root\" type=\"%s\"]\n", kind == CPU_3D ? "Spatial" : "Node2D");
    fprintf(file, "[node name=\"Fountain\" type=\"%s\" parent=\".\"]\namount = 1500\n%s\n", type,
            node);
    if (kind == GPU_2D) {
        fputs("process_material = SubResource( 20 )\n", file);
    } else {
        fprintf(file, fountain, kind == CPU_3D ? "3( 0, -98, 0" : "2( 0, 98", process);
    }
    assert_int_equal(fclose(file), 0);
}

int write_cases(const char *list, const char *part) {
    static const char *const kind_names[] = {
        [CPU_2D] = "cpu2d", [CPU_3D] = "cpu3d", [GPU_2D] = "gpu2d"};
    FILE *paths = fopen(list, "w");
    assert_non_null(paths);
    int count = 0;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        for (int kind = CPU_2D; kind <= GPU_2D; kind *= 2) {
            if ((cases[i].kinds & kind) && strstr(cases[i].name, part)) {
                char path[80];
                snprintf(path, sizeof path, "%s-%s.tscn", kind_names[kind], cases[i].name);
                write_case(path, kind, cases[i].node, cases[i].process);
                fprintf(paths, "%s\n", path);
                count++;
            }
        }
    }
    assert_int_equal(fclose(paths), 0);
    return count;
}
