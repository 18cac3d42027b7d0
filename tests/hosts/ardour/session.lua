-- Plays one pass of a session in headless Ardour, and saves it. Started by session.c.
--
-- Track "player" holds input.mid and the plugin, and feeds track "capture". There a Lua processor,
-- the tap, logs what arrives at the port. A recording would not do, as Ardour adds missing
-- note-offs to those.

---@type string, string, string
local folder, uri, way = arg[1], arg[2], arg[3]
---@type number, number, integer, integer, integer
local seconds, tempo, beats, unit, ticks = tonumber(arg[4]), tonumber(arg[5]), tonumber(arg[6]),
	tonumber(arg[7]), tonumber(arg[8])
---@type integer
local tempo_note = tonumber(arg[9]) -- `tempo` is in quarters, but the session counts this note
local FIRST_STEP = 10 -- The other arguments are automation, each INDEX=VALUE@SECONDS, in order

local RATE = 48000
local SESSION = folder .. "/session"
local SESSION_FILE = SESSION .. "/session.ardour"
local WAV_EXPORT = "75969a1c-3133-4694-864b-a1fa50e43348" -- Ardour's "WAV @ session rate"
local USER = ARDOUR.TransportRequestSource.TRS_UI

-- Cell 0 of its shared memory counts the cells used. Each message takes four: frame and bytes.
-- It logs every note-off, and the note-ons that come while the transport rolls.
local TAP = [[
ardour { ["type"] = "dsp", name = "Tap", license = "ISC", author = "Consequent", description = "" }
function dsp_ioconfig()
	return { { midi_in = 1, midi_out = 1, audio_in = 0, audio_out = 0 } }
end
local CELLS, used, port = 1 << 18, 0, nil
function dsp_init()
	self:shmem():allocate(CELLS)
	self:shmem():clear()
end
function dsp_run(_, _, length)
	port = port or Session:engine():get_port_by_name("capture/midi_in 1"):to_midiport()
	for _, event in ipairs(port:get_midi_buffer(length):table()) do
		local bytes = event:buffer():array()
		local kind = event:size() == 3 and bytes[1] & 0xf0
		if (kind == 0x80 or kind == 0x90 and Session:transport_rolling()) and used + 4 < CELLS then
			self:shmem():atomic_set_int(used + 1, Session:transport_sample() + event:time())
			for i = 1, 3 do self:shmem():atomic_set_int(used + 1 + i, bytes[i]) end
			used = used + 4
			self:shmem():atomic_set_int(0, used)
		end
	end
end
]]

---@param path string
---@return string? contents
local function read_file(path)
	local file = io.open(path, "rb")
	local data = file and file:read("a")
	if file then file:close() end
	return data
end

---@param path string
---@param data string
local function write_file(path, data)
	assert(assert(io.open(path, "wb")):write(data)):close()
end

---@param done fun(): boolean
local function wait_until(done)
	local deadline = os.time() + 60 + 8 * seconds
	while not done() do
		assert(os.time() <= deadline, "the transport does not move")
		sleep(0.01)
	end
end

local function save_and_close()
	assert(Session:save_state("", false, false, false, false, false) == 0, "cannot save")
	collectgarbage() -- Lua must let go of Ardour's objects first
	close_session()
end

local function create_tracks()
	assert(create_session(SESSION, "session", RATE), "cannot create the session")
	local midi = ARDOUR.ChanCount(ARDOUR.DataType("midi"), 1)
	local tracks = {}
	for _, name in ipairs({ "player", "capture" }) do
		tracks[name] = Session:new_midi_track(midi, midi, false, ARDOUR.PluginInfo(), nil, nil, 1,
			name, ARDOUR.PresentationInfo.max_order, ARDOUR.TrackMode.Normal, false, false):front()
	end
	assert(tracks.player:output():midi(0):connect(tracks.capture:input():midi(0):name()) == 0)
end

-- Headless Ardour cannot import a file, so the region is written into the closed session.
local function add_region()
	local xml = assert(read_file(SESSION_FILE))
	local id = tonumber(xml:match('id%-counter="(%d+)"'))
	xml = xml:gsub('id%-counter="%d+"', ('id-counter="%d"'):format(id + 4), 1)
	for parent, child in pairs({
		Sources = ('<Source name="input.mid" type="midi" flags="" origin="" id="%d"/>'):format(id + 1),
		['Playlist [^>]-name="player[^>]-'] = ('<Region name="input" type="midi" opaque="1" id="%d"'
			.. ' start="b0" length="b%d@b0" source-0="%d" master-source-0="%d"/>')
			:format(id + 2, ticks, id + 1, id + 1),
		Locations = ('<Location id="%d" name="session" flags="IsSessionRange" start="b0" end="b%d"/>')
			:format(id + 3, ticks),
	}) do
		local count
		xml, count = xml:gsub("(<" .. parent .. ")(/?)>", function(tag, empty)
			return tag .. ">" .. child .. (empty == "/" and "</" .. parent:match("%a+") .. ">" or "")
		end, 1)
		assert(count == 1, "the session has no " .. parent)
	end
	write_file(SESSION_FILE, xml)
end

local function set_up()
	local map = Temporal.TempoMap.write_copy()
	local per_minute = tempo * tempo_note / 4
	map:set_tempo(Temporal.Tempo(per_minute, per_minute, tempo_note), Temporal.timepos_t.from_ticks(0))
	map:set_meter(Temporal.Meter(beats, unit), Temporal.timepos_t.from_ticks(0))
	Temporal.TempoMap.update(map)
	for name, processor in pairs({
		player = ARDOUR.LuaAPI.new_plugin(Session, uri, ARDOUR.PluginType.LV2, ""),
		capture = ARDOUR.LuaAPI.new_luaproc(Session, "Tap"),
	}) do
		assert(not processor:isnil(), "Ardour rejects the processor for " .. name)
		assert(Session:route_by_name(name):add_processor_by_index(processor, 0, nil, true) == 0)
	end
end

local function automate()
	local insert = Session:route_by_name("player"):nth_plugin(0):to_insert()
	local begun = {}
	for i = FIRST_STEP, #arg do
		local index, value, at = arg[i]:match("^(%d+)=(.*)@(.*)$")
		local parameter = Evoral.Parameter(ARDOUR.AutomationType.PluginAutomation, 0, tonumber(index))
		local control = insert:to_automatable():automation_control(parameter, false)
		if not begun[index] then
			begun[index] = true
			control:set_automation_state(ARDOUR.AutoState.Off)
			control:set_value(tonumber(value), PBD.GroupControlDisposition.NoGroup)
			control:alist():clear_list()
			control:alist():set_interpolation(Evoral.InterpolationStyle.Discrete)
		end
		local frame = math.floor(tonumber(at) * RATE + 0.5)
		control:alist():editor_add(Temporal.timepos_t(frame), tonumber(value), false)
		control:set_automation_state(ARDOUR.AutoState.Play)
	end
end

local function play()
	local last = math.floor(seconds * RATE)
	Session:request_locate(0, false, ARDOUR.LocateTransportDisposition.MustStop, USER)
	sleep(1) -- The disk reader fills its buffer
	wait_until(function() return Session:transport_sample() == 0 end)
	if way == "export" then
		local job = Session:simple_export()
		job:set_name("session")
		job:set_range(0, last)
		job:set_preset(WAV_EXPORT)
		assert(job:check_outputs() and job:run_export(), "the export failed")
	else
		if way == "record" then
			Session:route_by_name("capture"):rec_enable_control()
				:set_value(1, PBD.GroupControlDisposition.NoGroup)
			sleep(0.5)
			Session:maybe_enable_record()
		end
		Session:request_roll(USER)
		wait_until(function() return Session:transport_sample() >= last end)
		Session:request_stop(false, false, USER)
		wait_until(function() return Session:transport_stopped() end)
	end
	sleep(1) -- Note-offs that answer the stop still count
end

local function write_notes()
	local tap = Session:route_by_name("capture"):nth_plugin(0):to_insert():plugin(0):to_luaproc()
	local cells = {}
	for i = 1, tap:shmem():atomic_get_int(0) do
		cells[i] = string.pack("=i4", tap:shmem():atomic_get_int(i))
	end
	write_file(folder .. "/output", table.concat(cells))
end

-- The pitches that track "capture" recorded, a byte each.
local function write_recording()
	local playlist = Session:route_by_name("capture"):to_track():playlist()
	wait_until(function() return playlist:n_regions() > 0 end)
	local pitches = {}
	local source = playlist:region_list():table()[1]:to_midiregion():midi_source(0)
	for note in ARDOUR.LuaAPI.note_list(source:model()):iter() do
		pitches[#pitches + 1] = string.char(note:note())
	end
	write_file(folder .. "/recording", table.concat(pitches))
end

local function main()
	write_file(os.getenv("SCRIPTS") .. "/tap.lua", TAP)
	assert(AudioEngine:set_backend("None (Dummy)", "", ""), "no dummy backend")
	assert(AudioEngine:set_buffer_size(512) == 0)
	local new = not read_file(SESSION_FILE)
	if new then
		create_tracks()
		save_and_close()
		add_region()
	end
	write_file(SESSION .. "/interchange/session/midifiles/input.mid",
		assert(read_file(folder .. "/input.mid")))
	assert(load_session(SESSION, "session"), "cannot load the session")
	if new then set_up() end
	automate()
	play()
	write_notes()
	if way == "record" then write_recording() end
	save_and_close()
end

local ok, problem = pcall(main)
collectgarbage()
assert(ok, problem)
io.stdout:write("\nFinished\n"):flush()
