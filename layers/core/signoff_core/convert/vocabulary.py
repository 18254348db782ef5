"""What names, labels and values say about approval, in English and Chinese.

A verdict is True for approval, False for refusal, and None where the words do not tell.
"""

import re


def _words(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{english})\b|{chinese}")


_APPROVES = _words(
    r"approve[ds]?|accept(ed|s)?|agree[ds]?|confirm(ed)?|grant(ed)?|authori[sz]ed?|pass(ed)?|ok(ay)?|valid|clarified",
    "同意|通过|批准|合格",
)
_REFUSES = _words(
    r"reject\w*|den(y|ied|ial)|declin\w+|refus\w+|(dis|un)(approv|agree|pass|accept)\w*|no(t)?(pass|ok|approved?)",
    "驳回|拒绝|否决|[不未没](?:予|被)?(?:同意|通过|批准|合格)",
)
_RESENDS = _words(r"re ?(send|submit|apply)\w*", "重新(?:申请|提交|发起)|再次(?:申请|提交)")
_GIVES_UP = _words(
    r"cancel\w*|abort\w*|withdraw\w*|abandon\w*|give up|gave up|discard\w*",
    "取消|撤销|撤回|放弃|作废|不(?:再|重新|再次|再重新)(?:申请|提交|发起)",
)
_FAILS = _words(
    r"fail\w*|unsuccessful|invalid|ineligible|insufficient|expired?|timed out|timeout|terminated|error|nok",
    "失败|终止|中止|超时|过期|异常",
)
_SENDS_BACK = _words(r"rework|revise|revision|return(ed)?|back|amend|changes", "退回|打回|回退|返回|退件")
_SUCCEEDS = _words(r"success\w*|paid|reimbursed", "成功")
_FINISHES = _words(r"end\w*|done|finish(ed)?|complete[d]?|processed|closed|stop", "结束|完成|完毕|办结|归档")
_NEGATES = _words("not|no|non|never|without|cannot|t", "[不未](?=成功|完成)")
_EITHER = re.compile(r"\bor\b|或")

_POLICY = _words(r"needs?|needed|require[ds]?|skip\w*|auto\w*|should|must", "需要|无需|跳过|自动")
_REQUEST_FACT = _words(
    r"type|kind|category|class|level|count|num|number|amount|total|sum|money|price|cost|budget|fee|salary|quantity"
    r"|days?|hours?|duration|date|age|urgent|urgency|priority|risk|dept|department|role|position|grade|region|country"
    r"|currency|id|user|approver|assignee|has",
    "类型|类别|级别|等级|金额|天数|数量|费用|预算|部门|紧急|职位",
)
_DECISION = _words(
    r"outcome|result|decision|verdict|approval|state|status|action|audit|opinion|flag|review|check|vote",
    "结果|意见|状态|审批|审核",
)
_DECIDES = _words(
    r"approv(e|al)|review|audit|authori[sz]e|sign off|decide|verify|check", "审批|审核|批准|复核|审查|会签"
)
_FILLS_IN = _words(
    r"(re ?)?(submit|apply)|fill|modify|adjust|revise|rework|amend|correct|edit",
    "填写|填报|起草|提交|调整|修改|发起|重新|申请$",
)
_CLERICAL = _words(r"notify|notification|inform|archive|file|record|acknowledge|send", "通知|归档|备案|记录|知悉")
_STARTER = _words(
    r"initiator|starter|applicant|requester|requestor|submitter|employee|(apply|start|create) ?(user|by)\w*",
    "申请人|发起人|提交人",
)
_ANSWERS = dict.fromkeys(("true", "yes", "y", "是"), True) | dict.fromkeys(("false", "no", "n", "否"), False)


def spaced(name: str | None) -> str:
    """`deptLeaderPass`, `DEPT_LEADER_PASS` and `Dept leader pass?` all become `dept leader pass`."""
    parts = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\da-zA-Z_]+", (name or "").replace("/", " or "))
    return " ".join(parts).casefold().replace("是否", "")


def flipped(verdict: bool | None, flip: bool) -> bool | None:
    return None if verdict is None else verdict != flip


def yes_or_no(text: str | None) -> bool | None:
    return _ANSWERS.get((text or "").strip().casefold())


def plain_verdict(text: str | None) -> bool | None:
    """Only the words that mean approval or refusal wherever they stand."""
    return _verdict(spaced(text), (_APPROVES,), (_REFUSES,))


def verdict_of_name(name: str | None) -> bool | None:
    """What a variable says when it is true. `needsApproval` and `approvalLevel` describe the request."""
    text = spaced(name)
    if _POLICY.search(text) or _REQUEST_FACT.search(text.rpartition(" ")[2]):
        return None
    return _verdict(re.sub(r"\bapproval$", "approved", text), (_APPROVES, _RESENDS), (_REFUSES, _GIVES_UP))


def verdict_of_option(text: str | None) -> bool | None:
    """What a value of a decision, or the label of its branch, says."""
    return _verdict(spaced(text), (_APPROVES, _RESENDS, _SUCCEEDS), (_REFUSES, _GIVES_UP, _FAILS, _SENDS_BACK))


def verdict_of_end(title: str | None) -> bool | None:
    text = spaced(title)
    if _NEGATES.search(text) and _FINISHES.search(text) and "approval" not in text:
        return False
    return _verdict(text, (_APPROVES, _SUCCEEDS), (_REFUSES, _GIVES_UP, _FAILS))


def only_says_end(title: str | None) -> bool:
    return not spaced(title) or bool(_FINISHES.search(spaced(title)))


def describes_request(name: str) -> bool:
    text = spaced(name)
    if _POLICY.search(text) or _REQUEST_FACT.search(text.rpartition(" ")[2]):
        return True
    return bool(_REQUEST_FACT.search(text)) and verdict_of_name(name) is None and not _DECISION.search(text)


def names_decision(name: str) -> bool:
    """Such as `outcome` or `auditResult`, which hold a verdict without saying which."""
    return bool(_DECISION.search(spaced(name))) and not describes_request(name)


def owner_words(name: str) -> set[str]:
    """The words of a variable that may say whose verdict it is: `hr` in `hrApproved`."""
    text = spaced(name)
    for pattern in (_APPROVES, _REFUSES, _DECISION):
        text = pattern.sub(" ", text)
    return set(text.split()) - {"is", "by", "not"}


def names_starter(name: str) -> bool:
    return bool(_STARTER.match(spaced(name))) and not re.search("manager|leader|boss|supervisor", spaced(name))


def is_deciding(title: str | None) -> bool:
    return bool(_DECIDES.search(spaced(title)))


def is_filling_in(title: str | None) -> bool:
    return bool(_FILLS_IN.search(spaced(title))) and not is_deciding(title)


def is_clerical(title: str | None) -> bool:
    return bool(_CLERICAL.search(spaced(title))) and not is_deciding(title)


def _verdict(text: str, approving: tuple[re.Pattern[str], ...], refusing: tuple[re.Pattern[str], ...]) -> bool | None:
    rest = text
    for pattern in refusing:
        rest = pattern.sub(" ", rest)
    refuses, approves = rest != text, any(pattern.search(rest) for pattern in approving)
    negated = bool(_NEGATES.search(rest))
    if _POLICY.search(re.sub("auto\\w*|自动", "", text)) and not refuses:
        return None
    if refuses:
        # "Not rejected" approves, but "rejected, no budget" does not.
        undone = any(re.search(rf"\bnot (?:{pattern.pattern})", text) for pattern in refusing)
        return None if approves and _EITHER.search(text) else undone
    return not negated if approves else None
