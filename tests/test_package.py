"""The names that `import core` offers."""

import inspect
import pickle
import pkgutil
from importlib import import_module

import pytest

import core
from core.studies.registry import STUDIES


def test_no_public_name_is_hidden_by_a_module():
    for module in pkgutil.iter_modules(core.__path__):
        if module.name != "__main__":
            import_module(f"core.{module.name}")
    assert set(core.__all__) < set(dir(core))
    assert [name for name in core.__all__ if not callable(getattr(core, name))] == []


@pytest.mark.parametrize("name", core.__all__)
def test_a_public_function_pickles_so_that_a_process_pool_can_call_it(name):
    assert pickle.loads(pickle.dumps(getattr(core, name))) is getattr(core, name)


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="no attribute 'analyse'"):
        core.analyse  # noqa: B018


@pytest.mark.parametrize("study", STUDIES)
def test_a_studys_function_has_its_settings_and_their_help(study):
    settings, result = STUDIES[study].settings, STUDIES[study].result
    functions = (getattr(core, name) for name in core.__all__)
    (function,) = (
        one for one in functions if getattr(one, "__annotations__", {}).get("return") is result
    )
    found, declared = (dict(inspect.signature(one).parameters) for one in (function, settings))
    del found["progress"]
    assert {name: (one.default, one.kind) for name, one in found.items()} == {
        name: (one.default, one.kind) for name, one in declared.items()
    }
    assert all(flag.help in function.__doc__ for flag in settings.flags().values())
