from core.studies.result import Result

from .settings import ToySettings


class ToyResult(Result):
    def to_json(self):
        return {"id": self.id, "counts": dict(self.stored.table("counts.parquet").to_numpy())}

    @property
    def settings(self):
        return ToySettings(self.manifest["input"]["source"], **self.manifest["settings"])
