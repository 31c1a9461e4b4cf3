"""The trial run: the level, left to itself, and what goes wrong in it.

running, run            running and judging it, and the run as each watcher sees it
causes                  why bodies move, so that an intended motion is no fault
fall_watch, falling     watching for bodies that leave the world, and when one has
fall_reasons, beneath   why each did, and what lay under it
fall_findings           what the artist is told of those
flinging, settling      bodies that are thrown, and bodies that never come to rest
tunnels                 hits that another engine could miss
joints, soft            joints and ropes that give way
wording                 figures, as these findings say them
"""
