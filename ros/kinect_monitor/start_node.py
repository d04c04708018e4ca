#!/usr/bin/env python3
"""Installed under each node's name, which tells it the node to start."""

import sys
from pathlib import Path

name = Path(sys.argv[0]).name
try:
    from kinect_monitor.cli import main

    main(["run", "--plain", *([] if name == "monitor" else ["--node", name]), *sys.argv[1:]])
except ModuleNotFoundError as error:
    sys.exit(f"{error}; activate the virtual environment that the README has you install into.")
