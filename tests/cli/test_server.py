import socket

from core.cli.server import streamlit_arguments
from tests.support.commands import run_command


def test_the_app_stays_on_this_machine_unless_shared():
    private, shared = streamlit_arguments(None, False), streamlit_arguments(9000, True)
    assert {"--server.address=127.0.0.1", "--browser.gatherUsageStats=False"} <= set(private)
    assert {"--server.address=0.0.0.0", "--server.port=9000"} <= set(shared)


def test_only_a_server_that_can_import_takes_uploads_as_large_as_a_zip(monkeypatch):
    assert "--server.maxUploadSize=8192" in streamlit_arguments(None, False)
    assert "--server.maxUploadSize=200" in streamlit_arguments(None, True)
    monkeypatch.setenv("LAYERSCOPE_READ_ONLY", "1")
    assert "--server.maxUploadSize=200" in streamlit_arguments(None, False)


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        done = run_command("app", "--port", port)
    assert done.returncode == 2 and f"Port {port} cannot be used" in done.stderr
