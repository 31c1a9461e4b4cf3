"""Checking the open file.

results    the last check, and what has been edited since
listing    the findings that the tab lists
mending    the one-click fixes
silences   the codes that an object is not told of
"""
