"""From the settings of the Controller panel to the engine's controllers: a module a kind.

rigging                       the way in: adds the controllers to a Scene
control                       what the settings of every kind can say and do
governor, character, dummy    one kind each
path, path_keys               path followers, and their motion as keyframes
vehicle, wheel                a vehicle, and each of its wheels
vehicle_stance, wheel_discs   which way is up for it, and the wheels as their meshes show them
vehicle_remarks               why it may not drive as expected
"""
