"""From curves and meshes to the engine's ropes, cloths and particles."""
