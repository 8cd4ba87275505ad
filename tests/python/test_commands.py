"""The functions that mirror the commands for files, forms and play."""

import json
import pickle

import grundy
import pytest


def test_batch_reads_files_as_the_command_does(tmp_path):
    path = tmp_path / "cases.txt"
    path.write_text("17 2 1 4\r\n9 1 3\r\n", encoding="utf-16")
    answers = grundy.batch("subtract:{S}", path, read="{n m S[m]}*", position="n", moves="all")
    assert [(each.outcome, len(each.winning)) for each in answers] == [("P", 0), ("N", 1)]
    assert "<th>outcome</th>" in answers._repr_html_()
    assert pickle.loads(pickle.dumps(answers)) == answers
    with pytest.raises(grundy.FileError):
        grundy.batch("nim", tmp_path / "missing")
    with pytest.raises(grundy.InputError):
        grundy.batch("nim", text="3\n1 2\n", layout="counted")


def test_certificates_verify_until_they_are_changed():
    for result in (grundy.period("kayles", certificate=True), grundy.quotient("0.123", certificate=True)):
        assert grundy.verify(text=result.certificate)
    forged = json.loads(grundy.period("kayles", certificate=True).certificate) | {"period": 11}
    assert not grundy.verify(text=json.dumps(forged))


def test_rows_graphs_and_lists(tmp_path):
    assert grundy.solve("kayles", "IIXIII", row="I").value == 2 ^ 3
    path = tmp_path / "g.txt"
    path.write_text("digraph { a -> b -> c }")
    found = grundy.vertices(f"graph:{path}", graph_format="dot")
    assert [(each.name, each.value) for each in found] == [("a", 0), ("b", 1), ("c", 0)]
    assert grundy.solve("let S = [1]; n -> n-s for s in S", 2, let={"S": [1, 2]}).value == 2
    assert list(grundy.values("kayles", 2, outcomes=True)) == ["P", "N", "N"]
    assert "tame" in grundy.values("kayles", 6, genus=True)[6]


def test_a_witness_tells_two_positions_apart():
    found = grundy.compare("form:{2}", "nim 2 2", misere=True)
    beside = ["+", f"form:{found.witness}"]
    outcomes = [
        grundy.solve("form:{2}", beside, misere=True),
        grundy.solve("nim", [2, 2, *beside], misere=True),
    ]
    assert [each.outcome for each in outcomes] == found.outcomes
    assert set(found.outcomes) == {"N", "P"}


@pytest.mark.parametrize("misere", [False, True])
def test_the_computer_wins_a_won_game(misere):
    match = grundy.play("nim", [3, 4, 5], second=True, misere=misere)
    while match.winner is None:
        match.move(grundy.moves("nim", match.position)[0].text)
    assert match.winner == "computer"
    assert match.undo().winner is None
    assert "Your move" in match._repr_html_()


def test_drills_are_marked():
    turn, move = grundy.train("kayles", 2, seed=1)
    assert turn.mark("first").correct != turn.mark("second").correct
    assert move.mark(grundy.solve("kayles", move.position).winning[0].text).correct
