"""Gives a process the tests' own starter data and clock.

`conftest.py` puts this folder on PYTHONPATH, so Python runs this file as each child of a test starts.
"""

import os
import sys
import time
from importlib.machinery import PathFinder, SourceFileLoader
from pathlib import Path

STARTER = Path(__file__).with_name("starter")
CLOCK_OFFSET = "TESTS_CLOCK_OFFSET"
"""Seconds to add to the real time. It is the same in every process of a run, so that their clocks agree."""


class _FrozenStarter(SourceFileLoader):
    """Acts only when the package is imported, so that a command that never needs it stays light."""

    @classmethod
    def find_spec(cls, name, path, target=None):
        if name != "warehouse.starter":
            return None
        spec = PathFinder.find_spec(name, path)
        spec.loader = cls(name, spec.origin)
        return spec

    def exec_module(self, module):
        super().exec_module(module)
        module.FOLDER = STARTER


def set_clock():
    import time_machine

    clock = time_machine.travel(0).start()
    clock.shift(float(os.environ[CLOCK_OFFSET]) - time.time() + time_machine.escape_hatch.time.time())


if __name__ == "sitecustomize":
    sys.meta_path.insert(0, _FrozenStarter)
    # Or time_machine imports pytest, which takes five times as long as the rest.
    sys.modules["pytest"] = None
    set_clock()
    del sys.modules["pytest"]
