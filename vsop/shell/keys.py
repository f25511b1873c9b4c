"""What Enter, Tab and pasting do at the prompt."""

from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.enums import DEFAULT_BUFFER
from prompt_toolkit.filters import has_completions, has_focus
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys

from vsop.shell import typed
from vsop.shell.calculator import Calculator


def key_bindings(calculator: Calculator) -> KeyBindings:
    """The bindings that differ from prompt_toolkit's own."""
    keys = KeyBindings()
    editing = has_focus(DEFAULT_BUFFER)

    @keys.add("enter", filter=editing)
    def enter(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        text = typed.without_prompts(buffer.text)
        if buffer.complete_state and buffer.complete_state.current_completion:
            buffer.complete_state = None  # takes the choice, and runs nothing yet
        elif typed.is_complete(text, calculator.declared):
            buffer.text = text
            buffer.validate_and_handle()
        else:
            buffer.newline(copy_margin=False)

    @keys.add("escape", "enter", filter=editing)
    def new_line(event: KeyPressEvent) -> None:
        event.current_buffer.newline(copy_margin=False)

    @keys.add("tab", filter=editing & ~has_completions)
    def tab(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.document.cursor_position_row and not buffer.document.current_line.strip():
            buffer.insert_text("    ")
            return
        # At once, so that the keys typed right after Tab see its effect.
        offers = list(buffer.completer.get_completions(buffer.document, CompleteEvent()))
        if len(offers) == 1:
            buffer.apply_completion(offers[0])
        elif offers:
            buffer.start_completion(insert_common_part=True)

    @keys.add(Keys.BracketedPaste)
    def paste(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text(typed.without_prompts(event.data))

    return keys
