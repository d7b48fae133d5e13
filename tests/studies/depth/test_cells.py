import pytest

from core.errors import LayerscopeError
from core.studies.depth import cells


def test_the_four_experiments_share_cells():
    assert len(cells.grid([], list("1234"), ["de-en"], ["post"], ["0"])) == 40
    found = cells.grid(["1-2x3", "6x6:pre:seed7:en-fr"], [], ["de-en"], ["post", "pre"], ["0"])
    assert len(found) == 5 and str(found[-1]) == "6x6:pre:en-fr:seed7"


@pytest.mark.parametrize(
    "written", ["0x2", "2", "2x99", "3-1x2", "2x2:fast", "2x2:de-de", "2x2:seedx"]
)
def test_a_bad_cell_is_refused(written):
    with pytest.raises(LayerscopeError):
        cells.grid([written], [], ["de-en"], ["post"], ["0"])
