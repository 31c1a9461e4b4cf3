"""What acts on bodies from outside: water, air, force fields and explosions."""
