"""Vehicles. docs/vehicles.md gives the model, and system.py runs its stages in order."""
