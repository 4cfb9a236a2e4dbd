"""Click, type, select and the other actions.

Start at `pointer.py`, `gestures.py` or `fields.py`, which have one function for each action. It
makes an `ActionRun` (`run.py`), which finds the element, retries and reports. The step that the run
calls (`click.py`, `set_value.py` and so on) sends input through `mouse.py`, `touch.py` and
`keyboard.py`.
"""
