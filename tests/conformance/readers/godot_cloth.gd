# Plays cloth.json's scenes, and writes each morphing mesh as Godot's shader would draw it.
extends SceneTree


func _initialize() -> void:
	var job: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://cloth.json"))
	var seen := []
	for frame in 8:  # the first frames are of uneven length
		await process_frame
	for path: String in job.scenes:
		var level: Node3D = load(path).instantiate()
		root.add_child(level)
		var frames := []
		for frame in int(job.frames):
			await process_frame
			frames.append(drawn(level))
		seen.append(frames)
		level.free()
	FileAccess.open("res://cloth.json", FileAccess.WRITE).store_string(JSON.stringify(seen))
	quit()


func drawn(level: Node3D) -> Dictionary:
	var found := {}
	for node: MeshInstance3D in level.find_children("*", "MeshInstance3D"):
		if node.get_blend_shape_count():
			found[str(level.get_path_to(node))] = morphed(node)
	for node: Skeleton3D in level.find_children("*", "Skeleton3D"):
		var tip := node.global_transform * node.get_bone_global_pose(0) * Vector3.UP
		found[node.get_bone_name(0)] = [tip.x, tip.y, tip.z]
	return found


# A row for each vertex: its position and its normal, in the world.
func morphed(node: MeshInstance3D) -> Array:
	assert(node.mesh.blend_shape_mode == Mesh.BLEND_SHAPE_MODE_NORMALIZED)
	var rows := []
	for surface in node.mesh.get_surface_count():
		var base := node.mesh.surface_get_arrays(surface)
		var shapes := node.mesh.surface_get_blend_shape_arrays(surface)
		for vertex in base[Mesh.ARRAY_VERTEX].size():
			var both := []
			for kind in [Mesh.ARRAY_VERTEX, Mesh.ARRAY_NORMAL]:
				var rest: Vector3 = base[kind][vertex]
				var sum := rest
				for shape in shapes.size():
					sum += node.get_blend_shape_value(shape) * (shapes[shape][kind][vertex] - rest)
				both.append(sum)
			var at: Vector3 = node.global_transform * both[0]
			var normal: Vector3 = (node.global_basis * both[1]).normalized()
			rows.append([at.x, at.y, at.z, normal.x, normal.y, normal.z])
	return rows
