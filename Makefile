# Every target sets up what it needs in .venv, from nothing but python3.
PYTHON ?= python3
BIN := .venv/bin
EXPORT := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --generate-hashes \
	--no-header --no-annotate
AXE := .venv/node_modules/axe-core/axe.min.js

.PHONY: demo screenshot test test-system test-kill test-club-night lint bench bench-accuracy bench-scoring bench-sensors bench-viewers
.PHONY: hall-demo bench-hall bench-live bench-report bench-stills bench-tripod test-streams train fit samples requirements

demo: .venv/.runtime
	$(BIN)/carromcam demo $(ARGS)

# Needs Mosquitto.
hall-demo: .venv/.runtime
	$(BIN)/python -m simulator.club_night $(ARGS)

test: .venv/.dev
	$(BIN)/pytest -m "not system" --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

test-system: .venv/.dev $(AXE)
	$(BIN)/pytest -m system $(ARGS)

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

# The long forms of the tests against RTSP and MJPEG servers: a quarter of an hour, in real time, on an idle machine.
test-streams: .venv/.dev
	FULL=1 $(BIN)/pytest tests/carromcam/test_streams.py --capture=no

# About ten minutes. VIDEO may name another video that has its truth beside it.
bench: .venv/.runtime
	$(BIN)/python -m benchmarks.tracks
	$(BIN)/python -m benchmarks.speed $(VIDEO)

# 1,200 strokes with every habit and hardship. The first run renders and observes them, in an hour of CPU.
bench-accuracy: .venv/.runtime
	$(BIN)/python -m benchmarks.accuracy $(ARGS)

# 240 strokes from a tripod at 45 to 60 degrees. The first run renders them, which takes 12 minutes of CPU.
bench-tripod: .venv/.runtime
	$(BIN)/python -m benchmarks.accuracy --tripod --seed 1 --films 12 $(ARGS)

# 300 stills from a low camera, and 200 with no carrom board. About ten minutes.
bench-stills: .venv/.runtime
	$(BIN)/python -m benchmarks.stills $(ARGS)

# Retrains the nets from seed 1 into vision/weights: about nine hours on two cores, and 9 GB of memory.
train: .venv-train/.ready
	.venv-train/bin/python -m simulator.training $(ARGS)

# Fits the evidence to simulated films, into vision/weights: about an hour on two cores, or five minutes a second time.
fit: .venv-train/.ready
	.venv-train/bin/python -m simulator.fitting $(ARGS)

samples: .venv/.runtime
	$(BIN)/python -m simulator.samples

bench-scoring: .venv/.runtime
	$(BIN)/python -m benchmarks.scoring
	$(BIN)/python -m benchmarks.club

# Most of an hour of CPU; ARGS="--only statistics" takes a minute. Needs Chromium.
bench-report: .venv/.dev
	$(BIN)/python -m benchmarks.report $(ARGS)

# The share of a core that `live` takes, then four hours of play in about 12 minutes of CPU. Linux only.
bench-live: .venv/.runtime
	$(BIN)/python -m benchmarks.live
	$(BIN)/python -m benchmarks.soak

# Four minutes, and a process for each of 32 tables. Needs Mosquitto and Chromium. Linux only.
bench-hall: .venv/.dev
	$(BIN)/python -m benchmarks.hall $(ARGS)

bench-sensors: .venv/.runtime
	$(BIN)/python -m benchmarks.sensors

bench-viewers: .venv/.runtime
	$(BIN)/python -m benchmarks.viewers

# Retakes the pictures in docs/images. ARGS may name a folder for every page in every state. Needs Chromium.
screenshot: .venv/.dev
	$(BIN)/python -m docs.screenshot $(ARGS)
	$(BIN)/python -m docs.replay_screenshots
	$(BIN)/python -m docs.stroke_pictures
	$(BIN)/python -m docs.wall_screenshots $(ARGS)

# Run after changing the dependencies in pyproject.toml.
requirements: .venv/.dev
	$(EXPORT) -o requirements.txt
	$(EXPORT) --extra dev --constraint requirements.txt -o requirements-dev.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

$(AXE): | $(BIN)/python
	npm install --silent --no-save --no-audit --no-fund --ignore-scripts --prefix .venv axe-core@4.14.1

.venv/.runtime: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --require-hashes -r requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	touch $@

.venv-train/.ready: requirements.txt Makefile
	$(PYTHON) -m venv .venv-train
	.venv-train/bin/python -m pip install --quiet --require-hashes -r requirements.txt
	.venv-train/bin/python -m pip install --quiet torch==2.13.0 onnx huggingface-hub safetensors scikit-learn==1.9.1
	touch $@

.venv/.dev: .venv/.runtime requirements-dev.txt
	$(BIN)/python -m pip install --quiet --require-hashes -r requirements-dev.txt
	touch $@
