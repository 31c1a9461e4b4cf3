"""From the settings of the Controller panel to the engine's controllers: a module a kind."""
