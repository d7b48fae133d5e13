"""A model hub on 127.0.0.1 that serves one folder, and can fail.

`failures` gives a status, or 0 for no answer, to the files whose names end so. If `models` is set,
no other is there. With `is_cut`, weights stop half way.
"""

import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        model, _, rest = urlsplit(self.path).path.partition("/resolve/")
        name, server = rest.partition("/")[2], self.server
        failure = next((code for end, code in server.failures.items() if name.endswith(end)), None)
        if server.models and model[1:] not in server.models:
            failure = 401
        if failure is not None:
            if failure:
                self.send_error(failure)
            return b""
        file = server.folder / name
        content = file.read_bytes() if (found := file.is_file()) else b""
        self.send_response(200 if found else 404)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("Content-Length", str(len(content)))
        if found:
            self.send_header("ETag", hashlib.sha1(content).hexdigest())
        elif not server.is_mirror:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.end_headers()
        return content

    def do_GET(self):
        content = self.do_HEAD()
        self.server.requested.append(self.path)
        is_cut = self.server.is_cut and self.path.endswith(".safetensors")
        self.wfile.write(content[: len(content) // 2] if is_cut else content)

    def log_message(self, *_):
        pass


@contextmanager
def stand_in_hub(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.folder, server.is_cut, server.requested = folder, False, []
        server.failures, server.models, server.is_mirror = {}, None, False
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()
