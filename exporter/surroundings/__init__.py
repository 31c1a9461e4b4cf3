"""From the artist's water, air, force fields and explosions to the engine's."""
