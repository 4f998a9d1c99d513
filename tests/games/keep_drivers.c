// Linked into programs that close a window under the leak checker. Closing it unloads Mesa, and
// what Mesa's own globals point to would then look like leaks. With Mesa left loaded, nothing has
// to be suppressed.
#include <dlfcn.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
__attribute__((visibility("default"))) int dlclose(void *library) {
    (void)library;
    return 0;
}
