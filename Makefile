PYTHON ?= python3
BIN := .venv/bin

# With ROS sourced, use its rclpy and the NumPy 1 that it was built against. Without, use the ROS wheels.
ifdef ROS_DISTRO
VENV_FLAGS := --system-site-packages
PINS := "numpy<2"
else
ROS_EXTRA := ros,
PINS := --constraint constraints.txt
endif

# A sourced ROS brings pytest plugins that only work with its own, older pytest.
PYTEST := PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 $(BIN)/python -m pytest

# To build, upload and emulate the firmware, and to test the dashboard.
DEBIAN_PACKAGES := arduino-builder arduino-core-avr avrdude chromium g++ libc6-dev libsimavr-dev
SUDO = $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: demo setup debian-packages lint test test-real-time test-rest acceptance

demo: .venv/has-demo
	@$(BIN)/maze-plate demo $(ARGS)

setup: debian-packages .venv/has-all

debian-packages:
	@command -v apt-get >/dev/null || { echo "No apt-get. The firmware and the tests need: $(DEBIAN_PACKAGES)"; exit 0; }; \
	missing=$$(for name in $(DEBIAN_PACKAGES); do \
		dpkg-query -W -f '$${Status}' $$name 2>/dev/null | grep -q 'ok installed' || echo $$name; done); \
	[ -z "$$missing" ] || { $(SUDO) apt-get update -qq && \
		$(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $$missing; }

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python -m mypy
	$(BIN)/lint-imports

# Tests that keep real time leave most of a core idle. The rest run beside them, and give way.
REAL_TIME := test/nodes test/calibration test/hardware test/sim/test_emulated_board.py

test: setup
	@$(MAKE) --no-print-directory --jobs 2 --keep-going --output-sync=target test-real-time test-rest

test-real-time:
	$(PYTEST) -q $(REAL_TIME)

test-rest:
	nice -n 19 $(MAKE) --no-print-directory lint
	nice -n 19 env OMP_NUM_THREADS=1 $(PYTEST) -q $(addprefix --ignore=,$(REAL_TIME))

acceptance: setup
	$(PYTEST) -m acceptance -v -s
	$(BIN)/maze-plate bench
	$(BIN)/maze-plate bench replanning services environments commands scaling graph tabular dqn

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV_FLAGS) .venv
	touch .venv/COLCON_IGNORE

.venv/has-demo: setup.py constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet $(PINS) --editable ".$(if $(ROS_EXTRA),[ros])"
	touch $@

.venv/has-all: setup.py constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet $(PINS) --editable ".[$(ROS_EXTRA)train,print,bench,dev]"
	touch $@ .venv/has-demo
