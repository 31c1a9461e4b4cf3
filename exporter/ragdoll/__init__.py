"""From an armature and its skin to a ragdoll.

rig          what the artist authored, as a Source holds it
flesh        points spread over the skin, each with the bone that pulls it most
skeleton     which bone hangs from which, whatever the rig's controls make of it
choosing     the bones that become limbs
anatomy      which limbs are legs, arms and trunk, and which way the figure faces
capsules     the shape of each limb
limits       how far each joint goes
fitting      all of those, as the engine's limbs
cutting      the part of the skin that each limb draws
assembling   the Scene's bodies and joints
bones        the tie between such a body and its bone
figures      the way back, from the bodies' poses to the bones'
riders       which limb carries a field, an explosion or a pin
remarks      the findings
"""
