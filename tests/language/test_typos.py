"""No word changes its meaning with the data, and no slip becomes a symbol that changes a result."""

import re

import pytest

from vsop import Calculator, VsopError
from vsop.language.run.typos import misspelt

CLASSES = "C_alpha = 3 milk bread + jam; C_beta = milk tea; F = C_alpha; D = milk tea; I = 3\n"
SLIPS = [
    ("recommend D form F", "form", "did you mean from?"),
    ("recommend D tpo 3", "tpo", "did you mean top?"),
    ("recommend D limit 3", "limit", "has no clause limit"),
    ("patterns F closd min 1", "closd", "did you mean closed?"),
    ("patterns F close min 1", "close", "did you mean closed?"),
    ("best 1 from F maximal", "maximal", "has no clause"),
    ("recomend D add 1", "recomend", "did you mean recommend?"),
    ("recommend D and F", "and", "condition of if"),
    ("F and D", "and", "condition of if"),
    ("G = not F", "not", "condition of if"),
    ("print F.Restrict(not D)", "not", "condition of if"),
    ("F where count > 2", "where", "size, sum, weight"),
    ("G = F where support >= 2", "where", "size, sum, weight"),
    ("F where milk", "where", "size, sum, weight"),
    ("while true do break end", "true", "0 is false"),
    ("if false do end", "false", "0 is false"),
    ("if D in F do end", "in", ".Weight"),
    ("assert F is 0", "is", "=="),
    ("if I mod 2 == 0 do end", "mod", "%"),
    ("G = F xor D", "xor", "^"),
    ("if I then\nprint 1\nend", "then", "if ... do"),
    ("if I do\nprint 1\nelseif F do\nprint 2\nend", "elseif", "write elif"),
    ("if I do\nprint 1\nfi", "fi", "ends with end"),
    ("for J in 1..2 do print J done", "done", "ends with end"),
    ("for J in 1..2 do print J break end", "break", "starts a statement"),
    ("if 0 do\nprint 1\notherwise\nprint 2\nend", "otherwise", "is no command"),
    ("if 0 do\nprint 1\nels\nprint 2\nend", "els", "did you mean else?"),
    ("if 0 do\nprint 1\nElse\nprint 2\nend", "Else", "lower case"),
    ("for J in 1 to 3 do end", "to", "would be a symbol"),
    ("for J in range(3) do end", "range", "no function"),
    ("for J in {1, 2} do end", "{1, 2}", "1..N"),
    ("assert I eq 3", "eq", "would be a symbol"),
    ("G = F union D", "union", "would be a symbol"),
    ("print count(F)", "count", "did you mean .Count?"),
    ("def Sq(X) do return X X end; print sq(3)", "sq", "did you mean Sq?"),
    ("G = F with size > 1", "size", "F where size"),
    ("print I > 2 ? F : D", "?", "if C do"),
    ("end", "end", "no block"),
    ("Flag = false", "false", "0 is false"),
    ("def Ok(N) do return true end", "true", "0 is false"),
    ("for J in 1..9 step 2 do end", "step", "use while"),
    ("G = abs(I - 5)", "abs", "no function"),
    ("while I do I += 1 end", "=", "I = I + ..."),
    ("while I do total = 1 end", "=", "Total = ..."),
    ("if I do print 1 else if F do print 2 end", "if", "write elif"),
    ('print("hi")', '"hi"', "no brackets"),
    ("def Count() do I = I + 1 end; Count()", "I = I + 1", "not change it"),
    ("print /count best 2 from F", "best", "store its value first"),
    ("G = rules F min 1", "rules", "no value to store"),
]
UNKNOWN = [
    ("advise mlk tea", "mlk", "did you mean milk?"),
    ("recommend {bred, tea}", "bred", "did you mean bread?"),
    ("recommend D from F.Restrict(mikl)", "mikl", "did you mean milk?"),
    ("F.Restrict(brread)", "brread", "did you mean bread?"),
    ("if F / bead do end", "bead", "did you mean bread?"),
    ("patterns F frequent min 1", "frequent", "has no clause"),
    ("if F empty do end", "empty", "would be a symbol"),
    ("if empty F do end", "empty", "would be a symbol"),
    ("assert F != null", "null", "would be a symbol"),
    ("def Sq(N) do return n n end; Sq(3)", "n", "did you mean N?"),
    ("for T in F sorted do end", "sorted", "would be a symbol"),
    ("if i == 3 do end", "i", "did you mean I?"),
    ("for J in 1..2 do F = F + j end", "j", "did you mean J?"),
    ("for J in 1..2 do G = F.TermsGE(k) end", "TermsGE", "takes a number"),
    ("for J in 1..2 do brake end", "brake", "did you mean break?"),
    ("show F", "show", "is no command"),
    ("Total = 0; for J in 1..2 do Total = total + J end", "total", "did you mean Total?"),
    ("for T in f do print T end", "f", "did you mean F?"),
    ("def Many(G) do return g.Count end; Many(F)", "g", "did you mean G?"),
    ("for J in 1..i do end", "i", "did you mean I?"),
    ("for J in 1..2 do G = i + j end", "j", "did you mean J?"),
    ("explain recommend all", "all", "takes one record"),
]


def calculator_with(words, folder):
    calculator = Calculator()
    if words:
        (folder / "words.csv").write_text("text\n" + " ".join(words) + "\nmilk bread\n")
        calculator.run(f'load text "{folder}/words.csv" column "text"')
    calculator.run(CLASSES + "assert 1")
    return calculator


def assert_refused(calculator, script, marked, words):
    symbols = calculator.universe.order
    with pytest.raises(VsopError) as caught:
        calculator.run(script)
    place = caught.value.place
    assert marked in place.line[place.column :][: place.width]
    assert words in str(caught.value)
    assert calculator.universe.order == symbols


@pytest.mark.parametrize("loaded", [False, True])
@pytest.mark.parametrize(("script", "marked", "words"), SLIPS)
def test_a_slip_is_refused_whatever_is_loaded(script, marked, words, loaded, tmp_path):
    calculator = calculator_with(re.findall("[a-z]+", script) * loaded, tmp_path)
    assert_refused(calculator, script, marked, words)


@pytest.mark.parametrize(("script", "marked", "words"), UNKNOWN)
def test_an_unknown_word_is_refused_where_it_is_a_slip(script, marked, words, tmp_path):
    assert_refused(calculator_with([], tmp_path), script, marked, words)


@pytest.mark.parametrize(
    "script",
    [
        "recommend 'mlk' tea",
        "symbol mlk; recommend mlk tea",
        "recommend caviar tea",
        "assert (F + z) - z == F",
        "assert left lift == lift left",
        "symbol true; assert true",
        "assert 'not' 'in'",
        "plot F + c",
        "if I do same else different end",
        "Menu = soup F + D salad + 2 cake",
        "if 1 do symbol red; G = F red D end",
        "for J in 1..2 do F = F + edge_a + edge_b + x[J] end; F.Restrict(edge_c + x3)",
        "symbol rule; rule F",
        "for X in 1..3 do F = F + X x end",
        "for K in 1..3 do G = (j + k + l).PermitSym(K) end",
        "def Mix(A, B) do return A * a + B b end; Mix(2, 3)",
        "assert I i == 3 i",
        "for J in 1..2 do F = e + f + g end",
        "apple F",
        "G = apple(F + 1)",
        "G = in (a + b) + (a + b) done",
    ],
)
def test_what_is_meant_can_be_said(script, tmp_path):
    assert calculator_with([], tmp_path).run(script + "; print 7").endswith(" 7\n")


def test_loaded_words_stay_items_among_items(tmp_path):
    calculator = calculator_with(["not", "good", "and", "is", "true", "stop"], tmp_path)
    assert "'and' good 'not' stop 'true'" in calculator.run(
        "recommend not good and true stop from not good del 3"
    )


def test_a_misspelt_item_is_refused_anywhere_once_data_is_loaded(tmp_path):
    (tmp_path / "t.csv").write_text("job,age\n" + "".join(f"cook,{n}\n" for n in range(40)))
    calculator = Calculator()
    calculator.run(f'T = load table "{tmp_path}/t.csv"')
    assert_refused(calculator, "D = 'job=cok'", "'job=cok'", "did you mean 'job=cook'?")
    assert_refused(calculator, "print T.Restrict('age=22')", "'age=22'", "did you mean 'age")
    assert_refused(calculator, "D = 'agee=22'", "'agee=22'", 'did you mean "age"?')
    assert_refused(calculator, "recommend 'years=22' from T", "'years=22'", 'no column "years"')
    assert_refused(calculator, "recommend cook 'age=22' from T", "cook", "did you mean 'job=cook'?")
    assert_refused(calculator, "recommend row1 from T", "row1", "row 7")
    assert calculator.run("recommend row 23 from T keep 'age=22'") == calculator.run(
        'recommend row 23 from T keep "age"'
    )
    calculator.run("D = 'Job=Cook' 'age=22'; assert D == row 23")
    assert calculator.run("recommend 'age=22' from T") == calculator.run(
        "recommend D / 'job=cook' from T"
    )


def test_new_names_may_be_near_others_after_a_load(tmp_path, capsys):
    calculator = calculator_with(["cart", "beer", "rice"], tmp_path)
    calculator.run("G = x1 + item10 + car + beef + p q")
    assert "beef is a new symbol, and not the item beer" in capsys.readouterr().err
    calculator.run("symbol left; G = lift; G = beet + dog; G = dogs")
    assert_refused(calculator, "G = cart rize", "rize", "did you mean rice?")


@pytest.mark.parametrize("before", ["", "assert 1; "])
def test_row_is_a_record_once_a_script_is_not_for_vsop(before, tmp_path):
    calculator = calculator_with(["jam", "row"], tmp_path)
    script = "print row 2; G = 2 row 2 + 1; print G; print row (I - 1)"
    assert calculator.run(before + script) == " bread milk\n 2 bread milk + 1\n bread milk\n"
    with pytest.raises(VsopError, match="load"):
        Calculator().run("assert 1; print row 2")


@pytest.mark.parametrize("command", ["advise", "recommend", "explain recommend"])
@pytest.mark.parametrize("key", ["1", "I", "(I I)"])
def test_row_is_a_record_even_if_it_is_a_loaded_word(command, key, tmp_path):
    rows = ["cold stale bread,bad", "front row seat,good", "warm bread,good", "cold seat,bad"]
    (tmp_path / "t.csv").write_text("\n".join(["text,label", *rows * 30]))
    calculator = Calculator()
    calculator.run(f'load text "{tmp_path}/t.csv" column "text" class "label" want "good"; I = 1')
    by_words = calculator.run(f"{command} cold stale bread add 2 del 2")
    assert calculator.run(f"{command} row {key} add 2 del 2") == by_words
    calculator.run(f"assert row {key} == cold stale bread")
    assert calculator.run(f"if 1 do print row {key} end") == " bread cold stale\n"


@pytest.mark.parametrize(
    ("script", "shown", "note"),
    [
        ("A = a; B = b; print A and B", "a b and", "and is a symbol here"),
        ("print row 2", "2 row", "store its value first"),
        ("F = 3 a + b; print F.FreqPatC(2 + a)", "a + 1", "it counts as 2"),
        ("F = 3 a + b; print F.FreqPatA(2 + a)", "a + 1", "it counts as 2"),
        ("F = 3 a + b; print F.FreqPatAV(2 + a)", "3 a + 4", "it counts as 2"),
        ("F = 3 a + b; G = F.FreqPatM(2 + z); print G", "a", "it counts as 2"),
        ("F = 3 a + b; F.FreqPatC(2 + a)", "a + 1", "it counts as 2"),
        ("F = milk; print F.Restrict(mlk)", "0", "did you mean milk?"),
    ],
)
def test_what_vsop_runs_keeps_its_meaning_with_a_note(script, shown, note, capsys):
    assert Calculator().run(script).strip() == shown
    assert capsys.readouterr().err.count(note) == 1


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        *[("mlk", "milk"), ("Milk", "milk"), ("whole_milk", "whole milk"), ("job=cok", "job=cook")],
        *[("tee", None), ("x11", None), ("row_b", None), ("job=chef", None), ("size=xs", None)],
    ],
)
def test_misspelt(name, meant):
    known = {"milk", "whole milk", "job=cook", "tea", "x10", "row_a", "size=xl"}
    assert misspelt(name, known) == meant
