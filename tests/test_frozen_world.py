"""The tests' own data and clock reach this process and its children."""

import subprocess
import sys
from datetime import date

from tests.frozen.sitecustomize import STARTER
from tests.support import TODAY
from warehouse import starter

CHILD = "import datetime, warehouse.starter as s; print(datetime.date.today(), s.FOLDER)"


def test_here_and_in_a_child():
    assert (date.today(), starter.FOLDER) == (TODAY, STARTER)
    assert subprocess.check_output([sys.executable, "-P", "-c", CHILD], text=True) == f"{TODAY} {STARTER}\n"
