# Plays the scene of spawning.json, then switches its templates on as the manual says.
extends SceneTree


func _initialize() -> void:
	var path: String = JSON.parse_string(FileAccess.get_file_as_string("res://spawning.json"))
	await process_frame
	var level: Node3D = load(path).instantiate()
	root.add_child(level)
	var seen := [await after_a_second(level)]
	var shot = level.get_node("Bullet").duplicate()
	shot.name = "Shot"
	shot.position = Vector3(-8, 2, 0)
	switch_on(shot)
	level.add_child(shot)
	for name in ["Lamp", "Joints/Cord", "Sign"]:
		switch_on(level.get_node(name))
	var cord := level.get_node("Joints/Cord")
	level.get_node("Joints").remove_child(cord)
	level.get_node("Joints").add_child(cord)
	seen.append(await after_a_second(level))
	FileAccess.open("res://spawning.json", FileAccess.WRITE).store_string(JSON.stringify(seen))
	level.free()
	quit()


func switch_on(node: Node3D) -> void:
	node.process_mode = Node.PROCESS_MODE_INHERIT
	node.show()


func after_a_second(level: Node3D) -> Dictionary:
	for tick in 60:
		await physics_frame
	var seen := {}
	for node in level.get_children().filter(func(node): return node.has_meta("rigidkit")):
		seen[node.name] = [node.global_position.y, node.is_visible_in_tree()]
	return seen
