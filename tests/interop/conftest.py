import pytest

from .peers import COPIES, Bindings, Xdsl


@pytest.fixture(scope="module", params=["xdsl", *COPIES])
def library(request):
    return Xdsl() if request.param == "xdsl" else Bindings(request.param)


@pytest.fixture(params=COPIES)
def bindings(request):
    return Bindings(request.param)
