"""Drives the app through Streamlit's AppTest, with no server and no browser."""

import html
import io
import json
import re
from unittest.mock import patch
from urllib.parse import parse_qs

import pandas as pd
from streamlit.testing.v1 import AppTest

from core.jobs import records, worker
from pages.widgets.page.screens import at_path


def _plain(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def numbers_in(sentence):
    """The numbers of a sentence, in order, so that a test need not depend on its wording."""
    found = re.findall(r"(?<![\w.])[-+]?\d[\d,]*(?:\.\d+)?", sentence)
    return [float(number.replace(",", "")) for number in found]


class Session:
    """One user's session. Every action runs the screen again, and fails on an exception.

    `downloads` maps each offered file's name to the function that makes it.
    """

    def __init__(self):
        self.test = AppTest.from_string("import app\napp.main()", default_timeout=120)
        self.downloads = {}

    def run(self):
        self.downloads.clear()
        self.test.run()
        assert not self.test.exception, "\n".join(self.test.exception[0].stack_trace)

    def open(self, link):
        path, _, query = link.partition("?")
        if not self.test.title:
            # AppTest learns the screens' addresses from a first run. There it would also search
            # every installed package for custom components, and we use none of theirs.
            with patch("importlib.metadata.distributions", list):
                self.run()
        self.test.switch_page(at_path(path).file)
        self.test.query_params = parse_qs(query, keep_blank_values=True)
        self.run()

    def links(self, path, area=None):
        """The links to a screen, in the sidebar unless another area is given."""
        found = (self.test.sidebar if area is None else area).page_link
        return [f"{path}?{link.query_string}" for link in found if link.page == path]

    def go(self, path):
        self.open(self.links(path)[0])

    def go_to_tab(self, path):
        self.open(self.links(path, self.test.main)[0])

    def widgets(self, name):
        """The widgets with this URL parameter, key or label."""
        return [
            node
            for node in (*self.test.main, *self.test.sidebar, *self.test[2])
            if hasattr(type(node), "set_value")
            and (node.key in (name, f"url-{name}") or node.label == name)
        ]

    def widget(self, name):
        (found,) = self.widgets(name)
        return found

    def set(self, name, value):
        self.widget(name).set_value(value)
        self.run()

    def choose(self, name, part):
        """Choose the first option whose label contains `part`."""
        self.set(name, next(one for one in self.widget(name).options if part in one))

    def press(self, name):
        self.set(name, True)

    def upload(self, *paths):
        files = [(path.name, path.read_bytes(), "application/octet-stream") for path in paths]
        self.test.file_uploader[0].set_value(files)
        self.run()

    def open_form(self, path, *uploads):
        """Open a screen that starts a job, and upload files to it."""
        self.open(path)
        self.upload(*uploads)

    def name_model(self, model):
        self.set("Model: a Hugging Face name, or a folder", str(model))

    def choose_column(self, role, heading):
        self.choose(f"Column for {role}", heading)

    def finish_job(self):
        """Run the newest job to its end, and open its result."""
        self.press(f"open-{self.work_on_job().id}")

    def work_on_job(self):
        """Run the newest job to its end, and return it.

        The job's own process would spend most of its time importing torch, so it is killed, and
        its work is done in this one.
        """
        job = records.list_jobs()[0]
        assert job.state == "running"
        records.live_process(job.folder).kill()
        worker.work(job.folder)
        self.run()
        assert not self.texts("error")
        return job

    def texts(self, kind, area=None):
        """The text of each piece of HTML that has the class ls-`kind`."""
        pieces = (self.test.main if area is None else area).html
        return [_plain(one.value) for one in pieces if re.search(f'ls-{kind}[ "]', one.value)]

    @property
    def lead(self):
        """The sentence under the title."""
        return self.texts("lead")[0]

    @property
    def text(self):
        """What the screen says, apart from its widgets, its sidebar and its fixed explanation."""
        main = self.test.main
        pieces = [_plain(one.value) for one in main.html if not one.value.startswith("<style")]
        return "\n".join([*pieces, *main.code.values, *(tab.label for tab in main.tabs)])

    @property
    def marked(self):
        """The words that are highlighted in sentences and concordances."""
        markup = "".join(self.test.main.html.values)
        return [html.unescape(word) for word in re.findall("<mark>(.*?)</mark>", markup)]

    @property
    def parameters(self):
        return self.test.query_params

    @property
    def charts(self):
        return [json.loads(chart.proto.spec) for chart in self.test.get("vega_lite_chart")]

    def title_of_chart(self, number=0):
        return json.dumps(self.charts[number]["title"], ensure_ascii=False)

    def download(self, ending):
        (make,) = (make for name, make in self.downloads.items() if name.endswith(ending))
        return make()

    def table(self, name):
        """The downloaded CSV file of this name, which for a figure holds the data that it shows."""
        return pd.read_csv(io.BytesIO(self.download(f"{name}.csv")), keep_default_na=False)

    def assert_whole_screen(self, charts):
        """The screen has its charts, one computed sentence, an explanation, and no error."""
        assert len(self.charts) == charts
        assert len(self.texts("lead")) == 1 and not self.texts("error")
        assert "How to read this" in [one.label for one in self.test.main.expander]
