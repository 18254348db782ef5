"""The headers and words that HR systems and directories use."""

import re

from signoff_core.sheets.tables import Columns
from signoff_core.wire.directory import RecordList

USER_COLUMNS: Columns = {
    "id": (
        *("user id", "user", "username", "login", "employee id", "employee number", "employee no", "staff id"),
        *("sAMAccountName", "account name", "login name", "uid"),
        *("工号", "员工编号", "员工工号", "员工ID", "用户ID", "用户编号", "用户名", "账号", "帐号"),
    ),
    "name": ("full name", "display name", "employee name", "nickname", "姓名", "员工姓名", "名字", "用户昵称"),
    "first name": ("given name",),
    "last name": ("family name", "surname", "sn"),
    "email": ("mail", "email address", "work email", "邮箱", "电子邮箱", "电子邮件", "企业邮箱", "用户邮箱"),
    "department id": ("dept id", "department code", "dept code", "部门ID", "部门编号", "部门编码", "部门代码"),
    "department": ("dept", "部门", "所属部门"),
    "manager": ("manager id", "line manager", "reports to", "supervisor", "直属上级", "直接上级", "上级工号"),
    "locale": ("language", "preferred language", "语言"),
    "timezone": ("time zone", "时区"),
    "attributes": (),
    "roles": (),
    "role": ("角色",),
    "posts": ("positions",),
    "post": ("岗位",),
    "job title": ("position", "职位"),
    "groups": (),
    "group": ("用户组", "群组"),
    "permissions": ("permission", "权限"),
    "active": (
        "is active",
        "enabled",
        "is enabled",
        "account enabled",
        "account active",
        "是否在职",
        "是否启用",
        "在职",
    ),
    "disabled": (
        "is disabled",
        "account disabled",
        "inactive",
        "suspended",
        "blocked",
        "是否离职",
        "是否禁用",
        "是否停用",
    ),
    "status": ("employment status", "employee status", "worker status", "状态", "员工状态", "在职状态"),
    "account status": ("user status", "帐号状态", "账号状态", "账户状态", "用户状态"),
}


DEPARTMENT_COLUMNS: Columns = {
    "id": ("department id", *USER_COLUMNS["department id"]),
    "name": ("department name", "dept name", "部门名称", "名称"),
    "parent": (
        *("parent id", "parent code", "parent department", "parent department id", "parent dept id"),
        *("上级部门", "上级部门ID", "上级部门编号", "上级部门编码", "父部门", "父部门ID"),
    ),
    "leaders": ("leader", "leader id", "leader ids", "head", "manager", "负责人", "部门负责人", "负责人工号", "主管"),
}


STATUSES = {
    **dict.fromkeys(("active", "enabled", "employed", "在职", "试用", "试用期", "正式", "启用", "正常"), True),
    # Someone on leave is still employed, and an out-of-office rule covers for them.
    **dict.fromkeys(
        ("onleave", "leaveofabsence", "parentalleave", "probation", "休假", "休假中", "实习", "开启", "已激活"), True
    ),
    **dict.fromkeys(
        ("suspended", "locked", "resigned", "deactivated", "deleted", "关闭", "冻结", "锁定", "退休"), False
    ),
    **dict.fromkeys(("inactive", "disabled", "terminated", "left", "retired", "离职", "已离职", "停用", "禁用"), False),
}


TABLES: dict[str, RecordList] = {
    **dict.fromkeys(("users", "employees", "people", "staff", "用户", "员工", "人员"), "users"),
    **dict.fromkeys(("departments", "depts", "部门"), "departments"),
}


LOOKS_LIKE_STATUS = re.compile(r"status|activ|abled|terminat|leaver|accountcontrol|状态|离职|在职|禁用|停用")
"""In a folded header. Leaving such a column unread could keep a leaver active."""
