import doctest
import math
import os
import pickle
import subprocess
import sys
import threading
from pathlib import Path

import grundy
import numpy
import pytest
from grundy import Nimber

ROOT = Path(__file__).resolve().parents[2]


def kayles(row):
    for rest in (row - 1, row - 2):
        for left in range(rest // 2 + 1):
            yield [left, rest - left]


def test_the_package_under_test_is_an_installed_one():
    assert "site-packages" in grundy.__file__
    assert not Path.cwd().is_relative_to(ROOT)
    assert {"py.typed", "_native.pyi"} <= set(os.listdir(Path(grundy.__file__).parent))


def test_the_examples_in_the_docs_and_the_docstrings():
    runner, finder = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS), doctest.DocTestFinder()
    for name in grundy.__all__:
        for test in finder.find(getattr(grundy, name), name, module=False, globs=vars(grundy).copy()):
            runner.run(test)
    pages = [grundy.__doc__] + [page.read_text() for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]]
    for page in pages:
        runner.run(doctest.DocTestParser().get_doctest(page.replace("```", "\n"), {}, "docs", None, 0))
    assert runner.failures == 0 and runner.tries > 20
    assert all(getattr(grundy, name).__doc__ for name in grundy.__all__)


def test_solve():
    answer = grundy.solve("nim", [3, 4, 5], misere=False)
    assert (answer.outcome, answer.value, answer.winning_count) == ("N", 2, 1)
    assert answer.winning == [grundy.Move([1, 4, 5], "take 2 from heap 1")]
    assert grundy.solve("nim", numpy.array([1, 1]), misere=True).outcome == "N"
    assert grundy.solve("nim", "w+1 1").value == "w"
    assert grundy.solve("nim", [1, 1], players=3).winner == 1
    assert grundy.solve("let k = 1; n -> n-k", 5, let={"k": 2}).outcome == "P"
    assert len(grundy.solve("nim", [1] * 15, moves="all").winning) == 15


@pytest.mark.parametrize(
    ("game", "position"),
    [
        ("plainim", ["100", "011", "101"]),
        ("nim", [3, "+", "plainim", "100", "+", "kayles", 9]),
        ("(a,b) -> (a-k,b) for k in 1..a; (a,b-1)", [(5, 2), (1, 1)]),
        ("cram", ["2x3"]),
        ("hex:3", ["a1"]),
    ],
)
def test_a_winning_move_can_be_solved_again(game, position):
    answer = grundy.solve(game, position)
    assert answer.position == position and answer.winning
    assert all(grundy.solve(game, move.to).outcome == "P" for move in answer.winning)


def test_integers_may_be_too_long_for_python_to_print():
    huge = 10**6000
    answer = grundy.solve("nim", [huge, huge + 1, 6])
    assert answer.position[0] == huge and answer.value == 7
    assert "bits" in repr(answer) and "…" in answer._repr_html_()
    assert sum(vars(grundy.count("nim", heaps=3000, to=99)).values()) == huge
    assert Nimber(huge) * Nimber(huge).inverse() == 1 and len(str(Nimber(huge))) == 6002


def test_values(tmp_path):
    values = grundy.values("kayles", to=100)
    assert (values.shape, values.dtype, values[27], values.flags.writeable) == ((101,), numpy.int64, 8, True)
    assert (grundy.values("kayles", start=90, to=100, checkpoint=tmp_path / "saved") == values[90:]).all()
    assert (grundy.values("nim", to=200_000) == numpy.arange(200_001)).all()
    assert grundy.values("wythoff", to=2).tolist() == [[0, 1, 2], [1, 2, 0], [2, 0, 1]]
    assert "".join(grundy.values("nim", to=3, misere=True)) == "NPNN"
    assert grundy.values("n -> n-1; 3 if n == 3", to=3).tolist() == [0, 1, 0, "inf(0)"]
    with pytest.raises(grundy.InputError, match="another game|belongs"):
        grundy.values("officers", to=9, checkpoint=tmp_path / "saved")


@pytest.mark.parametrize("misere", [False, True])
def test_a_function_is_the_game_that_it_spells(misere):
    assert (
        grundy.values(kayles, to=14, misere=misere) == grundy.values("kayles", to=14, misere=misere)
    ).all()
    for heaps in ([5], [4, 7], [1, 1], [0], [2, 3, 9]):
        own, named = (grundy.solve(game, heaps, misere=misere, moves="all") for game in (kayles, "kayles"))
        assert (own.outcome, own.value, own.winning_count) == (
            named.outcome,
            named.value,
            named.winning_count,
        )


def test_a_function_of_heaps_has_a_period_a_quotient_and_counts():
    found = grundy.period(kayles, to=400)
    assert (found.game, found.status, found.period, found.preperiod) == ("kayles", "observed", 12, 71)
    assert grundy.quotient(kayles, to=30).order == 40
    assert grundy.count(kayles, heaps=3, to=20) == grundy.count("kayles", heaps=3, to=20)


def test_a_function_may_have_any_states_and_any_depth():
    def words(word):
        return [word[:at] + word[at + 2 :] for at in range(len(word) - 1) if word[at] == word[at + 1]]

    assert grundy.solve(lambda pair: [(pair[1], 0)] * (pair[0] > 0), (3, 3)).position == [(3, 3)]
    assert grundy.solve(words, "abba").outcome == "P"
    assert grundy.solve(lambda n: [n - 1] * (n > 0), [30_001]).winning[0].to == [30_000]


def test_a_faulty_function_is_reported():
    with pytest.raises(ZeroDivisionError):
        grundy.solve(lambda n: [1 // n], [0])
    with pytest.raises(TypeError, match="must yield"):
        grundy.values(lambda n: None, to=3)
    with pytest.raises(grundy.InputError, match="smaller heaps"):
        grundy.period(lambda n: [n + 1], to=9)
    with pytest.raises(grundy.GrundyError, match="return|cycle"):
        grundy.solve(lambda n: [1 - n], [0])
    with pytest.raises(grundy.OutOfMemoryError):
        grundy.solve(lambda n: [n - 1], [5], memory=2**22)


def test_errors_have_classes_and_facts_and_pickle():
    with pytest.raises(ValueError) as caught:
        grundy.solve("kayle", [3])
    error = pickle.loads(pickle.dumps(caught.value))
    assert type(error) is grundy.InputError and "kayles" in error.hint and "^^^^^" in str(error)
    assert (error.span.text, error.span.start, error.span.end) == ("kayle 3", 0, 5)
    for kind, call in [
        (grundy.OutOfTimeError, lambda: grundy.solve("0.007", [10**50], time=0.05)),
        (grundy.OutOfMemoryError, lambda: grundy.values("nim", to=10**15)),
        (grundy.OutOfReachError, lambda: grundy.solve("dynamic:t*t", [10**100, 10**99])),
        (OSError, lambda: grundy.solve("graph:missing.txt", [1])),
        (grundy.InputError, lambda: grundy.solve("nim", [-1])),
        (grundy.InputError, lambda: grundy.values("nim", start=2, to=1)),
        (grundy.InputError, lambda: grundy.period("nim", time=math.nan)),
        (TypeError, lambda: grundy.solve(0.77, [1])),
        (TypeError, lambda: grundy.solve("nim", [1.5])),
        (TypeError, lambda: grundy.values("nim", to=1e6)),
    ]:
        with pytest.raises(kind):
            call()


def test_a_limit_leaves_what_was_learnt():
    found, partial = grundy.period("0.007", time=0.1), grundy.quotient("0.07", time=0.2)
    assert found.status == "none" and isinstance(found.stopped, grundy.OutOfTimeError)
    assert not partial.complete and isinstance(partial.stopped, grundy.LimitError)


def test_results_pickle_and_display_as_plain_text():
    rules = "n -> n-1 if 0<n>0"
    results = [
        grundy.solve(rules, [3], explain=True),
        grundy.period(rules, to=99),
        grundy.quotient(rules, to=9),
        grundy.sweep(rules, to=99),
    ]
    for result in [
        *results,
        grundy.count("nim", to=9),
        grundy.games()[0],
        Nimber(5),
        grundy.plot("nim", to=9),
    ]:
        assert pickle.loads(pickle.dumps(result)) == result
    for result in results:
        assert "0&lt;n&gt;0" in result._repr_html_().replace(" ", "") and "<n" not in result._repr_html_()


def test_plots(tmp_path):
    assert "period 12" in grundy.plot("kayles", to=500, wrap=True)._repr_svg_()
    grundy.plot("wythoff", to=20).save(tmp_path / "map.svg")
    assert (tmp_path / "map.svg").read_text(encoding="utf-8").startswith("<svg")


def test_nimbers_make_a_field():
    field = [Nimber(n) for n in range(16)]
    for a in field:
        assert a + a == 0 and a.sqrt() ** 2 == a and a**16 == a
        for b in field[1:]:
            assert a / b * b == a and a * (b + 3) == a * b + 3 * a and b**-2 * b * b == 1
    assert Nimber(2**64) * Nimber(2**64) == 3 * 2**63 and {Nimber(3), 3} == {3}
    with pytest.raises(ZeroDivisionError):
        Nimber(1) / 0
    with pytest.raises(TypeError):
        Nimber(1) + 0.5


def test_other_threads_run_during_a_call():
    results = []
    thread = threading.Thread(target=lambda: results.append(grundy.period("0.007", time=0.5)))
    thread.start()
    # With the GIL held, this thread could wake only once or twice before the end.
    wakes = sum(thread.join(0.005) is None and thread.is_alive() for _ in range(200))
    thread.join()
    assert wakes > 5 and results[0].stopped


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
@pytest.mark.parametrize(
    "call",
    ["period('0.007', time=3600)", "solve('cram', '9x9', time=3600)", "sweep('0.00?', to=10**9)"],
)
def test_ctrl_c_interrupts(call):
    script = f"""
import signal, threading, grundy
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
try:
    grundy.{call}
except KeyboardInterrupt:
    print(grundy.solve("nim", [1]).outcome)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert done.stdout == "N\n", done.stderr


def test_formula_and_losing():
    law = grundy.formula("subtract:1,3,4", emit="python", certificate=True)
    assert (law.status, law.formula, law.names) == ("proved", "n % 7 in [0, 2]", ["n"])
    module = {}
    exec(law.code, module)
    states = [(n,) for n in range(50) if module["losing"](n)]
    assert grundy.losing("subtract:1,3,4", 49).states == states
    assert '"kind": "law"' in law.certificate and pickle.loads(pickle.dumps(law)) == law
    assert grundy.formula("wythoff", check="a == b").counterexample == ["1", "1"]
    assert grundy.losing("nim", 10**18, heaps=2, sum="a", mod=10**9 + 7).total == 49 * 50 // 2
    with pytest.raises(grundy.InputError, match="not for both"):
        grundy.losing("nim", 5, count=True, sum="n")


def test_a_guess_is_labelled():
    rules = "n -> n-d for d in divisors(n) if 1 < d < n"
    answer = grundy.solve(rules, 2**101, guess=True, moves=0, time=900)
    assert (answer.outcome, answer.proved) == ("P", False)
