from core.studies.view import View


def report(result):
    return [View("The letters", table=result.stored.table("counts.parquet"))]


def tables(result):
    return {"counts": result.stored.table("counts.parquet")}
