// The features, each as a change to the spray that particles.c describes.
#include "trial.h"

#define SHAPE(members) .edits = "'shape': {" members "}"
#define FORCE(members) .edits = "'forces[1]': {" members "}"
#define COLLISION(members) .edits = "'collision': {'bounce': 0.4, 'friction': 0.3, " members "}"
#define RENDER(members) .edits = "'render': {" members "}"
#define FLOOR "'planes': [{'normal': [0, 1, 0]}]"
#define TUMBLING "'start.spin_x': {'min': 0, 'max': 200}, "
#define CHILD "'name': 'child', 'start': {'lifetime': 0.4, 'size': 0.03, 'speed': 1}"
#define TRAIL                                                                                      \
    "'name': 'child', 'start': {'lifetime': 0.3, 'size': 0.03}, 'render': {'type': 'ribbon'"
#define ON_PATH "'sub_emitters': [{'on': 'path', 'emitter': 'child', 'rate': 30}]"
#define LOOPING                                                                                    \
    "'shape': {'type': 'circle', 'surface': true, 'sweep': 'loop', 'sweep_speed': 3}, "            \
    "'start.speed': 2, "
#define CHANNELS                                                                                   \
    "'data': {'heat': {'curve': [[0, 1], [0.3, 0.4], [1, 0]]}, 'tint': {'min': '#f80', 'max': "    \
    "'#08f'}}"

const feature features[] = {
    {.name = "plain spray", .edits = ""},

    {"shape: line", SHAPE("'type': 'line'")},
    {"shape: circle, swept", SHAPE("'type': 'circle', 'sweep': 'ping_pong', 'steps': 9")},
    {"shape: box edges", SHAPE("'type': 'box', 'edges': true")},
    {"shape: sphere shell", SHAPE("'type': 'sphere', 'thickness': 0.2, 'jitter': 0.1")},
    {"shape: torus", SHAPE("'type': 'torus'")},
    {"shape: points",
     SHAPE("'type': 'points', 'points': [[0, 0, 0], [1, 0, 0]], 'colors': ['#f00', '#00f']")},
    {"shape: mesh of 75k", SHAPE("'type': 'mesh', 'mesh': 'tube'"), .set_up = add_character},
    {"shape: skin of 75k", SHAPE("'type': 'receiver'"), .set_up = add_character,
     .before_step = sway_character},

    {"force: curve",
     FORCE("'type': 'acceleration', 'vector': [1, 0, 0], 'strength': {'curve': [[0, 3], [1, 0]]}")},
    {"force: quadratic drag", FORCE("'type': 'quadratic_drag', 'rate': 0.2")},
    {"force: friction", FORCE("'type': 'friction', 'strength': 1")},
    {"force: thrust", FORCE("'type': 'thrust', 'strength': 1")},
    {"force: limit", FORCE("'type': 'limit', 'max_speed': 3, 'ease': 0.1")},
    {"force: radial in a zone",
     FORCE(
         "'type': 'radial', 'strength': -4, 'zone': {'type': 'sphere', 'radius': 3, 'fade': 0.5}")},
    {"force: tangential", FORCE("'type': 'tangential', 'strength': 3")},
    {"force: orbit", FORCE("'type': 'orbit', 'speed': 120")},
    {"force: follow", FORCE("'type': 'follow'")},
    {"force: turbulence", FORCE("'type': 'turbulence'")},
    {"force: 3 octaves", FORCE("'type': 'turbulence', 'octaves': 3")},
    {"force: vector field",
     FORCE("'type': 'vector_field', 'zone': {'type': 'box', 'size': [9, 9, 9]}, 'samples': [2, 1, "
           "2], 'vectors': [[1, 0, 0], [0, 0, 1], [0, 0, -1], [-1, 0, 0]]")},
    {"force: a field's blast", .edits = "'field_response': 1",
     .other =
         "'field': true, 'forces': [{'type': 'radial', 'zone': {'type': 'sphere', 'radius': 2}}]"},

    {"collision: plane", COLLISION(FLOOR)},
    {"collision: plane, out of reach",
     COLLISION("'planes': [{'normal': [0, 1, 0], 'point': [0, -99, 0]}]")},
    {"collision: sphere", COLLISION("'spheres': [{'center': [1, 0, 0]}]")},
    {"collision: box", COLLISION("'boxes': [{'center': [1, 0, 0], 'rotation': [0, 30, 10]}]")},
    {"collision: capsule", COLLISION("'capsules': [{'to': [2, 0, 0], 'radius': 0.5}]")},
    {"collision: receivers, out of reach", COLLISION("'receivers': true"),
     .set_up = add_far_terrain},
    {"collision: terrain", COLLISION("'receivers': true"), .set_up = add_terrain},
    {"collision: moving terrain", COLLISION("'receivers': true"), .set_up = add_lift,
     .before_step = raise_lift},
    {"collision: skin of 75k", COLLISION("'receivers': true"), .set_up = add_character,
     .before_step = sway_character},
    {"collision: the host's plane", COLLISION("'host': true"), .set_up = add_host_floor},

    {"render: stretched", RENDER("'type': 'stretched'")},
    {"render: aligned", RENDER("'align': true")},
    {"render: mesh", .edits = TUMBLING "'render': {'type': 'mesh'}"},
    {"render: flipbook", RENDER("'flipbook': {'columns': 4, 'rows': 4, 'blend': true}")},
    {"render: shader with channels", .edits = CHANNELS ", 'render': {'shader': 'any.glsl'}"},
    {"render: channels as floats", .edits = CHANNELS, .set_up = ask_for_data},
    {"sort: newest first", RENDER("'sort': 'newest_first'")},
    {"sort: depth", RENDER("'sort': 'depth'")},

    {"ribbon: one strand", .edits = LOOPING "'render': {'type': 'ribbon'}"},
    {"ribbon: blade", .edits = LOOPING "'render': {'type': 'ribbon', 'facing': 'blade'}"},
    {"ribbon: trails", .edits = ON_PATH, .other = TRAIL "}", .offspring = 9},
    {"ribbon: smooth trails", .edits = ON_PATH, .other = TRAIL ", 'smooth': 2}", .offspring = 9},

    {"sub emitter: on death",
     .edits =
         "'sub_emitters': [{'on': 'death', 'emitter': 'child', 'count': 3, 'inherit_color': true}]",
     .other = CHILD, .offspring = 1},
    {"sub emitter: on a path", .edits = ON_PATH, .other = CHILD, .offspring = 12},
    {"events: birth and death", .edits = "'events': {'birth': true, 'death': true}"},
    {"events: collision", .edits = "'events': {'collision': true}, 'collision': {" FLOOR "}"},
    {"lights", .edits = "'light': {'share': 0.1}", .after_draw = find_lights},
    {"the game's own logic", .edits = "", .before_step = steer_particles},

    {"vertices: 2D", .edits = "", .after_draw = expand_to_2d},
    {"vertices: 3D", .edits = "", .after_draw = expand_to_3d},
    {"vertices: 3D, stretched", RENDER("'type': 'stretched'"), .after_draw = expand_to_3d},
    {"vertices: 3D, cubes", .edits = TUMBLING "'render': {'type': 'mesh'}",
     .after_draw = expand_to_3d},
    {"vertices: 3D, trails", .edits = ON_PATH, .other = TRAIL "}", .offspring = 9,
     .after_draw = expand_to_3d},
};

const int feature_count = COUNT_OF(features);
