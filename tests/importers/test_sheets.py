from decimal import Decimal

import pytest

from signoff.importers.files import load
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import verbatim
from signoff_core.sheets.rows import Row
from signoff_core.sheets.tables import read_sheet

COLUMNS = {"id": ("user id",), "name": ("姓名",), "note": ()}
EXPECTED = [("1", "Ann, A.", None), ("2", "博", 'say "hi"')]


@pytest.fixture
def read(tmp_path):
    def read(content, encoding=None, **options):
        path = tmp_path / "people.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_sheet(load(path, encoding)[0], COLUMNS, ["id", "name"], **options)

    return read


@pytest.mark.parametrize(
    "content",
    [
        'id,name,note\n1,"Ann, A.",\n2,博,"say ""hi"""',
        '\ufeffID;Name;NOTE\r\n1;Ann, A.;NULL\r\n2;博;"say ""hi"""\r\n',
        'User_Id\t姓名\tnote\r1\tAnn, A.\t\\N\r2\t博\tsay "hi"\r',
        'sep=;\nStaff, March;;\n;;\nid;name;note;\n\n1;Ann, A.\n;;\nid;name;note;\n2;博;say "hi";\n',
        'note, name, id\n, "Ann, A.", 1\n"say ""hi""", 博 , 2\n',
        'id,name,note\n="1","Ann, A.",=""\n"=""2""",博,"say ""hi"""',
        ' id | name    | note\n----+---------+-----\n 1  | Ann, A. |\n 2  | 博 | say "hi"\n(2 rows)\n',
        '[{"Id": 1, "Name": "Ann, A.", "Note": null}, {}, {"Id": 2, "Name": "博", "Note": "say \\"hi\\""}]',
        '{"id": 1, "name": "Ann, A."}\n\n{"id": 2, "name": "博", "note": "say \\"hi\\""}\n',
        '{\n"RECORDS": [\n{"id": "1", "name": "Ann, A."},\n{"id": "2", "name": "博", "note": "say \\"hi\\""}]}',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, content):
    assert [tuple(map(row.text, COLUMNS)) for row in read(content).rows] == EXPECTED


def test_a_row_is_named_by_the_line_on_which_it_begins(read):
    sheet = read('Title\nid,name,age\n1,"two\nlines",3\n\n2,b,4\n')
    assert [row.where for row in sheet.rows] == ["people.csv, line 3", "people.csv, line 6"]
    assert list(sheet.unread) == ["age"]


def test_a_json_file_of_several_tables_gives_the_one_asked_for(read):
    content = '{"wf_users": [{"id": 1, "name": "a"}], "departments": [{"id": 2, "name": "b"}]}'
    assert [row.text("id") for row in read(content, table="users").rows] == ["1"]


def test_another_encoding_is_read_when_it_is_named(read):
    assert read("id,姓名\n1,博\n".encode("gbk"), encoding="gbk").rows[0].text("name") == "博"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "needs a header row with the columns: id, name"),
        ("id,title\n1,a\n", "columns: name"),
        ("id,name,User ID\n1,a,2\n", "line 1: 'id' and 'User ID' both mean id"),
        ('id,name\n1,"Ann\n2,Bob\n3,"Lee Cat"\n', "line 2: a quote is opened and never closed"),
        ('id,name\n1,Ann\n2,"Bob', "line 3: a quote is opened and never closed"),
        ('id,name\n1,"Ann\n2,Bob\n', "line 2: a quote is opened and never closed"),
        (b"\xd0\xcf\x11\xe0 old", "an .xls workbook"),
        (b"PK\x03\x04 cut short", "cannot be read as an .xlsx workbook"),
        ('[{"id": 1,', "cannot be read as JSON"),
        ('{"a": [], "b": []}', "several tables"),
    ],
)
def test_an_unclear_file_is_refused_with_its_cause(read, content, message):
    with pytest.raises(InvalidArgument, match=message):
        read(content)


@pytest.mark.parametrize(
    ("content", "faults"),
    [
        ("id,name\n1,Ann, A.\n2,b\n3,Cat, C.", ["line 2 has more cells", "line 4 has more cells"]),
        ('[{"id": 1}, {"id": 2, "name": "b"}, 3]', ["record 1 lacks name", "record 3 is not an object"]),
    ],
)
def test_a_misshapen_row_is_named_and_the_rest_are_read(read, content, faults):
    sheet = read(content)
    assert [row.text("id") for row in sheet.rows] == ["2"]
    assert all(cause in str(fault) for cause, fault in zip(faults, sheet.faults, strict=True))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("12", 12), ("12.0", 12), ("1E+2", 100), ("-0,5", Decimal("-0.5")), ("1,200,300", 1200300)],
        *[(text, Decimal("1200.25")) for text in ("1,200.25", "1.200,25", "1 200,25", "1'200.25")],
    ],
)
def test_numbers_are_read_in_either_notation(text, value):
    assert Row(verbatim("here"), {"x": text}).number("x") == value


def test_a_comma_that_may_mark_thousands_is_not_guessed_at():
    with pytest.raises(InvalidArgument, match="here: the comma in x '1,200'"):
        Row(verbatim("here"), {"x": "1,200"}).number("x")
