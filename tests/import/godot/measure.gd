# Plays the CPU particle nodes and the Particles2D of the scenes in scenes.txt in Godot 3, and
# prints a line for each at several times: "measured", scene, emitter, steps, dimensions, 1 if it is
# on the GPU, live count, and then the mean and the standard deviation of x, y, z, scale, angle and
# alpha. The last three are only for scenes with "-look-" in their names. test_judge.c runs it.
#
# A script cannot read 2D particles. So a shader draws each as one pixel of a row, at a place that
# stands for one of those quantities, and the row is read back as a histogram.
extends SceneTree

const TIMES = [19, 31, 47, 79, 143]  # In steps, away from the moments of births.
const SAMPLE = 1500  # Particles to a measurement. Small emitters are played many times over.
const MOST_COPIES = 64
const BINS = 2048
const BINS_TO_E = 100.0  # Bins are even in the inverse hyperbolic sine, so they fit any size.
const STEPS = [1.0, 1.0, 1.0, 0.1, 10.0, 0.1]  # Below these, bins are even in the quantity itself.
const EVERYWHERE = Rect2(-1e6, -1e6, 2e6, 2e6)

const SHADER = """
shader_type canvas_item;
render_mode skip_vertex_transform, blend_add, unshaded;
uniform int quantity;
uniform float row;
uniform float step_size;
void vertex() {
	mat4 pose = WORLD_MATRIX * EXTRA_MATRIX;
	float value = quantity < 2 ? (quantity == 0 ? pose[3].x : pose[3].y) : length(pose[0].xy);
	value = quantity == 4 ? degrees(atan(-pose[0].y, pose[0].x)) : (quantity == 5 ? COLOR.a : value);
	float size = abs(value) / step_size;
	float bin = floor(sign(value) * log(size + sqrt(size * size + 1.0)) * %.1f + %.1f);
	VERTEX = length(pose[0].xy) > 0.0 ? vec2(bin, row) + UV : vec2(-9.0);
}
void fragment() { COLOR = vec4(1.0); }
"""

var cpu_view = Viewport.new()
var gpu_view = Viewport.new()  # Drawn at every frame, since that is what steps its particles.
var shader = Shader.new()
var subjects = []
var copied = {}
var namesakes = {}
var rows_used = {cpu_view: 0, gpu_view: 0}
var frame = -1


func _initialize():
	ResourceLoader.set_abort_on_missing_resources(false)
	shader.code = SHADER % [BINS_TO_E, BINS / 2 + 0.5]
	for view in [cpu_view, gpu_view]:
		view.hdr = true
		view.usage = Viewport.USAGE_3D_NO_EFFECTS
		view.transparent_bg = true
		view.render_target_v_flip = true
		root.add_child(view)
	gpu_view.render_target_update_mode = Viewport.UPDATE_ALWAYS


func add_scenes():
	for path in read_text("res://scenes.txt").split("\n", false):
		var scene = load(copy_scene(path)).instance()
		add_subjects(path, scene, scene, Transform())
		scene.free()
	for view in rows_used:
		view.size = Vector2(BINS, max(rows_used[view], 1))


func read_text(path):
	var file = File.new()
	file.open(path, File.READ)
	return file.get_as_text()


# Copies a scene and the text files that it names into this project. Their own is not at hand.
func copy_scene(path):
	if copied.has(path):
		return copied[path]
	copied[path] = "res://copy%d.%s" % [copied.size(), path.get_extension()]
	var text = read_text(path)
	var pattern = RegEx.new()
	pattern.compile('"res://([^"]+\\.(tscn|tres))"')
	for found in pattern.search_all(text):
		var folder = path.get_base_dir()
		while folder.length() > 1 and not File.new().file_exists(folder.plus_file(found.strings[1])):
			folder = folder.get_base_dir()
		if folder.length() > 1:
			var copy = copy_scene(folder.plus_file(found.strings[1]))
			text = text.replace(found.strings[0], '"%s"' % copy)
	var file = File.new()
	file.open(copied[path], File.WRITE)
	file.store_string(text)
	file.close()
	return copied[path]


func add_subjects(path, scene, node, outer):
	var pose = Transform()
	if node is Node2D or node is Spatial:
		pose = Transform(node.transform)
		pose.origin = Vector3() if node == scene else pose.origin
		pose = outer * pose
	var is_measured = node is CPUParticles or node is CPUParticles2D
	if is_measured or (node is Particles2D and node.process_material is ParticlesMaterial):
		var subject = {"scene": path, "name": name_emitter(path, node), "nodes": []}
		subject.view = gpu_view if node is Particles2D else cpu_view
		subject.row = rows_used[subject.view]
		subject.quantities = [0, 1, 3, 4, 5] if "-look-" in path else [0, 1]
		# The particles of a run share their random values, so each run is one sample.
		var run = node.process_material.trail_divisor if node is Particles2D else 1
		subject.copies = min(ceil(float(SAMPLE) * run / node.amount), MOST_COPIES)
		subject.switches = find_switches(scene, node)
		add_copies(subject, node, pose)
		subjects.append(subject)
	for child in node.get_children():
		add_subjects(path, scene, child, pose)


# As the importer does: "Smoke", then "Smoke 2".
func name_emitter(path, node):
	var key = path + node.name
	namesakes[key] = namesakes.get(key, 0) + 1
	return node.name if namesakes[key] == 1 else "%s %d" % [node.name, namesakes[key]]


# The times at which an animation that plays by itself turns the node on and off.
func find_switches(holder, node):
	var switches = []
	if holder is AnimationPlayer and holder.has_animation(holder.autoplay):
		var animation = holder.get_animation(holder.autoplay)
		var path = holder.get_node(holder.root_node).get_path_to(node)
		var track = animation.find_track("%s:emitting" % path)
		for key in range(animation.track_get_key_count(track) if track >= 0 else 0):
			var time = animation.track_get_key_time(track, key)
			switches.append([round(time * 60), animation.track_get_key_value(track, key)])
	for child in holder.get_children():
		switches += find_switches(child, node)
	return switches


# Godot 3.2 leaves out the colour of a node that has a ramp.
func copy_node(node):
	var copy = node.duplicate(0)
	copy.set("color", node.get("color"))
	return copy


func add_copies(subject, node, pose):
	var bare = copy_node(node)
	for child in bare.get_children():
		child.free()
	bare.visible = true
	bare.emitting = false
	# A particle with no size cannot be told from a dead one.
	if subject.quantities.size() == 2:
		bare.set("scale_amount_curve", null)
	if node is Spatial:
		bare.transform = pose
		for _copy in range(subject.copies):
			subject.nodes.append(copy_node(bare))
			root.add_child(subject.nodes.back())
	else:
		bare.transform = Transform2D(pose)
		bare.texture = null
		bare.modulate = Color.white
		bare.self_modulate = Color.white
		bare.use_parent_material = false
		for quantity in subject.quantities:
			add_row(subject, bare, quantity)
		rows_used[subject.view] += subject.quantities.back() + 1
	bare.free()
	for copy in subject.nodes:
		copy.emitting = subject.switches.empty()


func add_row(subject, bare, quantity):
	var material = ShaderMaterial.new()
	material.shader = shader
	material.set_shader_param("quantity", quantity)
	material.set_shader_param("row", subject.row + quantity)
	material.set_shader_param("step_size", STEPS[quantity])
	for _copy in range(subject.copies):
		var copy = copy_node(bare)
		copy.material = material
		if copy is Particles2D:
			copy.visibility_rect = EVERYWHERE
		VisualServer.canvas_item_set_custom_rect(copy.get_canvas_item(), true, EVERYWHERE)
		subject.view.add_child(copy)
		subject.nodes.append(copy)


# The count, the sum and the sum of squares of each quantity.
func sum_rows(subject, image):
	var sums = []
	for quantity in range(STEPS.size()):
		sums.append([0.0, 0.0, 0.0])
		for bin in range(BINS if quantity in subject.quantities else 0):
			var count = image.get_pixel(bin, subject.row + quantity).r
			if count > 0:
				add_to(sums[quantity], sinh((bin - BINS / 2) / BINS_TO_E) * STEPS[quantity], count)
	return sums


func sum_instances(subject):
	var sums = []
	for _quantity in STEPS:
		sums.append([0.0, 0.0, 0.0])
	for node in subject.nodes:
		var list = node.get_base()
		for i in range(node.amount if node.is_processing_internal() else 0):
			var pose = VisualServer.multimesh_instance_get_transform(list, i)
			if pose.basis.x != Vector3():
				pose = node.transform * pose
				var alpha = VisualServer.multimesh_instance_get_color(list, i).a
				var values = [pose.origin.x, pose.origin.y, pose.origin.z, pose.basis.x.length(), 0, alpha]
				for quantity in range(values.size()):
					add_to(sums[quantity], values[quantity], 1)
	return sums


func add_to(sum, value, count):
	sum[0] += count
	sum[1] += count * value
	sum[2] += count * value * value


func report(view, steps):
	var image = view.get_texture().get_data()
	image.lock()
	for subject in subjects:
		if subject.view != view:
			continue
		var is_2d = subject.nodes[0] is Node2D
		var sums = sum_rows(subject, image) if is_2d else sum_instances(subject)
		var line = PoolStringArray(["measured", subject.scene, subject.name])
		line.append("%d %d %d" % [steps, 2 if is_2d else 3, int(view == gpu_view)])
		line.append("%f" % (sums[0][0] / subject.copies))
		for sum in sums:
			var mean = sum[1] / max(sum[0], 1)
			line.append("%f %f" % [mean, sqrt(max(sum[2] / max(sum[0], 1) - mean * mean, 0))])
		print(line.join("\t"))


# This comes before the nodes take their step, so what was last drawn is `frame` steps old. A CPU
# node has taken one more as it started.
func _idle(_delta):
	# Nodes that are added before the first frame take a step of a whole second.
	if frame == 0:
		add_scenes()
	if frame + 1 in TIMES:
		report(cpu_view, frame + 1)
	if frame in TIMES:
		report(gpu_view, frame)
	for subject in subjects:
		for switch in subject.switches:
			for node in subject.nodes if switch[0] == frame else []:
				node.emitting = switch[1]
	frame += 1
	var mode = Viewport.UPDATE_ONCE if frame + 1 in TIMES else Viewport.UPDATE_DISABLED
	cpu_view.render_target_update_mode = mode
	if frame > TIMES.back():
		quit()
