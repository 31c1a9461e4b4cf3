"""Force fields: wind, force, vortex, drag and turbulence."""
