target_sources(favilla PRIVATE
    batch.c budget.c consequences.c costs.c data.c decal.c decal_inspect.c decal_material.c
    decal_remove.c decal_step.c decal_values.c durations.c edit_particles.c emit.c fields.c frames.c
    impacts.c inspect.c instance.c looks.c node.c particle_events.c parts.c population.c receiver.c
    receiver_rays.c records.c rest.c ribbons.c seek.c sight.c sleep.c step.c step_instance.c
    step_workers.c sub_emitters.c surfaces.c sweeps.c thinning.c turns.c world.c)
