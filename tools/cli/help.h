// What --help prints.
#ifndef FAVILLA_CLI_HELP_H
#define FAVILLA_CLI_HELP_H

extern const char general_help[];
extern const char view_help[];
extern const char render_help[];
extern const char bake_help[];
extern const char shaders_help[];
extern const char decal_help[];
extern const char sim_help[];
extern const char check_help[];
extern const char import_help[];
extern const char bench_help[];

#endif
