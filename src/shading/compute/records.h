// The records that src/compute writes and the compute shaders read. It is both C and GLSL.
//
// Each field is an offset in 32-bit words, and its comment counts them if there are several. A
// field that is "at" something holds the word where that starts, or 0 for nothing. A time is its
// high part and then its low part. Axes are 9 words, x first.
#ifndef FV_SHADING_COMPUTE_RECORDS_H
#define FV_SHADING_COMPUTE_RECORDS_H

#define FV_GROUP_SIZE 128 // The most invocations that OpenGL ES 3.1 promises in a workgroup.
#define FV_GPU_TILE 512   // The particles of a workgroup.
#define FV_LIST_TILE 4096 // The same in the list kernel, where each invocation has a word of marks.

// A dispatch. Each of its items has whole workgroups to itself.
#define FV_PASS_TILES 0
#define FV_PASS_ARGUMENTS 1 // 3.
#define FV_PASS_ITEMS 4     // A table.

// A table is a count, and then pairs: a first number, and where the record for it is.

// The state buffer starts with these totals, and then has a header for each slot.
#define FV_TOTAL_BORN 0 // Of sub emitters, as are the next two.
#define FV_TOTAL_DROPPED 1
#define FV_TOTAL_MISSED 2
#define FV_TOTAL_SLOTS 3
#define FV_TOTALS_SIZE 4

// A header: one emitter of one instance. What it points at is in the state buffer too.
#define FV_POOL_SERIAL 0 // 0 for a slot that is free.
#define FV_POOL_STREAMS 1
#define FV_POOL_ROOM 2    // Particles in each stream.
#define FV_POOL_LIST 3    // At the places of the living, in order.
#define FV_POOL_MARKS 4   // At a bit for each place, set if it is dead; the tallies follow them.
#define FV_POOL_TALLIES 5 // At the count of the dead in each FV_LIST_TILE.
#define FV_POOL_STORED 6  // An fv_start_set.
#define FV_POOL_NOW 7     // 2.
#define FV_POOL_PLANNED_SIZE 9
#define FV_POOL_COUNT 9 // With those that have died in the last step.
#define FV_POOL_ALIVE 10
#define FV_POOL_ASKED 11 // The ids that births asked for on the GPU have taken.
#define FV_POOL_SIZE 12

// A particle's streams. Those of the start values that are stored follow.
#define FV_GPU_POSITION 0
#define FV_GPU_VELOCITY 3
#define FV_GPU_ID 6
#define FV_GPU_BIRTH 7
#define FV_GPU_STREAMS 9

// An fv_run.
#define FV_RUN_SEED 0
#define FV_RUN_START_SCALE 1
#define FV_RUN_FRAME_SCALE 2
#define FV_RUN_PARAMETERS 3
#define FV_RUN_PALETTES 4 // At where each is. A palette is its size, and then its table.
#define FV_RUN_IS_TURNED 5
#define FV_RUN_PLAIN_SIZE 6 // The rest is there only if the frame's axes are not the root's.
#define FV_RUN_AXES 6
#define FV_RUN_INVERSE 15
#define FV_RUN_TURN 24 // 4.
#define FV_RUN_SIZE 28

// What a round does to a pool. It starts as the pool's next header does.
#define FV_JOB_SLOT 9
#define FV_JOB_CONTINUES 10 // The slot's last header is this pool's.
#define FV_JOB_CONSTANTS 11
#define FV_JOB_RUN 12
#define FV_JOB_MOTION 13
#define FV_JOB_BEFORE 14 // 2.
#define FV_JOB_CHANGE 16
#define FV_JOB_FIXES_COLOR 17
#define FV_JOB_BIRTHS 18  // How many the CPU has planned.
#define FV_JOB_BROODS 19  // At a table of them.
#define FV_JOB_NEXT_ID 20 // After those, as the CPU counts.
#define FV_JOB_INBOX 21
#define FV_JOB_LINKS 22     // At one for each sub emitter.
#define FV_JOB_MOST 23      // The cap on births that are asked for.
#define FV_JOB_SURVIVORS 24 // The most that there can be.
#define FV_JOB_SIZE 25

// A change of frame or of anchor.
#define FV_CHANGE_AXES 0
#define FV_CHANGE_OFFSET 9
#define FV_CHANGE_SCALE 12
#define FV_CHANGE_TURN 13 // 4.
#define FV_CHANGE_SIZE 17

// An fv_placed_forces. Places are from the anchor.
#define FV_MOTION_ACCELERATION 0 // If all forces are steady, in the frame's coordinates.
#define FV_MOTION_DRAG 3
#define FV_MOTION_STEADY_SIZE 4
#define FV_MOTION_NORMAL 4
#define FV_MOTION_NEEDS_SUBSTEPS 7
#define FV_MOTION_HAS_ORBIT 8
#define FV_MOTION_FORCES 9     // At a count, and then where each is, in the order that they act.
#define FV_MOTION_COLLIDERS 10 // Likewise.
#define FV_MOTION_TERRAINS 11  // Likewise.
#define FV_MOTION_DEPTH 12
#define FV_MOTION_SIZE 13

// An fv_placed_force.
#define FV_PUSH_TYPE 0
#define FV_PUSH_FLAGS 1
#define FV_PUSH_INDEX 2 // Among the emitter's own.
#define FV_PUSH_VECTOR 3
#define FV_PUSH_CENTER 6
#define FV_PUSH_CENTER_VELOCITY 9
#define FV_PUSH_AMOUNT 12
#define FV_PUSH_SCALE 13
#define FV_PUSH_EASE 14
#define FV_PUSH_ZONE 15
#define FV_PUSH_DETAILS 16 // At a pattern or a grid.
#define FV_PUSH_SIZE 17

#define FV_IS_FOREIGN 1
#define FV_IS_CARRYING 2
#define FV_HAS_AXIS 4
#define FV_IS_BY_SIZE 8
#define FV_TURNS_VELOCITY 16
#define FV_HOLDS_RADIUS 32

#define FV_AREA_AXES 0 // A zone.
#define FV_AREA_IS_BOX 9
#define FV_AREA_FADE 10
#define FV_AREA_SIZE 11

// An fv_pattern.
#define FV_PATTERN_LATTICE 0
#define FV_PATTERN_BACK 9
#define FV_PATTERN_SCROLL 18
#define FV_PATTERN_COUNT 21
#define FV_PATTERN_OCTAVES 22
#define FV_OCTAVE_START 0
#define FV_OCTAVE_FREQUENCY 3
#define FV_OCTAVE_WEIGHT 4
#define FV_OCTAVE_SALT 5
#define FV_OCTAVE_SIZE 6

#define FV_GRID_AXES 0
#define FV_GRID_SAMPLES 9
#define FV_GRID_VECTORS 12
#define FV_GRID_SIZE 13

// The next three are surfaces. Each starts at the axes and the offset that give its velocity at a
// point, if it moves past the particles' frame.
#define FV_SURFACE_DRIFTS 0

// An fv_collider.
#define FV_SOLID_TYPE 1
#define FV_SOLID_CENTER 2
#define FV_SOLID_AXES 5
#define FV_SOLID_HALF_SIZE 14
#define FV_SOLID_RADIUS 17
#define FV_SOLID_LENGTH 18
#define FV_SOLID_SIZE 19

// A heightfield.
#define FV_TERRAIN_TO_CELLS 1 // 12. It leads to cells along x and z, and heights along y.
#define FV_TERRAIN_COLUMNS 13
#define FV_TERRAIN_ROWS 14
#define FV_TERRAIN_DIAGONAL 15
#define FV_TERRAIN_HEIGHTS 16 // In the scratch buffer.
#define FV_TERRAIN_HOLES 17   // Likewise: a bit for each cell.
#define FV_TERRAIN_SIZE 18

// The host's depth buffer, by its camera.
#define FV_EYE_TO_CLIP 1 // 16.
#define FV_EYE_OFFSET 17 // Of the anchor, from the camera's origin.
#define FV_EYE_BACKWARD 20
#define FV_EYE_IS_CENTERED 23 // Its projected depths run from -1.
#define FV_EYE_SIZE 24

// Births with consecutive ids. They are evenly spaced in time, unless they have details.
#define FV_BROOD_PREVIOUS 0 // At the job's last one. Only the CPU reads it, and the next.
#define FV_BROOD_FIRST 1
#define FV_BROOD_ID 2
#define FV_BROOD_PATH 3
#define FV_BROOD_TIME 4     // 2.
#define FV_BROOD_INTERVAL 6 // Ticks, as is the next.
#define FV_BROOD_LEAD 7
#define FV_BROOD_PHASE 8
#define FV_BROOD_PHASE_STEP 9
#define FV_BROOD_DETAILS 10
#define FV_BROOD_SITES 11    // At a position and a normal for each.
#define FV_BROOD_REQUESTS 12 // At one for each.
#define FV_BROOD_SIZE 13

#define FV_DETAIL_TIME 0 // 2.
#define FV_DETAIL_PHASE 2
#define FV_DETAIL_PLACE 3
#define FV_DETAIL_SIZE 4

// An fv_path.
#define FV_PATH_FROM 0
#define FV_PATH_TO 9
#define FV_PATH_AXIS 18
#define FV_PATH_TURNS 21
#define FV_PATH_START 22 // From the anchor.
#define FV_PATH_TRAVEL 25
#define FV_PATH_VELOCITY 28
#define FV_PATH_SCALES 31 // 2.
#define FV_PATH_TURN_FROM 33
#define FV_PATH_TURN_TO 37
#define FV_PATH_TIME 41 // 2.
#define FV_PATH_PER_SECOND 43
#define FV_PATH_UP 44 // These three are as in fv_given.
#define FV_PATH_NORMAL 47
#define FV_PATH_CHANGES 50
#define FV_PATH_SIZE 51

// An fv_birth_request. Its position is from the start of the path.
#define FV_REQUEST_POSITION 0
#define FV_REQUEST_VELOCITY 3
#define FV_REQUEST_DIRECTION 6
#define FV_REQUEST_COLOR 9 // 4.
#define FV_REQUEST_WIDTH 13
#define FV_REQUEST_ROTATION 14
#define FV_REQUEST_GIVEN_SIZE 15 // The rest is only in those that the GPU makes.
#define FV_REQUEST_TIME 15       // 2.
#define FV_REQUEST_PHASE 17
#define FV_REQUEST_COUNT 18
#define FV_REQUEST_SIZE 19

// Entries to sort by their first two words. All that it points at is in the scratch buffer.
#define FV_SORT_COUNT 0 // At it.
#define FV_SORT_ROOM 1
#define FV_SORT_WIDTH 2
#define FV_SORT_ENTRIES 3 // At two sides, which take turns.
#define FV_SORT_RESULT 4  // At the side that they end up in.

// Where parents on the GPU leave their requests. It starts as a sort of the births that they ask
// for, whose count is the first of its counters.
#define FV_INBOX_REQUESTS 5
#define FV_INBOX_REQUEST_ROOM 6
#define FV_INBOX_TIME 7 // 2. The births' keys count from it.
#define FV_INBOX_PATH 9
#define FV_INBOX_OLDEST 10 // Seconds. Nothing is left of an older birth.
#define FV_INBOX_PASSES 11 // Of a sweep by time, at FV_INBOX_TIME.
#define FV_INBOX_SIZE 12

#define FV_COUNTER_BIRTHS 0
#define FV_COUNTER_REQUESTS 1
#define FV_COUNTER_TOO_OLD 2
#define FV_COUNTER_MISSED 3
#define FV_COUNTERS_SIZE 4

#define FV_ENTRY_KEY 0
#define FV_ENTRY_TIE 1 // In a sort by depth, it is the particle's place and the last word.
#define FV_ENTRY_REQUEST 2
#define FV_ENTRY_NTH 3
#define FV_ENTRY_SIZE 4

// One of a parent's sub emitters. Its two matrices lead from the parent's anchor in the root's
// axes to the start of the child's path, as the frames stand at each end of the step.
#define FV_LINK_INBOX 0
#define FV_LINK_RANK 1 // Among those that feed the inbox.
#define FV_LINK_FROM 2 // 12.
#define FV_LINK_TO 14  // 12.
#define FV_LINK_CHILD_AXES 26
#define FV_LINK_SHARE 35 // Of the births that the budget leaves the child, beyond its parent.
#define FV_LINK_SIZE 36

// A sub emitter's settings, among its parent's constants.
#define FV_SUB_TRIGGER 0
#define FV_SUB_PURPOSE 1
#define FV_SUB_PROBABILITY 2
#define FV_SUB_AIM 3
#define FV_SUB_INHERITED 4 // An fv_start_set.
#define FV_SUB_RATE 5
#define FV_SUB_DENSITY 6
#define FV_SUB_SIZE 7

// An fv_viewpoint.
#define FV_VIEW_IS_PERSPECTIVE 0
#define FV_VIEW_EYE 1
#define FV_VIEW_RIGHT 4
#define FV_VIEW_UP 7
#define FV_VIEW_BACKWARD 10
#define FV_VIEW_SIZE 13

// An fv_batch. Its command and its streams are in the output buffer.
#define FV_DRAWN_COMMAND 0
#define FV_DRAWN_CORNERS 1 // At the count of them.
#define FV_DRAWN_CONSTANTS 2
#define FV_DRAWN_VIEW 3
#define FV_DRAWN_SPAN_COUNT 4
#define FV_DRAWN_SPANS 5
#define FV_DRAWN_STREAMS 6 // FV_STREAM_COUNT.

#define FV_COMMAND_SIZE 5

// An fv_span. It starts as a sort of its particles, whose count is followed by their first place.
#define FV_SPAN_SLOT 5
#define FV_SPAN_SERIAL 6
#define FV_SPAN_BATCH 7
#define FV_SPAN_INDEX 8
#define FV_SPAN_RUN 9
#define FV_SPAN_OFFSET 10 // Of the anchor, from the camera's origin.
#define FV_SPAN_PULL 13
#define FV_SPAN_DATA 14
#define FV_SPAN_SIZE 15

// What a sprite rounds. To inspect particles, it takes the place of a ribbon's edges.
#define FV_EXACT_SIZES 0
#define FV_EXACT_ROTATION 3
#define FV_EXACT_COLOR 4 // 4.
#define FV_EXACT_EMISSION 8
#define FV_EXACT_SIZE 9

#endif
