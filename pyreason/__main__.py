import sys

from pyreason.cli.main import launch

sys.exit(launch())
