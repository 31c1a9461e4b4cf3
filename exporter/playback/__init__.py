"""Rigid simulation as animation: bodies that the export simulates once, and the game only plays.

choosing    which bodies, and in what form
running     a world's poses at each frame, as the bake also takes them
thinning    the keys that a tolerance needs
recording   a Scene with those bodies as keyframed scenery
breaking    bodies that break meanwhile, whose pieces play for them
pieces      how a writer tells that scenery from other scenery
remarks     the findings
"""
