# Every target sets up what it needs in .venv, from nothing but python3.
PYTHON ?= python3
BIN := .venv/bin
EXPORT := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --generate-hashes \
	--no-header --no-annotate
# The source folders become `carromcam` through a tree of links in build/, which mypy and editors can follow.
LINK := -m pip install --quiet --no-deps --no-build-isolation --editable . --config-settings editable_mode=strict
SOURCES := find app dashboard hardware sample_videos scoring vision -type f -not -name '.*' -not -name '*.pyc' -not -path 'dashboard/web/*' | sort
NODE_BIN := node_modules/.bin

.PHONY: always demo screenshot test test-system test-kill test-club-night lint bench bench-accuracy bench-scoring bench-sensors bench-viewers
.PHONY: hall-demo bench-hall bench-live bench-report bench-stills bench-tripod test-streams train fit samples requirements
.PHONY: web lint-web test-browsers test-tournaments bench-tables bench-phone bench-kinds bench-season test-first-run test-install wrong-call

demo: .venv/.runtime
	$(BIN)/carromcam demo $(ARGS)

# Needs Mosquitto.
hall-demo: .venv/.runtime
	$(BIN)/python -m tools.club_night $(ARGS)

test: .venv/.dev
	$(BIN)/pytest -m "not system" --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

test-system: .venv/.dev node_modules/.ready
	$(BIN)/pytest -m system --ignore tests/browsers --ignore tests/tournaments --ignore tests/first_run \
		--ignore tests/app/test_install.py $(ARGS)

# Fresh installs, one of them with the newest dependencies on the newest Python.
test-install: .venv/.dev
	$(BIN)/pytest tests/app/test_install.py $(ARGS)

# From a fresh install to the first stroke, with Chromium as a phone's camera, between two network namespaces.
test-first-run: .venv/.dev node_modules/.ready
	$(BIN)/pytest tests/first_run $(ARGS)

# A whole club night in Chromium, and files exchanged with the real SoL.
test-tournaments: .venv/.dev .venv-sol/.ready node_modules/.ready
	$(BIN)/pytest tests/tournaments $(ARGS)

# Every page in Firefox and WebKitGTK. Needs those, their drivers and Xvfb. PICTURES may name a folder for screenshots.
test-browsers: .venv/.dev
	xvfb-run --auto-servernum --server-args="-screen 0 1600x1200x24" $(BIN)/pytest tests/browsers $(ARGS)

# The long form of a test that `make test` runs with a few kills.
test-kill: .venv/.dev
	KILLS=200 $(BIN)/pytest tests/scoring/test_killed_writer.py --capture=no

# The long form of the test that drives phones, a camera, uploads, backups and a hall in any order.
test-club-night: .venv/.dev
	EXAMPLES=200 $(BIN)/pytest tests/test_nothing_is_lost.py

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Formats dashboard/web, and builds it into dashboard/static. Commit both. Needs Node 20 or later.
web: node_modules/.ready
	$(NODE_BIN)/biome check --write --linter-enabled=false
	node tools/web/build.js

# The pages' style and types, that dashboard/static is fresh, and that the oldest browsers have all that the pages use.
lint-web: node_modules/.ready
	$(NODE_BIN)/biome ci --error-on-warnings
	$(NODE_BIN)/tsc --project dashboard/web
	$(NODE_BIN)/tsc --project dashboard/web/shared
	$(NODE_BIN)/tsc --project tools/web
	node tools/web/build.js --check
	node tools/web/check-features.js $$(find dashboard/web -name '*.js') dashboard/static/*.css dashboard/static/*.html \
		dashboard/report/templates/*.html
	node --test tests/web/*.test.js

# The long forms of the tests against RTSP and MJPEG servers: a quarter of an hour, in real time, on an idle machine.
test-streams: .venv/.dev
	FULL=1 $(BIN)/pytest tests/app/live/test_streams.py --capture=no

# About ten minutes. VIDEO may name another video that has its truth beside it.
bench: .venv/.runtime
	$(BIN)/python -m tools.accuracy.tracks
	$(BIN)/python -m tools.benchmarks.speed $(VIDEO)

# 1,200 strokes with every habit and hardship. The first run renders and observes them, in an hour of CPU.
bench-accuracy: .venv/.runtime
	$(BIN)/python -m tools.accuracy.strokes $(ARGS)

# 240 strokes from a tripod at 45 to 60 degrees. The first run renders them, which takes 12 minutes of CPU.
bench-tripod: .venv/.runtime
	$(BIN)/python -m tools.accuracy.strokes --tripod --seed 1 --films 12 $(ARGS)

# 300 stills from a low camera, and 200 with no carrom board. About ten minutes.
bench-stills: .venv/.runtime
	$(BIN)/python -m tools.accuracy.stills $(ARGS)

# Retrains the nets from seed 1 into vision/weights: about nine hours on two cores, and 9 GB of memory.
train: .venv-train/.ready
	.venv-train/bin/python -m training.nets $(ARGS)

# Fits the evidence to simulated films, into vision/weights: two and a half hours on two cores, or 20 minutes a second time.
fit: .venv-train/.ready
	.venv-train/bin/python -m training.evidence $(ARGS)

# Makes a test of the wrong call that a phone saved as FILE. NAME says what goes wrong.
wrong-call: .venv/.runtime
	$(BIN)/python -m tools.add_wrong_call "$(FILE)" "$(NAME)"

samples: .venv/.runtime
	$(BIN)/python -m simulator.samples

bench-scoring: .venv/.runtime
	$(BIN)/python -m tools.benchmarks.scoring
	$(BIN)/python -m tools.benchmarks.club

# Most of an hour of CPU; ARGS="--only statistics" takes a minute. Needs Chromium.
bench-report: .venv/.dev
	$(BIN)/python -m tools.benchmarks.report $(ARGS)

# The share of a core that `live` takes, then four hours of play in about 12 minutes of CPU. Linux only.
bench-live: .venv/.runtime
	$(BIN)/python -m tools.benchmarks.live
	$(BIN)/python -m tools.benchmarks.soak

# Four minutes, and a process for each of 32 tables. Needs Mosquitto and Chromium. Linux only.
bench-hall: .venv/.dev
	$(BIN)/python -m tools.benchmarks.hall $(ARGS)

bench-tables: .venv/.runtime
	$(BIN)/python -m tools.benchmarks.many_tables
	$(BIN)/python -m tools.benchmarks.pairing

# What a phone as the camera costs, beside an MJPEG camera. Five minutes. Linux only.
bench-phone: .venv/.runtime
	$(BIN)/python -m tools.benchmarks.phone $(ARGS)

# A player's page with 20 matches and with 2,000, and strokes' clips. It needs Chromium.
bench-season: .venv/.dev
	$(BIN)/python -m tools.benchmarks.season

# The kinds of 300 strokes, against the physics. The first run renders them, in about fifteen minutes.
bench-kinds: .venv/.runtime
	$(BIN)/python -m tools.accuracy.kinds $(ARGS)

bench-sensors: .venv/.runtime
	$(BIN)/python -m tools.accuracy.sensors

bench-viewers: .venv/.runtime
	$(BIN)/python -m tools.benchmarks.viewers

# Retakes the pictures in docs/images. ARGS may name a folder for every page in every state. Needs Chromium.
screenshot: .venv/.dev
	$(BIN)/python -m tools.screenshots.table $(ARGS)
	$(BIN)/python -m tools.screenshots.camera
	$(BIN)/python -m tools.screenshots.report
	$(BIN)/python -m tools.screenshots.stroke
	$(BIN)/python -m tools.screenshots.tournament
	$(BIN)/python -m tools.screenshots.wall $(ARGS)

# Run after changing the dependencies in pyproject.toml.
requirements: .venv/.dev
	$(EXPORT) -o requirements.txt
	$(EXPORT) --extra dev --constraint requirements.txt -o requirements-dev.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

node_modules/.ready: package.json
	npm install --silent --no-package-lock --no-audit --no-fund --ignore-scripts
	touch $@

.venv/.packages: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --require-hashes -r requirements.txt
	$(BIN)/python -m pip install --quiet 'setuptools>=77'
	touch $@

# The links are made again whenever a source file comes or goes, or build/ is deleted.
build/sources: always
	@mkdir -p build; $(SOURCES) | cmp -s - $@ || $(SOURCES) > $@

.venv/.runtime: pyproject.toml build/sources .venv/.packages
	$(BIN)/python $(LINK)
	touch $@

.venv-train/.packages: requirements.txt
	$(PYTHON) -m venv .venv-train
	.venv-train/bin/python -m pip install --quiet --require-hashes -r requirements.txt
	.venv-train/bin/python -m pip install --quiet torch==2.13.0 onnx huggingface-hub safetensors scikit-learn==1.9.1 'setuptools>=77'
	touch $@

.venv-train/.ready: pyproject.toml build/sources .venv-train/.packages
	.venv-train/bin/python $(LINK)
	touch $@

# SoL, the tournament manager, which the tests exchange files with. It is GPL, so it stays out of .venv.
.venv-sol/.ready:
	$(PYTHON) -m venv .venv-sol
	.venv-sol/bin/python -m pip install --quiet sol==5.26
	touch $@

.venv/.dev-packages: requirements-dev.txt .venv/.packages
	$(BIN)/python -m pip install --quiet --require-hashes -r requirements-dev.txt
	touch $@

.venv/.dev: .venv/.dev-packages .venv/.runtime
	touch $@
