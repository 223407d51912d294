extends SceneTree
## Compiles every script of the project.


func _initialize():
	print(_load_all("res://"), " scripts compile")
	quit()


func _load_all(folder):
	var count = 0
	for file in DirAccess.get_files_at(folder):
		count += int(file.ends_with(".gd") and load(folder.path_join(file)) != null)
	for inner in DirAccess.get_directories_at(folder):
		count += _load_all(folder.path_join(inner))
	return count
