// An effect that uses most of what the GPU does.
#ifndef FAVILLA_TESTS_GPU_BUSY_H
#define FAVILLA_TESTS_GPU_BUSY_H

#define BUSY_EMITTERS                                                                              \
    "'palettes': {'main': [[0, '#fff']]}, 'emitters': [{'prewarm': 1, 'max_particles': 50,"        \
    "'spawn': {'rate': 99}, 'field_response': 1, 'color': {'palette': 'main'}, 'data': {'a': 2},"  \
    "'collision': {'fields': true, 'receivers': true, 'depth': true},"                             \
    "'render': {'sort': 'depth', 'type': 'free', 'flipbook': {'columns': 2}},"                     \
    "'sub_emitters': [{'on': 'collision', 'emitter': 'b', 'inherit_color': true},"                 \
    "{'on': 'path', 'emitter': 'b', 'rate': 2}]}, {'name': 'b', 'shape': {'type': 'line'}}]"

#endif
