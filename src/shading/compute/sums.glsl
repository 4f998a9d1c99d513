// Prefix sums across a workgroup. All of its invocations must call this together.

shared int sums[FV_GROUP_SIZE];

// The sum of the values of the lanes before this one, and that of them all.
ivec2 sum_lanes(int value) {
    barrier();
    sums[LANE] = value;
    int sum = value;
    for (int apart = 1; apart < FV_GROUP_SIZE; apart *= 2) {
        memoryBarrierShared();
        barrier();
        sum += LANE >= apart ? sums[LANE - apart] : 0;
        barrier();
        sums[LANE] = sum;
    }
    memoryBarrierShared();
    barrier();
    return ivec2(sum - value, sums[FV_GROUP_SIZE - 1]);
}
