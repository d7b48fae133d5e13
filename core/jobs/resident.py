"""One worker that keeps its models loaded between quick runs, and ends when it is left idle.

Requests and replies are lines of JSON, on its standard input and output.
"""

import json
import os
import subprocess
import sys
import threading
import uuid
from base64 import b64decode, b64encode
from contextlib import suppress
from dataclasses import asdict
from queue import Empty, SimpleQueue
from typing import IO, Any, cast

from .. import environment, memory
from ..errors import LayerscopeError
from ..progress import Progress
from ..store import results
from ..store.stored import StoredResult
from ..studies.registry import STUDIES
from ..studies.settings import Settings
from ..terminal import messages_on_stderr
from .control import spawn
from .worker import explain

IDLE_SECONDS = 600


class Resident:
    """The server's side. The worker starts when it is needed, and ends with the server."""

    def __init__(self, idle_seconds: float = IDLE_SECONDS) -> None:
        self._lock, self._idle_seconds = threading.Lock(), idle_seconds
        self.process: subprocess.Popen[bytes] | None = None

    def run(self, study: str, settings: Settings, progress: Progress) -> StoredResult:
        """The result is in memory, and not stored."""
        environment.require_writable("run a model")
        request = {"id": uuid.uuid4().hex, "study": study, "settings": asdict(settings)}
        with self._lock:
            while (reply := self._ask(request, progress)) is None:
                if self.stop():  # An exit with 0 means that it had been idle.
                    raise LayerscopeError(
                        "The model's process ended early, perhaps for lack of memory. Try again, "
                        "or choose a smaller model."
                    )
        if "error" in reply:
            raise LayerscopeError(reply["error"])
        files = {name: b64decode(content) for name, content in reply["files"].items()}
        return results.in_memory(reply["manifest"], files)

    def stop(self) -> int:
        """Let the worker end, and give its exit status."""
        process, self.process = self.process, None
        if process:
            process.communicate()
        return process.returncode if process else 0

    def _ask(self, request: dict[str, Any], progress: Progress) -> dict[str, Any] | None:
        """None if the worker has ended. The reply to an abandoned request is passed over."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = self.process or spawn(__name__, str(self._idle_seconds), **pipes)
        requests, replies = cast(tuple[IO[bytes], ...], (self.process.stdin, self.process.stdout))
        with suppress(OSError):
            os.write(requests.fileno(), json.dumps(request, default=str).encode() + b"\n")
        for reply in (json.loads(line) for line in replies if line.endswith(b"\n")):
            if "progress" in reply:
                progress(*reply["progress"])
            elif reply["id"] == request["id"]:
                return reply
        return None


def _serve(idle_seconds: float) -> None:
    replies, sys.stdout = sys.stdout, sys.stderr
    requests: SimpleQueue[str] = SimpleQueue()

    def listen() -> None:
        for line in sys.stdin:
            requests.put(line)
        os._exit(0)  # The server has gone, so nobody waits for any work in hand.

    def send(**reply: object) -> None:
        print(json.dumps(reply), file=replies, flush=True)

    threading.Thread(target=listen, daemon=True).start()
    with suppress(Empty), messages_on_stderr():
        while request := json.loads(requests.get(timeout=idle_seconds)):
            try:
                study = STUDIES[request["study"]]
                settings = study.settings(**request["settings"])
                stored = study.run(settings, lambda *own: send(progress=own), keep=False).stored
                files = {name: b64encode(own).decode() for name, own in stored.read_all().items()}
                send(id=request["id"], manifest=stored.manifest, files=files)
            except Exception as error:
                send(id=request["id"], error=explain(error))
    os._exit(0)  # An orderly exit would wait for the thread that reads.


if __name__ == "__main__":
    memory.collect_rarely()
    _serve(float(sys.argv[1]))
