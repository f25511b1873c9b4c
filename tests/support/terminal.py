"""The prompt in a real pseudo-terminal, read off an emulated screen."""

import os
import sys
import time

import pytest

pexpect = pytest.importorskip("pexpect")
pyte = pytest.importorskip("pyte")
NEEDS_A_TERMINAL = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")

ENTER, TAB, UP, RIGHT, CTRL_C, CTRL_D, CTRL_L = "\r", "\t", "\x1b[A", "\x1b[C", "\3", "\4", "\f"
_PASTING_ON = "\x1b[?2004h"  # sent as each prompt starts, which may look just like the one before


class Terminal:
    def __init__(self, folder, *arguments, **environment):
        ignored = ("NO_COLOR", "PAGER", "COLUMNS", "LINES")
        inherited = {name: value for name, value in os.environ.items() if name not in ignored}
        settings = {"TERM": "xterm", "VSOP_HISTORY": str(folder / "history"), **environment}
        self.child = pexpect.spawn(
            sys.executable,
            ["-m", "vsop", *arguments],
            cwd=folder,
            env=inherited | settings,
            dimensions=(24, 100),
            encoding="utf-8",
        )
        self.child.delaybeforesend = None
        self.screen = pyte.Screen(100, 24)
        self.screen.write_process_input = self.child.send  # says where the cursor is, when asked
        self.stream = pyte.Stream(self.screen)
        self.raw = ""
        self.ready(after=0)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display) + "\n"

    @property
    def line(self):
        return self.screen.display[self.screen.cursor.y].rstrip()

    def wait(self, holds):
        deadline = time.monotonic() + 60
        while not holds():
            assert time.monotonic() < deadline, self.text
            try:
                more = self.child.read_nonblocking(1 << 16, 0.1)
            except pexpect.TIMEOUT:
                continue
            self.raw += more
            self.stream.feed(more)

    def ready(self, after):
        self.wait(lambda: _PASTING_ON in self.raw[after:] and self.line == "vsop>")

    def see(self, keys, text):
        self.child.send(keys)
        self.wait(lambda: text in self.text)

    def finish(self, keys, text=""):
        """Sends keys that lead to a new prompt, and waits for it."""
        start = len(self.raw)
        self.see(keys, text)
        self.ready(after=start)

    def run(self, keys, text):
        self.finish(keys + ENTER, text)

    def clear(self):
        self.finish(CTRL_C)
        self.child.send(CTRL_L)
        self.wait(lambda: self.screen.cursor.y == 0 and self.line == "vsop>")

    def colour_of(self, word):
        row = max(y for y, line in enumerate(self.screen.display) if word in line)
        return self.screen.buffer[row][self.screen.display[row].index(word)].fg

    def leave(self, keys=CTRL_D):
        self.child.send(keys)
        self.child.expect(pexpect.EOF)
        self.child.close()
        assert "Traceback" not in self.raw + self.child.before
        assert self.child.exitstatus == 0
