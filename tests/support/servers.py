"""The app as each kind of user starts it, always on 127.0.0.1."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from core.environment import ROOT
from tests.support.helpers import free_port, wait_for

CLOUD_PYTHON = ROOT / ".venv" / "cloud" / "bin" / "python"
"""Made by `./run.sh test` from cloud/requirements.txt."""


def _answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def serving(command, folder, cwd=ROOT, **variables):
    """Yield the server's process, with its `address` and `home`. A port is added to `command`."""
    port = free_port()
    own = {
        "LAYERSCOPE_HOME": str(folder / "home"),
        "LAYERSCOPE_MIRROR": str(folder / "no-mirror"),
        "STREAMLIT_SERVER_HEADLESS": "true",
    }
    words = [*map(str, command), str(port)]
    with subprocess.Popen(words, cwd=cwd, env=os.environ | own | variables) as process:
        try:
            wait_for(lambda: process.poll() is not None or _answers(port))
            process.address, process.home = f"http://127.0.0.1:{port}", folder / "home"
            yield process
        finally:
            process.kill()


def own_copy(folder, **variables):
    return serving([sys.executable, "-m", "core", "app", "--port"], folder, **variables)


def hosted_copy(folder, **variables):
    python = CLOUD_PYTHON if CLOUD_PYTHON.exists() else sys.executable
    start = ["-m", "streamlit", "run", "cloud/app.py", "--server.address", "127.0.0.1"]
    return serving([python, *start, "--server.port"], folder, HOME=str(folder), **variables)


@contextmanager
def connection(server):
    """Open a session on a server, as a browser's tab would."""
    link = server.address.replace("http", "ws") + "/_stcore/stream"
    with connect(link, subprotocols=["streamlit"], max_size=None, proxy=None) as websocket:
        yield Connection(websocket)


class Connection:
    """Requests and replies are separate steps, so that many sessions can run at the same time."""

    def __init__(self, websocket):
        self.websocket, self.path, self.query, self.elements = websocket, "", "", []

    def request(self, path, query="", widgets=()):
        self.path, self.query = path, query
        state = {"page_name": path, "query_string": query, "widget_states": {"widgets": widgets}}
        self.websocket.send(BackMsg(rerun_script=state).SerializeToString())

    def slide(self, parameter, value):
        sliders = (element.slider.id for element in self.elements)
        slider = next(one for one in sliders if one.endswith(f"url-{parameter}"))
        moved = {"id": slider, "string_array_value": {"data": [str(value)]}}
        self.request(self.path, self.query, [moved])

    def receive(self):
        """Wait for the requested screen, and return its HTML."""
        self.elements = []
        while True:
            message = ForwardMsg.FromString(self.websocket.recv(120, decode=False))
            if message.HasField("script_finished"):
                return "".join(element.html.body for element in self.elements)
            if message.HasField("page_info_changed"):
                self.query = message.page_info_changed.query_string
            assert not message.delta.new_element.HasField("exception"), message
            self.elements.append(message.delta.new_element)
