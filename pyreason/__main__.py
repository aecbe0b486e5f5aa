import sys

from pyreason.cli.main import main

sys.exit(main())
