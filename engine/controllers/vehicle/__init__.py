"""The vehicle controller."""
