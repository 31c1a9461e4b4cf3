"""The game settings in files of the Blender Game Engine and UPBGE, which Blender now drops."""
