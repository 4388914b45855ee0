import csv
import io

from hypothesis import example, given
from hypothesis import strategies as st

from monitoring.spreadsheet import csv_rows


@given(st.lists(st.text("=+-@ \t\r\n\";,'aá"), min_size=1))
@example(["\t=1+1", "a;=1+1"])
def test_text_comes_back_whole_and_never_as_a_formula(cells):
    text = "".join(csv_rows([cells])).removeprefix("\ufeff")
    (row,) = csv.reader(io.StringIO(text, newline=""))
    for written, read in zip(cells, row, strict=True):
        assert read in (written, f"'{written}")
        assert not read.lstrip().startswith(("=", "+", "-", "@"))
