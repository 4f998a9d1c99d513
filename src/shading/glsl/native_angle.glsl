// Drawing need not give the same bits everywhere, so from here on it uses the GPU's own sine.

vangle fv_native_angle(float turns) {
    return vangle(sin(turns * 6.28318530718), cos(turns * 6.28318530718));
}

#define v_angle fv_native_angle
