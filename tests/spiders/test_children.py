"""What a child's own children inherit. The freeze itself needs Windows; its cause can be seen anywhere."""

import os
import subprocess

from spiders.children import child_process

CHILD = """
import subprocess, sys, time
from spiders.children import take_orders

print(take_orders().strip(), flush=True)
look = "import os, stat; print(stat.S_ISFIFO(os.fstat(0).st_mode) or os.read(0, 1))"
subprocess.run([sys.executable, "-c", look])
time.sleep(600)
"""


def test_a_grandchild_does_not_inherit_the_pipe_that_ends_the_child(tmp_path):
    (tmp_path / "invented_child.py").write_text(CHILD)
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    with child_process("invented_child", "orders", stdout=subprocess.PIPE, env=environment) as child:
        assert [child.stdout.readline().strip() for _ in range(2)] == [b"orders", b"b''"]
        assert child.poll() is None
        child.stdin.close()
        assert child.wait(120) != 0
