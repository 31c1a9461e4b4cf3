# Puts a level under a node with the script game.gd, and plays it for a second and a half.
extends SceneTree


func _initialize() -> void:
	var path: String = JSON.parse_string(FileAccess.get_file_as_string("res://game.json"))
	await process_frame
	var game := Node3D.new()
	game.set_script(load("res://game.gd"))
	game.add_child(load(path).instantiate())
	root.add_child(game)
	for tick in 90:
		await physics_frame
	FileAccess.open("res://game.json", FileAccess.WRITE).store_string(JSON.stringify(game.answer()))
	game.free()
	quit()
