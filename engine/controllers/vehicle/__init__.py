"""Vehicles. docs/vehicle-model.md gives the model, and system.py runs its stages in order."""
