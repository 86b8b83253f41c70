import re
from itertools import islice

from shapedtypes.cli.pipeline import Catalog
from shapedtypes.transforms import _PASSES
from tests.running import printed_by_us
from tools.fuzz.pipelines import PASSES
from tools.fuzz.programs import closed_program
from tools.fuzz.rounds import draw
from tools.fuzz.tapes import TapeDice, with_a_lower_choice, without_a_round


def test_a_seed_and_a_number_decide_the_case():
    assert draw(1, 2) == draw(1, 2)
    assert len({draw(1, 2)[0].program, draw(1, 3)[0].program, draw(2, 2)[0].program}) == 3


def test_a_tape_gives_its_program_again():
    for number in range(20):
        case, tape = draw(0, number)
        assert closed_program(TapeDice(script=tape)) == case.program


def test_simpler_tapes_give_programs_that_run():
    for number in range(5):
        _, tape = draw(0, number)
        for script in [*islice(without_a_round(tape), 4), *islice(with_a_lower_choice(tape), 0, 24, 4)]:
            assert printed_by_us(closed_program(TapeDice(script=script)))


def test_pipelines_have_every_pass_and_option():
    assert set(PASSES) == {name.replace("_", "-") for name in _PASSES}
    catalog = Catalog([])
    for name, (_, settings) in PASSES.items():
        options = catalog.parse_flag(f"--{name}", []).run.func.__kwdefaults__ or {}
        assert {key.replace("-", "_") for key in re.findall(r"([\w-]+)=", " ".join(settings))} == set(options)
        for setting in settings:
            assert catalog.parse_flag(f"--{name}={setting}", []).run.keywords
