import os
import subprocess
import sys
import time

import psutil

from eigensurf.engine import warming
from eigensurf.engine.picture import raster, warm_up


def test_a_record_holds_until_a_file_that_it_lists_changes(tmp_path, monkeypatch):
    record, program = tmp_path / "new" / "kernels.json", tmp_path / "python"
    program.touch()
    monkeypatch.setattr(sys, "executable", str(program))
    assert not warming.is_compiled(record)
    warm_up()
    warming.write_record(record)
    assert warming.start_compiler(record) is None
    assert f"raster.{raster._draw_discs.__name__}-" in record.read_text()
    os.utime(program, (0, 0))
    assert not warming.is_compiled(record)
    record.write_text("{")
    assert not warming.is_compiled(record)


def test_the_compiler_ends_when_its_parent_dies(tmp_path):
    script = """
import os, pathlib, sys
from eigensurf.engine.warming import start_compiler
print(start_compiler(pathlib.Path(sys.argv[1])).pid, flush=True)
os._exit(0)
"""
    record = tmp_path / "kernels.json"
    # The pipe closes only when every process that holds it has ended.
    ended = subprocess.run([sys.executable, "-c", script, record], capture_output=True, timeout=60)
    pid, deadline = int(ended.stdout), time.monotonic() + 10
    while is_running(pid):
        assert time.monotonic() < deadline
    assert not record.exists()


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
