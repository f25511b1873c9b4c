"""Node store and operations on node ids: typed Python, compiled by Cython.

The kernel knows no names and does no I/O. Set `VSOP_UNCOMPILED=1` to run its source files instead
of the compiled modules, for a debugger and bounds checks.
"""

import os
import sys

if os.environ.get("VSOP_UNCOMPILED"):
    from importlib.machinery import FileFinder, SourceFileLoader

    for _folder, _, _ in os.walk(__path__[0]):
        sys.path_importer_cache[_folder] = FileFinder(_folder, (SourceFileLoader, [".py"]))
