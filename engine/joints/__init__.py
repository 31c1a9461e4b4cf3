"""Joints: what they are made from, how they are measured, and how they are solved."""
