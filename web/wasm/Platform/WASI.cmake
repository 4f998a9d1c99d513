# CMake has its own description of this system from version 3.31 on.
set(WASI 1)
