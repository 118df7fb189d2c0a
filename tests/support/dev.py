"""A running `wirepact dev`, driven through the routes that its page uses."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from subprocess import PIPE
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import psutil

PATIENCE_SECONDS = 90

_opener = build_opener(ProxyHandler({}))


def fetch(address, body=None, **headers):
    """The status, headers and text of a response."""
    try:
        response = _opener.open(Request(address, body, headers), timeout=PATIENCE_SECONDS)
    except HTTPError as refusal:
        response = refusal
    with response:
        return response.status, response.headers, response.read().decode()


class Dev:
    """Use it in a `with`. `terminal` is what it has printed on stderr."""

    def __init__(self, root, *arguments, env=None, launcher=()):
        self.root = root
        self.terminal = ""
        self._command = [*launcher, sys.executable, "-m", "wirepact", "dev", *(arguments or ["--no-open"])]
        # Bytecode is written, as it is for users.
        self._env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **(env or {})}
        self._printed = threading.Condition()

    def __enter__(self):
        self.process = subprocess.Popen(self._command, cwd=self.root, env=self._env, stdout=PIPE, stderr=PIPE)
        try:
            threading.Thread(target=self._read_terminal, daemon=True).start()
            self.address = self.process.stdout.readline().decode().strip()
            assert self.address, self.until_printed("(?s)error: .*")[0]
            self.origin = self.address.rsplit("/", 2)[0]
            self.until(lambda state: (state["generation"] or state["errors"]) and not state["busy"])
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self, number=signal.SIGINT):
        """Send the signal, and return the descendants that are still running once it has gone."""
        if self.process.poll() is not None:
            return []
        descendants = psutil.Process(self.process.pid).children(recursive=True)
        self.process.send_signal(number)
        self.process.wait(PATIENCE_SECONDS)
        return [process for process in descendants if is_running(process)]

    @property
    def state(self):
        """What the page would show now."""
        return self.until(lambda state: True)

    def until(self, condition):
        """The first state, from now on, that meets a condition."""
        with suppress(TimeoutError), _opener.open(f"{self.address}api/events", timeout=PATIENCE_SECONDS) as events:
            state = {}
            for line in filter(bytes.strip, events):
                state |= json.loads(line.removeprefix(b"data:"))
                if condition(state):
                    return state
        raise AssertionError(f"Waited in vain:\n{self.terminal}")

    def until_printed(self, pattern, start=0):
        """The first match in the terminal, from a position on."""
        with self._printed:
            match = self._printed.wait_for(lambda: re.search(pattern, self.terminal[start:]), PATIENCE_SECONDS)
        assert match, f"Waited in vain:\n{self.terminal}"
        return match

    def save(self, name, old, new):
        """Edit a file, and return the state once all that this set off is done."""
        start = len(self.terminal)
        self.edit(name, old, new)
        self.until_printed("Changed: ", start)
        return self.settled()

    def edit(self, name, old, new):
        """Save as many editors do, by renaming a new file over the old one."""
        path = self.root / name
        text = path.read_text(encoding="utf-8")
        assert old in text
        draft = path.with_name(f"{path.name}.draft")
        draft.write_text(text.replace(old, new), encoding="utf-8")
        draft.replace(path)

    def settled(self):
        return self.until(lambda state: not state["busy"])

    def ask(self, route, **body):
        status, _, text = fetch(f"{self.address}api/{route}", json.dumps(body).encode())
        assert status == 200, text
        return json.loads(text)

    def call(self, tool, **arguments):
        """The result of a call."""
        return self.ask("call", tool=tool, arguments=json.dumps(arguments))["result"]

    def _read_terminal(self):
        for line in self.process.stderr:
            with self._printed:
                self.terminal += line.decode()
                self._printed.notify_all()


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
