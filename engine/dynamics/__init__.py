"""Moves the bodies: contact impulses, integration and sleep."""
