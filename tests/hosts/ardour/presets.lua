-- Has headless Ardour list the factory presets, and load each. Started by presets.sh.

---@type string, string
local folder, uri = arg[1], arg[2]
local FIRST_STYLE, STYLES = 2, 15

---@param processor userdata
---@return table<string, integer> by name, the number of each control
local function find_controls(processor)
	local plugin, controls = processor:to_insert():plugin(0), {}
	for n = 0, plugin:parameter_count() - 1 do
		local port, known = plugin:nth_parameter(n, false)
		if known[2] then controls[plugin:parameter_label(port)] = n end
	end
	return controls
end

local function main()
	assert(AudioEngine:set_backend("None (Dummy)", "", ""), "no dummy backend")
	assert(create_session(folder .. "/session", "session", 48000), "cannot create the session")
	local midi = ARDOUR.ChanCount(ARDOUR.DataType("midi"), 1)
	local track = Session:new_midi_track(midi, midi, false, ARDOUR.PluginInfo(), nil, nil, 1, "player",
		ARDOUR.PresentationInfo.max_order, ARDOUR.TrackMode.Normal, false, false):front()
	local processor = ARDOUR.LuaAPI.new_plugin(Session, uri, ARDOUR.PluginType.LV2, "")
	assert(track:add_processor_by_index(processor, 0, nil, true) == 0)
	local plugin, controls = processor:to_insert():plugin(0), find_controls(processor)
	local kept = { Learn = 0, Thru = 0, Mode = 1, Channel = 5 }
	for name, value in pairs(kept) do
		assert(ARDOUR.LuaAPI.set_processor_param(processor, controls[name], value))
	end

	local styles, count = {}, 0
	for preset in plugin:get_info():get_presets(false):iter() do
		assert(plugin:load_preset(preset), "cannot load " .. preset.uri)
		local style = ARDOUR.LuaAPI.get_processor_param(processor, controls.Style)
		print(preset.label, preset.uri, style)
		assert(style >= FIRST_STYLE and not styles[style] and not preset.user)
		styles[style], count = true, count + 1
		for name, value in pairs(kept) do
			assert(ARDOUR.LuaAPI.get_processor_param(processor, controls[name]) == value, name)
		end
	end
	assert(count == STYLES, "Ardour lists " .. count .. " presets")
end

local ok, problem = pcall(main)
collectgarbage() -- Lua must let go of Ardour's objects first
close_session()
assert(ok, problem)
io.stdout:write("\nFinished\n"):flush()
