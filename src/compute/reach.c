// How far and how fast particles can go, for a world that never sees where they are.
#include "compute/gpu.h"

#include "kernels/drift.h"

// A turbulence's flow is seldom longer than this.
#define STRONGEST_FLOW 2.0

double fv_longest_lifetime(const fv_compiled_emitter *emitter, const double *parameters) {
    return fv_min(fv_number_largest(&emitter->start[FV_START_LIFETIME], parameters),
                  FV_MAX_SECONDS);
}

// Sums of the lengths of what moves a particle.
typedef struct pushes {
    double speed; // That it is given at once.
    double acceleration;
    double carried;
    double radius; // What orbits add.
} pushes;

// `length` is that of the force's vector, and `unit` that of the unit which it is written in.
static void add_push(pushes *sums, const fv_force_op *force, double amount, double length,
                     double unit) {
    double *sum = force->is_carrying ? &sums->carried : &sums->acceleration;
    switch (force->type) {
    case FV_FORCE_ACCELERATION:
        *sum += amount * length * unit;
        break;
    case FV_FORCE_FOLLOW:
        *sum += amount * length;
        break;
    case FV_FORCE_TURBULENCE:
        *sum += amount * STRONGEST_FLOW * unit;
        break;
    case FV_FORCE_RADIAL:
    case FV_FORCE_TANGENTIAL:
    case FV_FORCE_THRUST:
    case FV_FORCE_VECTOR_FIELD:
        *sum += amount * unit;
        break;
    default:
        sums->carried += fv_is_drag(force->type) ? length * unit : 0;
        break;
    }
}

// The drag that is always there. A parameter could take one away later.
static double least_drag(const fv_compiled_emitter *emitter) {
    double drag = 0;
    for (int i = 0; i < emitter->force_count; i++) {
        const fv_force_op *force = &emitter->forces[i];
        if (fv_is_drag(force->type) && force->is_steady && fv_number_is_pure(&force->amount)) {
            drag += force->amount.min;
        }
    }
    return drag;
}

static fv_flight fly(const fv_compiled_emitter *emitter, const double *parameters, pushes sums) {
    double life = fv_longest_lifetime(emitter, parameters);
    double drag = least_drag(emitter);
    double coasting = drag * life > 1 ? 1 / drag : life;
    double falling = fv_min(life / 2, coasting) * life;
    return (fv_flight){sums.speed + sums.acceleration * coasting + sums.carried,
                       sums.speed * coasting + sums.acceleration * falling + sums.carried * life +
                           sums.radius};
}

fv_flight fv_estimate_flight(const fv_compiled_emitter *emitter, const double *parameters,
                             double extra_speed) {
    pushes sums = {.speed = fv_number_largest(&emitter->speed, parameters) + extra_speed};
    for (int i = 0; i < emitter->force_count; i++) {
        const fv_force_op *force = &emitter->forces[i];
        add_push(&sums, force, fv_number_largest(&force->amount, parameters),
                 fv_length(force->vector), 1);
        if (force->type == FV_FORCE_ORBIT) {
            sums.radius +=
                2 * fv_length(force->def->center) +
                (force->def->has_radius ? fv_number_largest(&force->radius, parameters) : 0);
        }
    }
    return fly(emitter, parameters, sums);
}

// The most speed that a collider can give, by bouncing what is still.
static double kick_of(const fv_collider *collider, const fv_run *run, double steps_per_second) {
    fv_matrix drifts = fv_drifts_of_collider(
        collider, fv_add(run->frame->matrix.position, collider->center), steps_per_second);
    double size = fv_length(collider->half_size) + collider->length + collider->radius;
    return (fv_length(drifts.position) + fv_longest_axis(&drifts) * size) *
           (1 + fv_number_largest(&run->emitter->collision.bounce, run->parameters));
}

fv_flight fv_estimate_pushes(const fv_run *run, const fv_placed_forces *placed, fv_bounds origins) {
    const fv_compiled_emitter *emitter = run->emitter;
    double response = fv_number_largest(&emitter->field_response, run->parameters);
    fv_vec3 corner = fv_map_vector(&run->frame->matrix, origins.min);
    double across = fv_length(fv_subtract(origins.max, origins.min)) * run->frame->scale;
    pushes sums = {0};
    for (int i = 0; i < placed->count; i++) {
        const fv_placed_force *force = &placed->each[i];
        if (!force->is_foreign && force->op->type != FV_FORCE_FOLLOW) {
            continue;
        }
        double amount = force->is_foreign ? fabsf(force->amount) * response
                                          : fv_number_largest(&force->op->amount, run->parameters);
        add_push(&sums, force->op, amount, fv_length(force->vector), force->scale);
        if (force->op->type == FV_FORCE_ORBIT) {
            sums.radius += 2 * (fv_length(fv_subtract(force->center, corner)) + across);
        }
    }
    for (int i = 0; i < placed->collider_count; i++) {
        if (placed->colliders[i].is_moving) {
            sums.speed =
                fv_max(sums.speed, kick_of(&placed->colliders[i], run, placed->steps_per_second));
        }
    }
    fv_flight in_root = fly(emitter, run->parameters, sums);
    return (fv_flight){in_root.speed / run->frame->scale, in_root.distance / run->frame->scale};
}

double fv_reach_of_points(const fv_shape_op *shape) {
    double reach = 0;
    size_t count = shape->type == FV_SHAPE_POINTS ? (size_t)shape->steps : 0;
    for (size_t i = 0; i < count; i++) {
        const float *point = shape->details->points + FV_POINT_POSITION * count + i;
        reach = fv_max(reach, fv_length((fv_vec3){point[0], point[count], point[2 * count]}));
    }
    return reach;
}

double fv_reach_of_shape(const fv_recipe *recipe, const double *parameters, double extra) {
    const fv_shape_op *shape = &recipe->emitter->shape;
    const fv_shape_details *details = shape->details;
    double reach = recipe->points_reach + extra;
    if (shape->type == FV_SHAPE_BOX) {
        reach = fv_length((fv_vec3){shape->size[0], shape->size[1], shape->size[2]}) / 2;
    } else if (shape->type != FV_SHAPE_POINT && shape->type < FV_SHAPE_POINTS) {
        reach = fv_number_largest(&shape->extent, parameters) * fv_max(details->top, 1);
        reach += shape->type == FV_SHAPE_TORUS ? fv_number_largest(&shape->width, parameters) : 0;
    }
    reach += fv_number_largest(&details->height, parameters);
    return reach * fv_longest_axis(&details->placement) + fv_length(details->placement.position) +
           fv_number_largest(&details->offset, parameters) +
           fv_number_largest(&details->jitter, parameters);
}
