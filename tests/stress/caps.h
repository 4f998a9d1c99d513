#ifndef TESTS_STRESS_CAPS_H
#define TESTS_STRESS_CAPS_H

/// Has the system end the process past that much time on the CPU, which other work on the machine
/// does not add to, and refuse it memory past that much. AddressSanitizer needs far more of both,
/// so under it there are no caps.
void cap_process(int seconds, int mebibytes);

#endif
