# `make demo` and `make test` each set up all they need, in .venv.
PYTHON ?= python3
VENV := $(CURDIR)/.venv
INSTALL = .venv/bin/uv pip install --quiet --compile-bytecode --python .venv/bin/python
COLCON = colcon --log-base build/log build --build-base build --install-base "$(VENV)" --merge-install
QUIETLY = --cmake-args -DBUILD_TESTING=OFF >.venv/colcon.log 2>&1 || { tail -40 .venv/colcon.log; exit 1; }
INTERFACES := $(wildcard ros/kinect_monitor_msgs/*/* ros/kinect_monitor_msgs/*.*)

# A sourced ROS comes first, then the wheels where they exist. Without either, everything offline still works.
ifdef ROS_DISTRO
  ROS := .venv/made/ros-$(ROS_DISTRO)
else ifeq ($(shell uname -sm),Linux x86_64)
  ROS := .venv/made/ros-wheels
endif

need = @command -v $(1) >/dev/null || { echo "$(1) is missing: install $(2)." >&2; exit 1; }

.PHONY: demo test lint setup lock

demo: setup
	.venv/bin/kinect-monitor demo

test: setup
	.venv/bin/python -m kinect_bridge.tracker.weights
	$(if $(ROS_DISTRO),. .venv/setup.sh &&) test/isolated .venv/bin/pytest $(ARGS)

lint: .venv/made/python
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy

setup: .venv/made/python $(ROS)

.venv/bin/uv:
	$(call need,$(PYTHON),Python 3.11 or newer)
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python is too old: install 3.11 or newer.")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || { echo "venv is missing: install python3-venv." >&2; exit 1; }
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --require-hashes -r requirements/uv.lock

.venv/made/python: pyproject.toml requirements/dev.lock | .venv/bin/uv
	$(INSTALL) --require-hashes -r requirements/dev.lock
	$(INSTALL) --no-deps --editable .
	.venv/bin/python -m compileall -q src
	@mkdir -p $(@D) && touch $@

.venv/made/ros-wheels: requirements/ros.lock $(INTERFACES) $(wildcard ros/stand_ins/*/msg/*) | .venv/made/python
	$(call need,cmake,the package cmake)
	$(call need,g++,the package g++)
	@.venv/bin/python -c 'import os, sys, sysconfig; sys.exit(0 if os.path.exists(sysconfig.get_path("include") \
	  + "/Python.h") else "Python.h is missing: install python3-dev.")'
	$(INSTALL) --require-hashes -r requirements/ros.lock
	@# The wheels name an include folder of the machine that built them.
	sed -i 's#"/opt/python/[^"]*"#""#' .venv/share/*/cmake/export_*__rosidl_generator_pyExport.cmake
	PATH="$(VENV)/bin:$$PATH" VIRTUAL_ENV="$(VENV)" AMENT_PREFIX_PATH="$(VENV)" CMAKE_PREFIX_PATH="$(VENV)" \
	  $(COLCON) --paths ros/kinect_monitor_msgs ros/stand_ins/*_msgs $(QUIETLY)
	@touch $@

.venv/made/ros-$(ROS_DISTRO): $(INTERFACES) | .venv/made/python
	$(call need,colcon,python3-colcon-common-extensions)
	$(call need,g++,the package g++)
	$(COLCON) --paths ros/kinect_monitor_msgs $(QUIETLY)
	@touch $@

LOCK = .venv/bin/uv pip compile --quiet --generate-hashes --no-header --no-annotate --python-version 3.11
lock: | .venv/bin/uv
	echo uv | $(LOCK) - -o requirements/uv.lock
	$(LOCK) --universal --extra dask --group dev pyproject.toml -o requirements/dev.lock
	$(LOCK) -c requirements/dev.lock requirements/ros.in -o requirements/ros.lock
