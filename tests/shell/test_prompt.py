"""The prompt, as it is typed at."""

import pytest
from terminal import CTRL_C, CTRL_L, ENTER, NEEDS_A_TERMINAL, RIGHT, TAB, UP, Terminal

pytestmark = NEEDS_A_TERMINAL


@pytest.fixture(scope="module")
def shared_terminal(tmp_path_factory):
    terminal = Terminal(tmp_path_factory.mktemp("prompt"))
    yield terminal
    terminal.clear()
    terminal.leave()


@pytest.fixture
def terminal(shared_terminal):
    shared_terminal.clear()
    return shared_terminal


def test_an_error_comes_back_to_the_prompt_and_changes_nothing(terminal):
    terminal.run("Kept = 6 * 7", "Kept = 6 * 7\n")
    terminal.run("Kept = 1 / 0", "error: division by zero\n  Kept = 1 / 0\n             ^\n")
    assert terminal.colour_of("error") == "red"
    terminal.run("Kapt", "did you mean Kept?")
    terminal.run("Kept", "\n 42\n")


def test_brackets_and_blocks_go_on(terminal):
    terminal.see("(20 +" + ENTER, "A bracket or a block is open")
    terminal.run("3)", "vsop> (20 +\n ...> 3)\n 23\n")
    terminal.run(f"for I in 1..2 do{ENTER}print 111 I{ENTER}end", " ...> end\n 111\n 222\n")
    terminal.run("(1" + ENTER * 2, "this ( is never closed")


def test_input_is_coloured_by_its_tokens(terminal):
    terminal.see("print Big.Count + print", "+ print")
    terminal.wait(lambda: terminal.colour_of("Big") == "blue")
    assert terminal.colour_of("print") == "magenta"
    terminal.clear()


def test_tab_completes_and_shows_a_menu(terminal):
    terminal.run(f"('whole milk' + 'whole meal').Cou{TAB}", ").Count\n")
    terminal.see(f"'wh{TAB}", "vsop> 'whole m\n")
    terminal.wait(lambda: "'whole meal'" in terminal.text.split("vsop>")[-1])
    terminal.run(f"i{TAB} 5", "\n 5 'whole milk'\n")


def test_history_suggests_and_recalls(terminal):
    terminal.run("123 + 321", " 444\n")
    terminal.clear()
    terminal.see("123", "123 + 321")
    terminal.run(RIGHT + " + 1", " 445\n")
    terminal.run(UP + " + 1", " 446\n")


def test_ctrl_l_typed_ahead_leaves_no_cursor_report_on_the_screen(terminal):
    start = len(terminal.raw)
    for number in range(5001, 5006):
        terminal.run(f"1{ENTER}{CTRL_L}{number} + 0", f"\n {number}\n")
    assert "^[" not in terminal.raw[start:]


def test_a_pasted_transcript_loses_its_prompts_and_its_output(terminal):
    transcript = "vsop> P = (7 +\r...> 1)\rvsop> P P\r 999\r"
    terminal.run(f"\x1b[200~{transcript}\x1b[201~", "vsop> P = (7 +\n ...> 1)\n ...> P P\n 64\n")
    terminal.run("vsop> P + 1", "vsop> P + 1\n 9\n")
    assert "999" not in terminal.text


def test_the_status_bar_has_the_state_or_the_usage(terminal):
    terminal.wait(lambda: " nodes | " in terminal.text and "no model" in terminal.text)
    terminal.see("plot ", "plot [/digits] [/bdd] [/graph] F")
    terminal.see("a into ", 'into "FILE": Writes')
    terminal.clear()


def test_long_output_waits_after_each_page(terminal):
    terminal.see("for I in 1001..1100 do print I end" + ENTER, " 1023\n more:")
    terminal.see(ENTER, " 1024\n more:")
    terminal.see(" ", " 1047\n more:")
    terminal.finish("a", " 1100\n")
    terminal.run("W = 1; for I in 1..26 do W = W (1 + w[I]) end", "new symbols")
    terminal.see("print W; After = 77" + ENTER, " more:")
    terminal.finish("q")  # and the other 67 million terms are never made
    terminal.run("After", "\n 77\n")


def test_ctrl_c_stops_a_statement_and_undoes_it(terminal):
    terminal.run("S = 5; for I in 1..40 do symbol u[I] end", "end\n")
    product = "".join(f"(u{i}+v{i})" for i in range(1, 41))
    terminal.see(f'print "go"; S = {product}{ENTER}', "\ngo\n")
    terminal.finish(CTRL_C, "interrupted")
    terminal.run("S v1", "\n 5 v1\nnote: new symbol: v1\n")


def test_a_lesson_at_the_prompt(terminal):
    terminal.run("learn 1", "Exercise 1 of 4")
    terminal.wait(lambda: "lesson 1, exercise 1 of 4" in terminal.text)
    terminal.run("coffee + sugar tea", "Right.")
    terminal.run("learn stop", "your own workspace is back")


def test_no_color_and_a_history_that_outlasts_the_session(tmp_path):
    terminal = Terminal(tmp_path, "-i", "-e", "F = 12", NO_COLOR="1")
    terminal.run("print F + Nothing + x", "error")
    terminal.run("help +", "Adds the weights")
    cells = [cell for row in terminal.screen.buffer.values() for cell in row.values()]
    assert {cell.fg for cell in cells} | {cell.bg for cell in cells} == {"default"}
    terminal.leave("exit" + ENTER)
    assert (tmp_path / "history").stat().st_mode & 0o077 == 0

    with open(tmp_path / "history", "ab") as file:
        file.write(b"\n+\xff\xfe\x1b[2J\n\x00\x80\n")
    terminal = Terminal(tmp_path)
    terminal.see("print F", "print F + Nothing")
    assert terminal.text.count("warning: ") == 1
    terminal.clear()
    terminal.leave()


def test_a_history_that_cannot_be_written_gets_one_warning(tmp_path):
    (tmp_path / "history").mkdir()
    terminal = Terminal(tmp_path)
    terminal.run("1 + 1", "\n 2\n")
    terminal.run(UP + " + 1", "\n 3\n")
    assert terminal.text.count("warning: ") == 1
    terminal.leave()


def test_a_history_with_stray_bytes_gets_one_warning_and_keeps_its_sound_entries(tmp_path):
    (tmp_path / "history").write_bytes(b"\n# 1\n+6 7\n\xff\xfe\x00\n# 2\n+a \x1b[2J\xc3\n")
    terminal = Terminal(tmp_path)
    terminal.run(UP, "\n 42\n")
    assert terminal.text.count("warning: ") == 1
    terminal.leave()


def test_the_pager_hands_a_typed_answer_to_the_prompt(terminal):
    terminal.see("learn 3" + ENTER, "or type on")
    terminal.see("a + 3 b", "vsop> a + 3 b")
    assert "Exercise 1" in terminal.text
    terminal.finish(CTRL_C)
    terminal.run("learn stop", "your own workspace is back")
