# Seeks all that plays by itself to each of job.json's times, and notes each node's and bone's pose.
extends SceneTree


func _initialize() -> void:
	var job: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://job.json"))
	var seen := []
	await process_frame
	for path: String in job.scenes:
		var level: Node3D = load(path).instantiate()
		root.add_child(level)
		var players := level.find_children("*", "AnimationPlayer").filter(func(p): return p.is_playing())
		var poses := {}
		for time: float in job.times:
			for player: AnimationPlayer in players:
				player.seek(time, true)
			for node in level.get_children():
				if node is Node3D and node.has_meta("rigidkit"):
					note(poses, node.get_meta("rigidkit").name, node.global_transform)
			for rig: Skeleton3D in level.find_children("*", "Skeleton3D"):
				for bone in rig.get_bone_count():
					var pose := rig.global_transform * rig.get_bone_global_pose(bone)
					note(poses, "bone " + rig.get_bone_name(bone), pose)
		var counts := {}
		for kind in ["RigidBody3D", "MeshInstance3D"]:
			counts[kind] = level.find_children("*", kind).size()
		seen.append({"poses": poses, "counts": counts})
		level.free()
	FileAccess.open("res://seen.json", FileAccess.WRITE).store_string(JSON.stringify(seen))
	quit()


func note(poses: Dictionary, key: String, pose: Transform3D) -> void:
	var at := pose.origin
	var turn := pose.basis.get_rotation_quaternion()
	poses.get_or_add(key, []).append([at.x, -at.z, at.y, turn.x, -turn.z, turn.y, turn.w])
