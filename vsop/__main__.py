"""`python -m vsop`."""

import sys

from vsop.shell.cli import main

sys.exit(main())
