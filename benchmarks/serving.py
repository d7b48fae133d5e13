"""A Streamlit server, and a client for its protocol, so that timings leave out the browser."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect
from websockets.typing import Subprotocol

from core.environment import ROOT


@contextmanager
def serving(script: str, python: str = sys.executable) -> Iterator[tuple[psutil.Process, str]]:
    """Start a server. Yields its process and its host:port as soon as it listens."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = ["--server.address=127.0.0.1", f"--server.port={port}", "--server.headless=true"]
    command = [python, "-m", "streamlit", "run", script, *flags, "--logger.level=error"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL) as started:
        try:
            while started.poll() is None:
                with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.01)
            yield psutil.Process(started.pid), f"127.0.0.1:{port}"
        finally:
            started.kill()


def visit(address: str) -> ClientConnection:
    link, protocols = f"ws://{address}/_stcore/stream", [Subprotocol("streamlit")]
    return connect(link, subprotocols=protocols, max_size=None, proxy=None, compression=None)


def charts(visitor: ClientConnection, path: str, query: str) -> Iterator[None]:
    """Run a screen, as a change of any widget does. Yields once for each chart that arrives."""
    request = BackMsg()
    request.rerun_script.page_name, request.rerun_script.query_string = path, query
    visitor.send(request.SerializeToString())
    while not (reply := ForwardMsg.FromString(visitor.recv(300, False))).HasField(
        "script_finished"
    ):
        element = reply.delta.new_element
        if element.HasField("exception") or 'ls-error"' in element.html.body:
            raise SystemExit(f"/{path}?{query} failed: {element}")
        if element.HasField("vega_lite_chart"):
            yield
