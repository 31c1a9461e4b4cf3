"""The codes that can be silenced: all but those of the errors that stop a file or a command.

docs/findings.md explains them, and a test keeps the two alike.
"""

from __future__ import annotations

from .targets.known import TARGETS
from .targets.telling import codes_of

_WRITTEN_OUT = """
actions-left-out addon-properties-left-out animation-cut animation-left-out animation-sheared
auto-skipped background-not-exported bad-vertices bake-skipped broken-transform budget-exceeded
budget-reached buried character-overrules character-reshaped character-shapeless cloth-ahead
cloth-clip cloth-collider-open cloth-decimated-away cloth-distance-too-large cloth-exploded
cloth-faceless cloth-ignores-bodies cloth-in-pieces cloth-lead-in cloth-lead-in-too-long cloth-loop
cloth-loop-shows cloth-loop-travels cloth-modifier-left-out cloth-no-collider cloth-normals
cloth-not-exported cloth-not-followed cloth-not-looped cloth-out-of-step cloth-over-budget
cloth-pins-slip cloth-pins-unrigged cloth-range-empty cloth-simplified cloth-simulated cloth-split
cloth-starts-inside cloth-subdivided-late cloth-tolerance-missed cloth-unpainted cloth-unplayable
collapsed-mesh collider-empty-unsupported collider-far-from-mesh collider-misnamed
collider-unmatched collider-without-body collides-with-nothing constraint-disabled
constraint-end-is-part constraint-end-not-body constraint-missing-end constraint-one-body
controller-on-part decimate-borrowed decimate-error deforming-ignored density-absurd driver-not-run
dummy-colliders dummy-unused empty-mesh faces-dropped falls-out field-approximated field-left-out
file-appended file-repaired flat-mesh floor-crack flung force-field-not-exported fracture-closed
fracture-crumbs fracture-deforming fracture-empty fracture-rough fracture-thickened
fracture-too-fine fracture-untouchable fracture-unused game-child-carried game-faces-changed
game-ghost-welded game-ignored game-left-behind game-radius-unscaled game-reshaped game-soft-body
game-unit-ignored game-unmatched game-unreadable game-value-unusable geometry-not-exported gltf-drag
gltf-systems godot-file-name godot-joint-frames godot-layers-exceeded godot-layers-renumbered
godot-limit-too-wide godot-loop-pauses godot-motor-and-spring godot-surfaces-differ
godot-vehicle-origin governor-hindered hidden-body hull-simplified instance-too-deep
instances-lose-physics joint-breaks joint-broken joint-incomplete joint-tears keyframes-unused
large-prop leader-still legacy-spring library-incomplete library-lost lights-left-out limit-reversed
loop-jumps loose-fit loose-vertices margin-ignored mass-absurd mass-not-scaled mass-off-origin
mass-ratio material-failed material-simplified materials-merged materials-missing mesh-cleaned
mesh-not-rendered meshes-left-out morphs-many morphs-shading moved-meanwhile moving-mesh
named-colliders-only never-settles newer-blender no-bodies no-collision-layer no-faces no-game
nothing-collides old-animation-lost only-in-world only-instances open-vessel opening-closed
outside-world pack-split parent-inverse-changed parent-simulated path-curve-moves path-incomplete
path-keys-differ path-no-room path-splines physics-in-other-scene playback-broken playback-cloth
playback-controller playback-joint playback-leader playback-let-go playback-met playback-no-timeline
playback-not-rigid playback-recorded playback-runaway playback-skin-left playback-stiffened
playback-still playback-surrounding playback-unbroken playback-unfinished playtest-failed
playtest-incomplete property-bytes property-enum property-not-finite property-too-deep
ragdoll-bone-unused ragdoll-limits-widened ragdoll-no-skin ragdoll-overrules ragdoll-skin-cut
ragdoll-skin-whole ragdoll-unusable read-as-game recover-linked recover-pins-lost
recover-property-renamed recover-scenes-differ reference-unresolved route-missing run-past-end
scale-animated setting-keyframed settings-unused settle-at-start settle-buried settle-lost
settle-restless settle-skipped shape-keys-left-out shape-off-origin shape-turned shear-not-baked
sheared-box simulation-not-exported size-absurd skin-simplified soft-coarse soft-dense
soft-group-missing soft-holder-missing soft-invalid soft-lets-go soft-loose-left-out
soft-modifier-left-out soft-overrules soft-pins-light soft-pins-still soft-played soft-ring-opened
soft-tethered starts-inside stop-ignored text-not-utf8 texture-missing texture-unreadable
time-scale-ignored trigger-falls unit-suspect unreal-empty unreal-many-colliders unreal-material
unreal-shared unreal-still unreal-texture-missing unreal-unseen vehicle-hindered vehicle-no-wheels
vehicle-overrules velocity-unused visual-not-finite water-depth-assumed water-dynamic water-levelled
water-mesh-filled water-shallow watertight wedged wheel-joint-left-out wheel-loose
wheel-straightened would-tunnel zero-scale
"""

SILENCEABLE = frozenset(_WRITTEN_OUT.split()).union(*map(codes_of, TARGETS.values()))
