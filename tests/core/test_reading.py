from decimal import Decimal

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from qbank import QbankError
from qbank.core.reading import convert, read_data, read_text
from qbank.questions.network import Problem

LAYER = {"W": [[1, 2]], "b": [0], "activation": "relu"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["id;name\n1;José Peña", "Zoë", r"stem = 'Für $\frac{\partial L}{\partial w_{1}^{[2]}} \le |{-}^_~|$'"]
)
def test_text_reads_the_same_in_each_encoding(tmp_path, text, encoding):
    path = tmp_path / "file.txt"
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_text(path) == text


@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1))
@example("Is −2 a valid output?")
@example("√")
@example("∂ Ã©")
@example('<?xml version="1.0" encoding="koi8-r"?>é')
def test_valid_utf_8_is_always_read_as_utf_8(tmp_path, text):
    (tmp_path / "file.txt").write_bytes(text.encode())
    assert read_text(tmp_path / "file.txt") == text


def test_a_file_that_is_not_unicode_says_how_it_was_read(tmp_path, caplog):
    (tmp_path / "a.toml").write_bytes("title = 'Egzamin z łaciny '".encode("cp1250"))
    read_data(tmp_path / "a.toml")
    assert "read as Western European (Windows-1252), which gives '³aciny'" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.toml", b"\xef\xbb\xbf\r\n", "is empty"),
        ("a.toml", "x = 'Ť'".encode("cp1250"), "Save it as UTF-8"),
        ("a.toml", b"x\0=\0", "Save it as UTF-8"),
        ("a.json", b"", "is empty"),
        ("a.json", b'{"x": 1, "x": 2}', "given twice"),
        ("a.json", b"[" * 100_000, "nested too deeply"),
        ("a.toml", b"x = " + b"[" * 100_000, "nested too deeply"),
        ("a.toml", b"a." * 100_000 + b"b = 1", "nested too deeply"),
        ("a.toml", b"x = 1\ny = ", "not valid TOML"),
        ("a.toml", b"x = 1\n```toml\ny = 2", r"line 2, column 1\)\n  ```toml$"),
        ("a.json", b'{"x": [1,\n\n', "not valid JSON"),
        ("a.toml", b"#" * 5_000_001, "larger than the limit"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_file_names_its_fault(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(QbankError, match=cause):
        read_data(tmp_path / name)


def test_no_float_lies_between_the_file_and_the_number(tmp_path):
    (tmp_path / "a.json").write_text(
        '{"X": [0.1234567890123456789], "Layers": {"w": 2, "B": "0,5", "activation": "relu"}}'
    )
    problem = convert(read_data(tmp_path / "a.json"), Problem)
    assert problem.x == (Decimal("0.1234567890123456789"),)
    assert (problem.layers[0].W, problem.layers[0].b) == (((2,),), (Decimal("0.5"),))


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        (LAYER | {"activaton": "relu"}, "file: layers 2: unknown key 'activaton'. Did you mean 'activation'?"),
        (LAYER | {"b": ["one"]}, "file: layers 2, b 1: 'one' is not a number"),
        ({"W": [[1]], "b": [0]}, "file: layers 2: missing key 'activation'"),
    ],
)
def test_an_error_gives_the_place_counted_from_one(layer, message):
    with pytest.raises(QbankError) as raised:
        convert({"x": [1, 2], "layers": [LAYER, layer]}, Problem, "file")
    assert str(raised.value).startswith(message)
