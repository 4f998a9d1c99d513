// The buffers of every compute shader, and how a workgroup finds its work.

layout(local_size_x = FV_GROUP_SIZE) in;

FV_BUFFER(0) restrict readonly buffer fv_words { uint words[]; };
FV_BUFFER(1) restrict readonly buffer fv_state { uint state[]; };
#if DRAWS
// The scratch buffer again, to write four words at once.
FV_BUFFER(2) writeonly buffer fv_rows { uvec4 rows[]; };
#else
FV_BUFFER(2) restrict buffer fv_next { uint next[]; };
#endif
FV_BUFFER(3) buffer fv_scratch { uint scratch[]; };

int word(int at) {
    return int(words[at]);
}

float number(int at) {
    return uintBitsToFloat(words[at]);
}

vec3 vector(int at) {
    return vec3(number(at), number(at + 1), number(at + 2));
}

vec4 four_numbers(int at) {
    return vec4(vector(at), number(at + 3));
}

mat3 axes(int at) {
    return mat3(vector(at), vector(at + 3), vector(at + 6));
}

// A matrix is axes and then an offset.
vec3 map_point(int matrix, vec3 point) {
    return axes(matrix) * point + vector(matrix + 9);
}

uvec2 time(int at) {
    return uvec2(words[at], words[at + 1]);
}

float scratch_number(int at) {
    return uintBitsToFloat(scratch[at]);
}

void put_number(int at, float value) {
    scratch[at] = floatBitsToUint(value);
}

void put_vector(int at, vec3 v) {
    put_number(at, v.x);
    put_number(at + 1, v.y);
    put_number(at + 2, v.z);
}

// Bits that sort as the numbers do.
uint sort_key(float value) {
    uint bits = floatBitsToUint(value);
    return bits >= 0x80000000u ? ~bits : bits | 0x80000000u;
}

struct found {
    int record;
    int nth; // How far the number that was sought is past the record's first.
};

found search(int table, int sought) {
    int low = 0;
    int high = word(table);
    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (word(table + 1 + 2 * middle) <= sought) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return found(word(table + 2 + 2 * low), sought - word(table + 1 + 2 * low));
}

int argument(int n) {
    return word(pass + FV_PASS_ARGUMENTS + n);
}

// A large dispatch has several rows of workgroups, and the last may have some to spare.
#define TILE int(gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x)
#define HAS_TILE (TILE < word(pass + FV_PASS_TILES))
#define LANE int(gl_LocalInvocationID.x)

found find_tile() {
    return search(pass + FV_PASS_ITEMS, TILE);
}

int header_of(int slot) {
    return FV_TOTALS_SIZE + slot * FV_POOL_SIZE;
}

int state_word(int at) {
    return int(state[at]);
}

vec3 state_vector(int at, int stride) {
    return uintBitsToFloat(uvec3(state[at], state[at + stride], state[at + 2 * stride]));
}
