import pytest

from grader.errors import InputError
from grader.extras import require_extra


def test_a_missing_extra_gives_the_install_command():
    require_extra("plots", "json")
    with pytest.raises(InputError, match=r'needs no_such_module.*pip install "\.\[plots\]"'):
        require_extra("plots", "json", "no_such_module")
