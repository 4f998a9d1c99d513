//   bench_features EFFECTS_FOLDER [WORD [FAVILLA]]
//
// WORD picks rows by name. With FAVILLA, the command is timed too, on files in the current folder.
#include "trial.h"

int main(int argc, char **argv) {
    if (argc < 2 || argc > 4) {
        fprintf(stderr, "usage: bench_features EFFECTS_FOLDER [WORD [FAVILLA]]\n");
        return 2;
    }
    const char *word = argc > 2 ? argv[2] : "";
    print_particle_table(word, argc > 3 ? argv[3] : NULL);
    puts("");
    print_decal_table(word);
    puts("");
    print_setup_table(word, argv[1]);
    return 0;
}
