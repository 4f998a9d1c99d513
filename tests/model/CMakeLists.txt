add_library(test_models STATIC sample_models.c)
favilla_configure_test(test_models)
target_link_libraries(test_models PUBLIC test_common)

foreach(name gltf formats errors)
    favilla_add_test(model_${name} SOURCES ${name}_test.c support.c
                     LIBRARIES favilla_model test_models PkgConfig::MODEL_LIBRARIES m)
endforeach()
