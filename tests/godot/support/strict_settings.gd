extends SceneTree
## Makes the project's warnings errors, in addons too.

const PREFIX = "debug/gdscript/warnings/"


func _initialize():
	for property in ProjectSettings.get_property_list():
		if property.name.begins_with(PREFIX) and property.type == TYPE_INT and ProjectSettings.get(property.name) == 1:
			ProjectSettings.set(property.name, 2)
	ProjectSettings.set(PREFIX + "directory_rules", {})
	ProjectSettings.set(PREFIX + "exclude_addons", false)
	if not FileAccess.file_exists("res://play_test.gd"):
		ProjectSettings.set(PREFIX + "untyped_declaration", 2)
		ProjectSettings.set(PREFIX + "directory_rules", {"res://support": 0})
	quit(ProjectSettings.save())
