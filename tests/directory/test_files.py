import json

import pytest

from signoff.importers.files import load
from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument
from signoff_core.sheets.roster import Roster
from tests.support.workbooks import workbook

ANN = {"id": "007", "name": "Ann Lee", "department": "sales", "roles": ["finance", "legal"], "active": False}
SALES = {"id": "sales", "name": "Sales", "parent": "hq", "leaders": ["007", "bob"]}


@pytest.fixture
def read(tmp_path):
    def read(text, contents="either", encoding="utf-8", name="hr.csv", mapping=None):
        path, roster = tmp_path / name, Roster(mapping or {})
        path.write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
        roster.read(load(path), contents)
        roster.check_mapping()
        roster.notes, roster.problems = list(map(str, roster.notes)), list(map(str, roster.problems))
        return roster

    return read


def records(roster):
    assert roster.problems == []
    return {kind: [exact.to_json(each.record) for each in found] for kind, found in roster.entries.items() if found}


@pytest.mark.parametrize(
    "text",
    [
        'id,name,department,roles,active\n007,Ann Lee,sales,"finance, legal",false',
        "\ufeffStaff\r\n\r\nStaff ID;Full Name;Dept;Role;Status\r\n007; Ann  Lee ;sales;finance|legal;Left\r\n;;;;",
        "工号,姓名,部门,部门编号,角色,状态\n007,Ann Lee,销售部,sales,finance、legal,离职",
        'ID\tFirst name\tLast name\tDepartment ID\tRole\tEnabled\n007\tAnn\tLee\tsales\t["finance", "legal"]\tNO',
        "id,name,department_id,department_name,roles,active\n007,Ann Lee,sales,Sales,finance;legal,0",
        json.dumps([ANN]),
        json.dumps(ANN),
        json.dumps({"users": [ANN]}),
        json.dumps({"data": [ANN], "total": 1}),
    ],
)
def test_people_read_the_same_however_they_were_saved(read, text):
    assert records(read(text)) == {"users": [ANN]}


@pytest.mark.parametrize(
    "text",
    [
        "id,name,parent,leaders,status\nsales,Sales,hq,007;bob,0",
        "部门编号,部门名称,上级部门,负责人\nsales,Sales,hq,007，bob",
        json.dumps([SALES]),
        json.dumps({"departments": [SALES]}),
    ],
)
def test_a_file_of_departments_is_recognised(read, text):
    assert records(read(text)) == {"departments": [SALES]}


def test_one_json_file_can_hold_both(read):
    both = {"users": [ANN], "departments": [SALES]}
    assert records(read(json.dumps(both))) == both


def test_a_list_in_a_json_file_is_neither_passed_over_nor_taken_for_the_other(read):
    roster = read(json.dumps({"employees": [ANN], "depts": [SALES], "sites": []}))
    assert records(roster) == {"users": [ANN], "departments": [SALES]}
    assert roster.notes == ["hr.csv: these keys are not read: sites"]
    assert records(read(json.dumps({"users": None, "departments": [SALES]}))) == {"departments": [SALES]}
    assert read(json.dumps({"users": [ANN, "bob", {"id": "c", "name": {"first": "C"}}], "depts": []})).problems == [
        "hr.csv, record 2 is not an object",
        "hr.csv, record 3: name must be text",
    ]


def test_ids_that_a_data_tool_wrote_as_fractions_are_whole_again(read):
    roster = read("id,name,parent,leaders\n1.5,Sales,100.0,7.0")
    assert records(roster) == {"departments": [{"id": "1.5", "name": "Sales", "parent": "100", "leaders": ["7"]}]}
    assert roster.notes == ["hr.csv: ids written as 12.0 are read as 12"]
    assert "rounded department to 1.2e+17" in read("id,name,department\nann,Ann,1.2e+17").problems[0]


def test_the_files_name_decides_where_its_columns_do_not(read):
    assert list(records(read("id,name\nx,X", name="Departments 2026.csv"))) == ["departments"]
    assert list(records(read("id,name,manager\nx,X,ann", name="staff.csv"))) == ["users"]


def test_a_file_that_could_be_either_needs_to_be_told(read):
    text = "id,name,manager\nx,X,ann"
    for unclear in (text, "id,name\nx,X"):
        with pytest.raises(InvalidArgument, match="--users or --departments"):
            read(unclear, name="teams.csv")
    assert records(read(text, "departments")) == {"departments": [{"id": "x", "name": "X", "leaders": ["ann"]}]}
    assert records(read(text, "users")) == {"users": [{"id": "x", "name": "X", "manager": "ann"}]}


def test_an_empty_cell_clears_its_field_but_never_changes_active(read):
    (ann,) = records(read("工号,姓名,邮箱,角色,状态\nann,安,,,", encoding="gbk"))["users"]
    assert ann == {"id": "ann", "name": "安", "email": "", "roles": []}


def test_each_bad_row_is_named_and_the_rest_are_read(read):
    rows = [
        "ok,Fine,,",
        ",No id,,",
        "b,,,",
        "c,C,0,",
        "1.23457E+17,D,,",
        "e,E,active,no",
        f"{'f' * 200},F,,",
        "g,G\x1b,,",
    ]
    roster = read("\n".join(["id,name,status,active", *rows]))
    assert [each.record.id for each in roster.entries["users"]] == ["ok"]
    causes = ["id is empty", "name is empty", "status is '0'", "rounded", "disagree", "128", "on one line"]
    for line, (problem, cause) in enumerate(zip(roster.problems, causes, strict=True), 3):
        assert problem.startswith(f"hr.csv, line {line}: ")
        assert cause in problem


@pytest.mark.parametrize("header", ["Job title", "Position", "职位"])
@pytest.mark.parametrize(
    ("title", "posts"),
    [
        ("Executive Assistant, CFO", ["Executive Assistant - CFO"]),
        ("Assistant; CFO | Office", ["Assistant; CFO | Office"]),
        ("助理，财务总监、总经理", ["助理，财务总监、总经理"]),
        ("Assistant to the\nCFO", ["Assistant to the CFO"]),
        ("[Acting] CFO", ["[Acting] CFO"]),
        ("", []),
    ],
)
def test_a_job_title_is_one_post(read, header, title, posts):
    for text in (f'id,name,{header}\nann,Ann,"{title}"', json.dumps([{"id": "ann", "name": "Ann", header: title}])):
        roster = read(text)
        assert records(roster)["users"][0]["posts"] == posts
        assert len(roster.notes) == ("," in title)


def test_a_job_title_joins_a_list_of_posts(read):
    (ann,) = records(read('id,name,posts,job title\nann,Ann,"Fire Warden, Buyer",Buyer'))["users"]
    assert ann["posts"] == ["Fire Warden", "Buyer"]


@pytest.mark.parametrize("header", ["Role", "Post", "Group", "岗位"])
def test_a_phrase_with_a_comma_under_a_singular_header_is_not_taken_for_a_list(read, header):
    roster = read(f'id,name,{header}\nann,Ann,"Executive Assistant, CFO"\nbob,Bob,"finance, legal"')
    assert ["one value or several" in problem for problem in roster.problems] == [True]
    assert [entry.record.id for entry in roster.entries["users"]] == ["bob"]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-16", ["王芳", "Zoë Müller"]),
        ("gbk", ["王芳", "李明", "张伟", "刘洋"]),
        ("cp1252", ["Zoë Müller", "François Lefèvre", "José Núñez", "Jürgen Weiß"]),
    ],
)
def test_another_encoding_is_read_and_named(read, encoding, names):
    roster = read("id,name,email\r\n" + "".join(f"u{n},{name},\r\n" for n, name in enumerate(names)), encoding=encoding)
    assert [user["name"] for user in records(roster)["users"]] == names
    assert ["read as" in note for note in roster.notes] == [True]


def test_a_workbook_reads_like_csv_and_its_sheets_say_what_they_list(read):
    content = workbook(
        Notes=[["Exported in March"]],
        Staff=[["Payroll"], [], list(ANN), ["007", "Ann Lee", "sales", "finance, legal", False]],
        Departments=[list(SALES), ["sales", "Sales", "hq", "007;bob"]],
    )
    roster = read(content, name="hr.xlsx")
    assert records(roster) == {"users": [ANN], "departments": [SALES]}
    assert roster.notes == ["hr.xlsx (Notes): this sheet is not read"]


def test_a_formula_with_no_saved_result_is_not_taken_for_an_empty_cell(read):
    with pytest.raises(InvalidArgument, match="formula in C2"):
        read(workbook(Staff=[["id", "name", "roles"], ["ann", "Ann", "=A2"]]), name="hr.xlsx")


@pytest.mark.parametrize(
    ("header", "stays", "left"),
    [
        ("accountEnabled", "True", "False"),
        ("Disabled", "no", "yes"),
        ("Account status", "Active", "Suspended"),
        ("帐号状态", "正常", "停用"),
        ("Status", "On leave", "Terminated"),
    ],
)
def test_a_leaver_is_seen_under_any_usual_header(read, header, stays, left):
    roster = read(f"SamAccountName,name,{header}\nann,Ann,{stays}\nbob,Bob,{left}")
    assert [(user["id"], user["active"]) for user in records(roster)["users"]] == [("ann", True), ("bob", False)]


def test_a_column_that_may_name_leavers_must_be_explained_or_left_out(read):
    text = "id,name,email,HR activity\nann,Ann,,left"
    assert ["may say who has left" in problem for problem in read(text).problems] == [True]
    assert records(read(text, mapping={"hr activity": "status"}))["users"][0]["active"] is False
    assert "active" not in records(read(text, mapping={"HR activity": ""}))["users"][0]


@pytest.mark.parametrize(("mapping", "cause"), [({"Nick": "name"}, "No file has"), ({"email": "mail"}, "no field")])
def test_a_mapping_that_does_nothing_is_refused(read, mapping, cause):
    with pytest.raises(InvalidArgument, match=cause):
        read("id,name,email\nann,Ann,", "users", mapping=mapping)


def test_the_parent_0_is_the_top_unless_a_department_has_that_id(read):
    assert records(read("id,name,parent\n1,A,0"))["departments"][0]["parent"] == ""
    assert records(read("id,name,parent\n1,A,0\n0,Top,"))["departments"][0]["parent"] == "0"


@pytest.mark.parametrize(
    "row", ['\'007,Ann Lee,sales,"{finance,legal}",no', "007\u200b,Ann Lee,sales,finance;legal,no"]
)
def test_what_tools_add_to_a_sheet_is_not_stored(read, row):
    roster = read(f"id,name,department,roles,active\n{row}\nTotal,1,,,")
    assert records(roster) == {"users": [ANN]}
    assert roster.notes == ["hr.csv, line 3: this row is a total, and is left out"]


@pytest.mark.parametrize(("row", "cause"), [("ann,Ann,#N/A", "#N/A"), ("a\u200bnn,Ann,it", "invisible")])
def test_a_cell_that_cannot_be_meant_is_refused_with_its_line(read, row, cause):
    (problem,) = read(f"id,name,department\n{row}").problems
    assert problem.startswith("hr.csv, line 2")
    assert cause in problem


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("25000", 25000),
        ("$25,000.00", 25000),
        ("25 000", 25000),
        ("0410", "0410"),
        ("Yes", True),
        ("", None),
        ("EU", "EU"),
    ],
)
def test_a_column_becomes_an_attribute(read, text, value):
    for header, mapping in (("Signing Limit", {"Signing Limit": "attributes.limit"}), ("attributes.limit", {})):
        (ann,) = records(read(f'id,name,{header}\nann,Ann,"{text}"', mapping=mapping))["users"]
        assert ann["attribute_changes"] == {"limit": value}


@pytest.mark.parametrize("text", ["25,000", "25.000"])
def test_a_limit_that_could_be_a_thousand_times_smaller_is_not_guessed_at(read, text):
    (problem,) = read(f'id,name,attributes.limit\nann,Ann,"{text}"').problems
    assert "thousands or decimals" in problem
