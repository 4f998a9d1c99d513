favilla_add_bench(decals SOURCES character.c drift.c drops.c grid.c main.c workload.c
                  LIBRARIES favilla_model)
