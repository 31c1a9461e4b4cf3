# Gives a node of each job's scene a script, holds keys down, and writes where the nodes end up.
extends SceneTree


func _initialize() -> void:
	var results := []
	await process_frame
	for job: Dictionary in JSON.parse_string(FileAccess.get_file_as_string("res://driving.json")):
		results.append(await drive(job))
	var out := FileAccess.open("res://driving.json", FileAccess.WRITE)
	out.store_string(JSON.stringify(results))
	out.close()
	quit()


func drive(job: Dictionary) -> Dictionary:
	var level: Node3D = load(job.scene).instantiate()
	var node: Node3D = level.get_node(job.node)
	var script := GDScript.new()
	script.source_code = job.script
	script.reload()
	node.set_script(script)
	root.add_child(level)
	for tick in int(job.settle):
		await physics_frame
	for key: String in job.keys:
		Input.action_press(key)
	var highest := node.position.y
	for tick in int(job.ticks):
		await physics_frame
		highest = maxf(highest, node.position.y)
	for key: String in job.keys:
		Input.action_release(key)
	var seen := {"position": [node.position.x, node.position.y, node.position.z], "highest": highest}
	await process_frame
	level.free()
	return seen
