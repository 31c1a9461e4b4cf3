# Plays each scene of job.json in turn, and writes a line on each to seen.jsonl.
extends SceneTree

var overlaps := []


func _initialize() -> void:
	var job: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://job.json"))
	var out := FileAccess.open("res://seen.jsonl", FileAccess.WRITE)
	await process_frame
	for path: String in job.scenes:
		printerr(job.mark)
		var packed: PackedScene = load(path)
		var seen = await play(packed.instantiate(), int(job.ticks)) if packed else null
		out.store_line(JSON.stringify(seen, "", false, true))
		out.flush()
	quit()


func play(level: Node3D, ticks: int) -> Dictionary:
	overlaps = []
	root.add_child(level)
	var nodes := level.get_children().filter(func(node): return node.has_meta("rigidkit"))
	var entries := {}
	for node: Node3D in nodes:
		entries[name_of(node)] = describe(node)
	for area: Area3D in level.find_children("*", "Area3D"):
		area.body_entered.connect(func(body): overlaps.append([name_of(area), name_of(body)]))
	# Nodes learn of a tick at the start of the next.
	for tick in (ticks + 1 if ticks else 0):
		await physics_frame
	for node: Node3D in nodes:
		if node is CollisionObject3D:
			entries[name_of(node)].end = state_of(node)
	var seen := {"entries": entries, "overlaps": overlaps.duplicate(), "tree": {}, "places": {}, "morphs": {}}
	for node in level.find_children("*"):
		seen.tree[str(level.get_path_to(node))] = node.get_class()
		if node is Node3D:
			seen.places[str(level.get_path_to(node))] = listed(node.global_position)
		if node is MeshInstance3D and node.get_blend_shape_count():
			seen.morphs[node.name] = node.get_blend_shape_value(node.get_blend_shape_count() - 1)
		if node is Skeleton3D:
			var pose: Transform3D = node.global_transform * node.get_bone_global_pose(0)
			seen.places[node.get_bone_name(0)] = listed(pose.origin)
	await process_frame
	level.free()
	return seen


func name_of(node: Node) -> String:
	if node.has_meta("rigidkit"):
		return node.get_meta("rigidkit").name
	return name_of(node.get_parent()) if node.get_parent() else ""


func describe(node: Node3D) -> Dictionary:
	var own: Dictionary = node.get_meta("rigidkit")
	var properties: Dictionary = own.get("properties", {}).duplicate()
	for key in node.get_meta_list():
		if key != "rigidkit":
			properties[str(key)] = node.get_meta(key)
	var drawn := PackedVector3Array()
	for mesh in [node] + node.find_children("*"):
		if mesh is MeshInstance3D:
			for surface in mesh.mesh.get_surface_count():
				var points: PackedVector3Array = mesh.mesh.surface_get_arrays(surface)[Mesh.ARRAY_VERTEX]
				drawn += mesh.global_transform * points
	var solid := PackedVector3Array()
	for collider: CollisionShape3D in node.find_children("*", "CollisionShape3D"):
		solid += extremes(collider.shape, collider.global_transform)
	return {
		"node": node.name,
		"own": plain(own, node),
		"properties": plain(properties, node),
		"drawn": bounds(drawn),
		"colliders": bounds(solid),
	}


# Points that have the shape's bounds in the world.
func extremes(shape: Shape3D, pose: Transform3D) -> PackedVector3Array:
	if shape is ConvexPolygonShape3D:
		return pose * shape.points
	if shape is ConcavePolygonShape3D:
		return pose * shape.get_faces()
	var along := pose.basis.y.abs()
	var reach := Vector3.ZERO
	if shape is BoxShape3D:
		for axis in 3:
			reach += pose.basis[axis].abs() * shape.size[axis] / 2
	elif shape is CylinderShape3D:
		for axis in 3:
			var across := sqrt(maxf(0, 1 - along[axis] ** 2))
			reach[axis] = along[axis] * shape.height / 2 + across * shape.radius
	elif shape is CapsuleShape3D:
		reach = along * (shape.height / 2 - shape.radius) + Vector3.ONE * shape.radius
	else:
		reach = Vector3.ONE * shape.radius
	return PackedVector3Array([pose.origin - reach, pose.origin + reach])


func bounds(points: PackedVector3Array) -> Array:
	if points.is_empty():
		return []
	var box := AABB(points[0], Vector3.ZERO)
	for point in points:
		box = box.expand(point)
	return [listed(box.position), listed(box.end)]


func state_of(node: Node3D) -> Dictionary:
	var turn := node.global_basis.get_rotation_quaternion()
	var state := {"position": listed(node.global_position), "rotation": [turn.x, turn.y, turn.z, turn.w]}
	if node is RigidBody3D:
		state.velocity = listed(node.linear_velocity)
		state.angular_velocity = listed(node.angular_velocity)
	return state


func listed(vector: Vector3) -> Array:
	return [vector.x, vector.y, vector.z]


# A path becomes the reference that it stands for, by following it.
func plain(value: Variant, node: Node) -> Variant:
	if value is NodePath:
		return null if value.is_empty() else {"kind": "object", "name": name_of(node.get_node(value))}
	if value is Array:
		return value.map(func(each): return plain(each, node))
	if value is Dictionary:
		var result := {}
		for key in value:
			result[key] = plain(value[key], node)
		return result
	return value
