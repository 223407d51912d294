extends SceneTree
## Runs the test_ functions of the scripts that follow `--`.


func _initialize():
	Engine.max_fps = 60
	_run.call_deferred()


func _run():
	var failures = 0
	for file in OS.get_cmdline_user_args():
		var script = load(file)
		for method in script.get_script_method_list():
			if not method.name.begins_with("test_") or not method.name.matchn("*%s*" % OS.get_environment("HELIPAD_ONLY")):
				continue
			var test = script.new()
			root.add_child(test)
			await test.call(method.name)
			failures += test.failures
			print("FAILED " if test.failures or not test.checks else "ok ", method.name)
			failures += int(not test.checks)
			test.free()
			await process_frame
	quit(1 if failures else 0)
